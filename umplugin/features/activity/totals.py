"""Each student's totals for some dates."""

from umplugin.core.roster import PEOPLE
from umplugin.core.table import Reader, Row
from umplugin.features.activity import SESSIONS, STUDENTS

_TOTALS = """SELECT user, sum(events) AS events, sum(opens) AS sessions, count(DISTINCT day) AS active_days,
    round(sum(seconds) / 60.0, 1) AS minutes, max(last) AS last_seen FROM facts GROUP BY user"""


def students(reader: Reader) -> list[Row]:
    totals = {row["user"]: row for row in reader.select(SESSIONS, _TOTALS)}
    nothing = dict.fromkeys(STUDENTS.columns, 0) | {"last_seen": None}
    return [
        nothing | {"user": row["user"], "name": row["name"]} | totals.get(row["user"], {})
        for row in reader.rows(PEOPLE)
        if row["role"] == "student"
    ]
