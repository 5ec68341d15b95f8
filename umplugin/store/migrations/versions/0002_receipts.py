"""Create the table of forms that were saved."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "receipts",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("course", "author")),
        sa.Column("turn", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
    )
