"""The results of each course's last run. They mirror the source and can be rebuilt."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic_core import from_json

from umplugin.errors import InputError
from umplugin.phrases import Phrase, phrase
from umplugin.store.database import Database
from umplugin.store.encoding import Encoded, dump, rows_of
from umplugin.store.progress import Progress
from umplugin.tables import Row, Table

FORMAT = 2
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS courses (id TEXT PRIMARY KEY, info BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS pieces (
    course TEXT NOT NULL, name TEXT NOT NULL, user TEXT NOT NULL, rows BLOB NOT NULL,
    UNIQUE (course, name, user)
);
CREATE TABLE IF NOT EXISTS progress (course TEXT PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS inputs (course TEXT PRIMARY KEY, packed BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass
class CourseInfo:
    """The plain fields of a Course, and the state of its results."""

    id: str
    name: str
    timezone: str
    as_of: int
    start: int = 0
    end: int = 0
    site_url: str = ""
    replies_known: bool = True
    visitors: bool = False
    has_log: bool = True
    why_no_students: Phrase | None = None
    # The store sets the rest. `run` is new at every change, so it can key a cache.
    run: str = ""
    updated: int = 0
    columns: dict[str, list[str]] = field(default_factory=dict)
    unavailable: dict[str, Phrase] = field(default_factory=dict)


@dataclass
class Snapshot:
    """One run of one course, unchanged by a run that lands meanwhile. Views read it through `View`."""

    info: CourseInfo
    connection: sqlite3.Connection
    bytes_read: int = 0

    def why(self, table: Table) -> Phrase | None:
        """Why the table is unavailable, if it is."""
        if table.name in self.info.columns:
            return None
        return self.info.unavailable.get(table.name) or phrase("This analysis has not been run.")

    def rows(self, table: Table, users: Collection[str] | None = None, limit: int = -1) -> list[Row]:
        """Everybody's, or those of `users`; of at most `limit` people."""
        query, values = "SELECT rows FROM pieces WHERE course = ? AND name = ?", [self.info.id, table.name]
        if users is not None:
            query += " AND user IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(users)))
        pieces = [
            piece for (piece,) in self.connection.execute(f"{query} ORDER BY rowid LIMIT {limit:d}", values)
        ]
        self.bytes_read += sum(map(len, pieces))
        return rows_of(table, self.info.columns.get(table.name, []), pieces)

    def size(self, table: Table) -> int:
        """In bytes, as stored."""
        query = "SELECT coalesce(sum(length(rows)), 0) FROM pieces WHERE course = ? AND name = ?"
        return self.connection.execute(query, [self.info.id, table.name]).fetchone()[0]


def format_of(connection: sqlite3.Connection) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if not 0 <= version < 1000:
        raise sqlite3.DatabaseError(f"no release has written format {version}")
    return version


