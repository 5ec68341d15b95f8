"""Create the table of entries."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "entries",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("course", "kind", "user", "key")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("value", "author", "readers")),
        sa.Column("updated", sa.Integer, nullable=False),
    )
    op.create_index("entries_by_user", "entries", ["user"])
