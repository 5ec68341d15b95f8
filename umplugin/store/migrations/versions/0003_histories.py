"""Marks of contact join the history, a settlement can hold an answer, and About me is stored part by part."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_PARTS = {
    "personal": ("about", "languages"),
    "academic": ("background", "other_courses"),
    "work": ("commitments", "experience"),
    "study": ("availability", "teamwork"),
}


def upgrade() -> None:
    connection = op.get_bind()
    connection.execute(
        sa.text("UPDATE entries SET kind = 'contact', key = '0', value = :value WHERE kind = 'contacted'"),
        {"value": json.dumps({"kind": "other", "template": "", "shown": 0})},
    )
    op.execute(
        "UPDATE entries SET value = json_object('of', CAST(value AS INTEGER), 'answer', ''), "
        "readers = 'student and teachers' WHERE kind = 'settled'"
    )
    columns = "course, kind, user, key, value, author, readers, updated"
    whole = "FROM entries WHERE kind = 'context' AND key = 'answers'"
    insert = sa.text(f"INSERT INTO entries ({columns}) VALUES (:{columns.replace(' ', ' :')})")
    for row in connection.execute(sa.text(f"SELECT {columns} {whole}")).mappings().all():
        answers = json.loads(row["value"])
        for part, questions in _PARTS.items():
            if own := {question: answers[question] for question in questions if question in answers}:
                connection.execute(insert, {**row, "key": part, "value": json.dumps(own)})
    op.execute(f"DELETE {whole}")
