"""Turns results of format 2 into format 3.

Its facts are by day or by week, so they serve no choice of dates.
"""

import json
import sqlite3
from collections.abc import Iterator
from datetime import date
from typing import Any

from umplugin.core.days import DAY, EPOCH, day_of, midnight
from umplugin.store.facts import insert

_COUNTS = ["n_thrd", "n_msg", "n_reply_thrd", "n_reply_msg"]
# Each old table, with the new one and its columns.
_FACTS = {
    "activity": ("student_sessions", ["time", "last", "day", "hour", "opens", "events", "seconds"]),
    "weekly": ("forum_counts", ["time", "day", "team", *_COUNTS]),
    "student_transitions": ("student_moves", ["source", "target", "times"]),
    "student_material": ("student_items", ["item", "opened"]),
    "reception": ("reception", ["item", "liked", "skimmed"]),
}
_RENAMED = {old: new for old, (new, _) in _FACTS.items()}
_GONE = ("standing", "class_activity", "flagged", "material", "transitions", "funnels", *_FACTS)
_LINKS = {"profile": "/user/view.php?id={user}&course={course}", "message": "/message/index.php?id={user}"}


def upgrade(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE facts RENAME TO state")
    connection.execute("ALTER TABLE pieces RENAME TO result_rows")
    for course, stored in connection.execute("SELECT id, info FROM courses").fetchall():
        info = json.loads(stored) | {"person_links": _LINKS}
        items = [row[0] for row in _rows(connection, course, "material_items")]
        columns, unavailable = info["columns"], info["unavailable"]
        _attention(connection, course, info)
        for names in (columns, unavailable):
            for old in names.keys() & {*_GONE, *_RENAMED}:
                value = names.pop(old)
                names.update({_RENAMED[old]: value} if old in _RENAMED else {})
        for old, (new, layout) in _FACTS.items():
            if new in columns:
                columns[new], rows = ["user", *layout], _rows(connection, course, old)
                rows = _with_every_reader(connection, course, rows, items) if old == "reception" else rows
                facts = ((user, *fact) for user, *cells in rows for fact in _facts(old, cells, info, items))
                insert(connection, course, new, columns[new], facts)
        connection.execute("UPDATE courses SET info = ? WHERE id = ?", [json.dumps(info).encode(), course])
    connection.execute(f"DELETE FROM result_rows WHERE name IN {_GONE}")


def _attention(connection: sqlite3.Connection, course: str, info: dict[str, Any]) -> None:
    """The list rested on no mark, apart from its last column, the habit reason."""
    columns, plain = info["columns"], "attention_without_marks"
    if "attention" not in columns:
        info["unavailable"].update({plain: why} if (why := info["unavailable"].get("attention")) else {})
        return
    columns["attention"] = columns[plain] = [*columns["attention"], "remarks", "change"]
    columns["class_pace"] = ["last_busy_day", "first_day"]
    rows = [("class_pace", "", [day, day]) for day, *_ in _rows(connection, course, "class_pace")]
    for row in _rows(connection, course, "attention"):
        rows += [("attention", row[0], [*row, "", ""]), (plain, row[0], [*row[:-1], None, "", ""])]
    for name, user, row in rows:
        connection.execute(
            "REPLACE INTO result_rows VALUES (?, ?, ?, ?)", [course, name, user, json.dumps([row]).encode()]
        )


def _with_every_reader(
    connection: sqlite3.Connection, course: str, rows: list[list[Any]], items: list[str]
) -> list[list[Any]]:
    """Whoever opened an item had a verdict on it, if only that they neither liked nor skimmed it."""
    verdicts = {user: cells for user, *cells in rows}
    return [
        [user, *verdicts.get(user, ([], [])), [items[row] for row in opened]]
        for user, opened, _ in _rows(connection, course, "student_material")
    ]


def _rows(connection: sqlite3.Connection, course: str, name: str) -> list[list[Any]]:
    query = "SELECT rows FROM result_rows WHERE course = ? AND name = ? ORDER BY rowid"
    return [row for (rows,) in connection.execute(query, [course, name]) for row in json.loads(rows)]


def _facts(old: str, cells: list[Any], info: dict[str, Any], items: list[str]) -> Iterator[tuple[Any, ...]]:
    if old == "activity":
        days, minutes, hours = cells[:3]
        # At the as-of time of day, so that each period of 7 times 24 hours holds the days that it did.
        today = day_of(info["as_of"], info["timezone"])
        for day, spent in zip(days, minutes, strict=True):
            time = info["as_of"] - (today - day) * DAY
            yield time, time, day, 0, 0, None, round(60 * spent)
        yield from ((time, time, days[-1], hour, 1, None, 0) for hour in hours)
    elif old == "weekly":
        monday = date.fromisoformat(cells[0])
        yield midnight(monday, info["timezone"]), (monday - EPOCH).days, None, *cells[1:]
    elif old == "student_transitions":
        yield from zip(*cells, strict=True)
    elif old == "student_material":
        yield from ((items[row], opened) for rows, opened in zip(cells, (1, 0), strict=True) for row in rows)
    else:
        yield from ((item, item in cells[0], item in cells[1]) for item in {*cells[0], *cells[1], *cells[2]})