class ResultStore(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        version = format_of(self.connection)
        if version > FORMAT:
            raise self.newer_version()
        if version < FORMAT or not self.connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            self.connection.executescript(_SCHEMA)
        # A power cut may undo the last courses written, which the next run then does again.
        self.connection.execute("PRAGMA synchronous = NORMAL")

    def course_ids(self) -> list[str]:
        return [id for (id,) in self.connection.execute("SELECT id FROM courses ORDER BY length(id), id")]

    def choose(self, course: str | None) -> str:
        """The course that a command names, or the only one."""
        ids = self.course_ids()
        if course in ids or (course is None and len(ids) == 1):
            return course or ids[0]
        if not ids:
            raise InputError("The store has no results yet. Run `umplugin run` first.")
        listed = ", ".join(ids[:10]) + (", ..." if len(ids) > 10 else "")
        cause = "The store has several courses" if course is None else f"The store has no course {course}"
        raise InputError(f"{cause}; give --course with one of {listed}.")

    def info(self, course: str) -> CourseInfo | None:
        found = self.connection.execute("SELECT info FROM courses WHERE id = ?", [course]).fetchone()
        return CourseInfo(**from_json(found[0])) if found else None

    @contextmanager
    def reading(self, course: str) -> Iterator[Snapshot | None]:
        """None for a course that has no results."""
        with self.transaction(write=False) as connection:
            info = self.info(course)
            yield Snapshot(info, connection) if info else None

    def write(
        self, info: CourseInfo, encoded: Encoded, keep_others: bool = False, progress: Progress | None = None
    ) -> None:
        """Replace a course's results in one transaction: all of them, or only the tables given.

        Nothing is written if `info` was read from the store and the results have changed since.
        """
        with self.transaction() as connection:
            old = self.info(info.id)
            if info.run and not (old and old.run == info.run):
                return
            columns, unavailable = dict(encoded.columns), dict(encoded.unavailable)
            if keep_others and old:
                given = {*columns, *unavailable}
                columns |= {name: value for name, value in old.columns.items() if name not in given}
                unavailable |= {name: why for name, why in old.unavailable.items() if name not in given}
                connection.executemany(
                    "DELETE FROM pieces WHERE course = ? AND name = ?", [(info.id, name) for name in given]
                )
            else:
                connection.execute("DELETE FROM pieces WHERE course = ?", [info.id])
                self.set_input(info.id, encoded.input)
            if progress:
                self.set_progress(info.id, progress)
            connection.executemany(
                "INSERT INTO pieces VALUES (?, ?, ?, ?)", ((info.id, *piece) for piece in encoded.pieces)
            )
            state = {"run": uuid4().hex, "updated": int(time.time())}
            stored = {**vars(info), **state, "columns": columns, "unavailable": unavailable}
            connection.execute("REPLACE INTO courses VALUES (?, ?)", [info.id, dump(stored)])

    def delete(self, course: str) -> None:
        with self.transaction() as connection:
            for table in ("pieces", "progress", "inputs"):
                connection.execute(f"DELETE FROM {table} WHERE course = ?", [course])
            connection.execute("DELETE FROM courses WHERE id = ?", [course])

    def progress(self) -> dict[str, Progress]:
        """For each course that a run has tried, with or without results."""
        found = self.connection.execute("SELECT course, state FROM progress ORDER BY length(course), course")
        return {course: Progress(**from_json(state)) for course, state in found}

    def progress_of(self, course: str) -> Progress:
        found = self.connection.execute("SELECT state FROM progress WHERE course = ?", [course]).fetchone()
        return Progress(**from_json(found[0])) if found else Progress()

    def invalidate(self, course: str) -> None:
        """After changing results by other means than a run: the next run must analyse the course again."""
        self.set_input(course, None)
        self.set_progress(course, replace(self.progress_of(course), signature=""))

    def set_progress(self, course: str, progress: Progress) -> None:
        self.connection.execute("REPLACE INTO progress VALUES (?, ?)", [course, dump(vars(progress))])

    def input(self, course: str) -> bytes | None:
        """The packed Course that the results came from, unless it was dropped."""
        found = self.connection.execute("SELECT packed FROM inputs WHERE course = ?", [course]).fetchone()
        return found[0] if found else None

    def set_input(self, course: str, packed: bytes | None) -> None:
        self.connection.execute("DELETE FROM inputs WHERE course = ?", [course])
        if packed:
            self.connection.execute("INSERT INTO inputs VALUES (?, ?)", [course, packed])

    def users(self, table: Table) -> set[str]:
        """Those who have rows in a table, in any course."""
        query = "SELECT DISTINCT user FROM courses CROSS JOIN pieces ON course = id AND name = ?"
        return {user for (user,) in self.connection.execute(query, [table.name])}

    def fact(self, key: str) -> Any:
        """Something that the store remembers beside the results, such as its site; None if unset."""
        found = self.connection.execute("SELECT value FROM facts WHERE key = ?", [key]).fetchone()
        return json.loads(found[0]) if found else None

    def facts(self, prefix: str) -> list[Any]:
        found = self.connection.execute("SELECT value FROM facts WHERE key GLOB ?", [f"{prefix}*"])
        return [json.loads(value) for (value,) in found]

    def set_fact(self, key: str, value: Any) -> None:
        self.connection.execute("REPLACE INTO facts VALUES (?, ?)", [key, json.dumps(value)])
