"""Tables of facts: real ones, which SQL can sum for any students and any dates."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from umplugin.core.days import Dates
from umplugin.core.table import Row, Table

# Twice as fast as one at a time, and within any SQLite's limit on parameters.
ROWS_IN_A_STATEMENT = 50


def insert(
    connection: sqlite3.Connection,
    course: str,
    name: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
) -> None:
    connection.execute(f"CREATE TABLE IF NOT EXISTS facts_{name} (course, {', '.join(columns)})")
    connection.execute(f"CREATE INDEX IF NOT EXISTS by_user_{name} ON facts_{name} (course, user)")
    marks, rest = f"(?1{', ?' * len(columns)})", iter(rows)
    while batch := list(islice(rest, ROWS_IN_A_STATEMENT)):
        statement = f"INSERT INTO facts_{name} VALUES {','.join([marks] * len(batch))}"
        connection.execute(statement, [course, *chain.from_iterable(batch)])


def fact_tables(connection: sqlite3.Connection) -> list[str]:
    return [
        name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE name GLOB 'facts_*'")
    ]


def select(
    connection: sqlite3.Connection,
    course: str,
    table: Table,
    query: str,
    users: Collection[str] | None,
    dates: Dates | None,
) -> list[Row]:
    """The query's `facts` are only those of the users, within the dates."""
    where = "course = :course" + " AND user IN (SELECT value FROM json_each(:users))" * (users is not None)
    if dates and table.times:
        where += f" AND {table.times[-1]} > {dates.since:d} AND time <= {dates.until:d}"
    chosen = f"SELECT {', '.join(table.columns)} FROM facts_{table.name} WHERE {where}"
    found = connection.execute(
        f"WITH facts AS ({chosen}) {query}", {"course": course, "users": json.dumps(list(users or ()))}
    )
    return list(_named(found))


class Portion(NamedTuple):
    """Some courses' facts."""

    courses: Collection[str]
    # Columns that read as NULL.
    hidden: Collection[str] = ()
    # Each course's own users, where not all are meant.
    users: Mapping[str, Collection[str]] | None = None


def select_across(
    connection: sqlite3.Connection, table: Table, portions: Sequence[Portion], query: str, **values: object
) -> Iterable[Row]:
    """The query's `facts` have a column `course` too."""
    if not portions or f"facts_{table.name}" not in fact_tables(connection):
        return []
    parts = []
    for number, (courses, hidden, users) in enumerate(portions):
        columns = ", ".join(f"NULL AS {name}" if name in hidden else name for name in table.columns)
        where = f"course IN (SELECT value FROM json_each(:courses{number}))"
        values[f"courses{number}"] = json.dumps(list(courses))
        if users is not None:
            where += f" AND course || char(31) || user IN (SELECT value FROM json_each(:users{number}))"
            values[f"users{number}"] = json.dumps([f"{id}\x1f{user}" for id in users for user in users[id]])
        parts.append(f"SELECT course, {columns} FROM facts_{table.name} WHERE {where}")
    return _named(connection.execute(f"WITH facts AS ({' UNION ALL '.join(parts)}) {query}", values))


def _named(found: sqlite3.Cursor) -> Iterable[Row]:
    names = [column[0] for column in found.description]
    return (dict(zip(names, row, strict=True)) for row in found)
