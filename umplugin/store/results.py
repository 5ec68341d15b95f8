"""The results of each course's last run. They mirror the source and can be rebuilt."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic_core import from_json

from umplugin.core.catalogue import summed
from umplugin.core.days import Dates
from umplugin.core.errors import InputError
from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Reader, Row, Table
from umplugin.store import facts
from umplugin.store.database import Database
from umplugin.store.encoding import ROWS_AT_A_TIME, Encoded, dump, rows_of
from umplugin.store.migrations import results_3
from umplugin.store.progress import Progress

FORMAT = 3
_FACT_BYTES = 30
_TABLES_KEPT = 1000
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS courses (id TEXT PRIMARY KEY, info BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS result_rows (
    course TEXT NOT NULL, name TEXT NOT NULL, user TEXT NOT NULL, rows BLOB NOT NULL,
    UNIQUE (course, name, user)
);
CREATE TABLE IF NOT EXISTS progress (course TEXT PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS inputs (course TEXT PRIMARY KEY, packed BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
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
    person_links: dict[str, str] = field(default_factory=dict)
    replies_known: bool = True
    visitors: bool = False
    has_log: bool = True
    why_no_students: Phrase | None = None
    # The run's settings, and `core.changes.digests` of its entries. Migrated results have neither.
    settings: dict[str, Any] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    # On a site: a digest of what the daily analyses' tables came from, or "?" once a form has changed them.
    daily: str = ""
    # Somebody has been erased from the stored Course since it was analysed.
    redacted: bool = False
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
    _recent: dict[tuple[str, ...], list[Row]] = field(default_factory=dict)

    def why(self, table: Table) -> Phrase | None:
        """Why the table is unavailable, if it is."""
        if table.name in self.info.columns:
            return None
        if table.summed_from:
            return self.why(table.summed_from)
        return self.info.unavailable.get(table.name) or phrase("This analysis has not been run.")

    def rows(self, table: Table, users: Collection[str] | None = None) -> list[Row]:
        """Everybody's, or those of `users`. They may be given out again, so never change them."""
        if table.summed_from and table.name not in self.info.columns:
            return summed(table, Reader(partial(self.rows, users=users), partial(self.select, users=users)))
        if table.people and (users is None or len(users) != 1):
            return self._read(table, users)
        # One student's pages ask for the same small tables again and again.
        if (key := (table.name, *(users or () if table.people else ()))) not in self._recent:
            if len(self._recent) > _TABLES_KEPT:
                self._recent.clear()
            self._recent[key] = self._read(table, users)
        return self._recent[key]

    def _read(self, table: Table, users: Collection[str] | None) -> list[Row]:
        if table.facts:
            return self.select(table, "SELECT * FROM facts", users)
        query = "SELECT rows FROM result_rows WHERE course = ? AND name = ?"
        values = [self.info.id, table.name]
        if users is not None and table.people:
            query += " AND user IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(users)))
        found = [rows for (rows,) in self.connection.execute(f"{query} ORDER BY rowid", values)]
        self.bytes_read += sum(map(len, found))
        return rows_of(self.info.columns.get(table.name, []), found)

    def select(
        self, table: Table, query: str, users: Collection[str] | None = None, dates: Dates | None = None
    ) -> list[Row]:
        if self.why(table):
            return []
        rows = facts.select(self.connection, self.info.id, table, query, users, dates)
        self.bytes_read += _FACT_BYTES * len(rows)
        return rows

    def size(self, table: Table) -> int:
        """In bytes, as stored."""
        if table.facts:
            return sum(
                _FACT_BYTES * row["n"] for row in self.select(table, "SELECT count(*) AS n FROM facts")
            )
        query = "SELECT coalesce(sum(length(rows)), 0) FROM result_rows WHERE course = ? AND name = ?"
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
            with self.transaction() as connection:
                if format_of(connection) == 2:
                    results_3.upgrade(connection)
                for statement in _SCHEMA.split(";"):
                    connection.execute(statement)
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

    def headings(self) -> dict[str, Row]:
        """What a list says of each course, far sooner than `info` would."""
        names = ("name", "timezone", "as_of", "updated")
        paths = ", ".join(f"'$.{name}'" for name in names)
        query = f"SELECT id, json_extract(CAST(info AS TEXT), {paths}) FROM courses ORDER BY length(id), id"
        found = self.connection.execute(query)
        return {id: dict(zip(names, from_json(values), strict=True)) for id, values in found}

    @contextmanager
    def reading(self, course: str) -> Iterator[Snapshot | None]:
        """None for a course that has no results."""
        with self.transaction(write=False) as connection:
            info = self.info(course)
            yield Snapshot(info, connection) if info else None

    def write(
        self, info: CourseInfo, encoded: Encoded, keep_others: bool = False, progress: Progress | None = None
    ) -> bool:
        """Replace a course's results in one transaction: all of them, or only the tables given.

        Nothing is written if `info` was read from the store and the results have changed since.
        """
        with self.transaction() as connection:
            old = self.info(info.id)
            if info.run and not (old and old.run == info.run):
                return False
            columns, unavailable = dict(encoded.columns), dict(encoded.unavailable)
            if keep_others and old:
                given = {*columns, *unavailable}
                columns |= {name: value for name, value in old.columns.items() if name not in given}
                unavailable |= {name: why for name, why in old.unavailable.items() if name not in given}
                query = "DELETE FROM result_rows WHERE course = ? AND name = ?"
                connection.executemany(query, [(info.id, name) for name in given])
                self._clear(info.id, {f"facts_{name}" for name in given}.intersection(self.row_tables()))
            else:
                self._clear(info.id, self.row_tables())
            if encoded.input or not (keep_others and old):
                self.set_input(info.id, encoded.input)
            if progress:
                self.set_progress(info.id, progress)
            _insert(connection, info.id, encoded)
            # Only a run brings news from the source.
            updated = info.updated if info.run and not progress else int(time.time())
            self.set_info(replace(info, updated=updated, columns=columns, unavailable=unavailable))
            return True

    def set_info(self, info: CourseInfo) -> None:
        self.connection.execute(
            "REPLACE INTO courses VALUES (?, ?)", [info.id, dump(vars(info) | {"run": uuid4().hex})]
        )

    def delete(self, course: str) -> None:
        with self.transaction() as connection:
            self._clear(course, [*self.row_tables(), "progress", "inputs"])
            connection.execute("DELETE FROM courses WHERE id = ?", [course])

    def row_tables(self) -> list[str]:
        """The SQL tables that have rows by course and user."""
        return ["result_rows", *facts.fact_tables(self.connection)]

    def _clear(self, course: str, tables: Iterable[str]) -> None:
        for table in tables:
            self.connection.execute(f"DELETE FROM {table} WHERE course = ?", [course])

    def progress(self) -> dict[str, Progress]:
        """For each course that a run has tried, with or without results."""
        found = self.connection.execute("SELECT course, state FROM progress ORDER BY length(course), course")
        return {course: Progress(**from_json(state)) for course, state in found}

    def progress_of(self, course: str) -> Progress:
        found = self.connection.execute("SELECT state FROM progress WHERE course = ?", [course]).fetchone()
        return Progress(**from_json(found[0])) if found else Progress()

    def invalidate(self, course: str) -> None:
        """After changing results by other means than a run: the next run must analyse the course again."""
        self.set_progress(course, replace(self.progress_of(course), signature=""))

    def set_progress(self, course: str, progress: Progress) -> None:
        self.connection.execute("REPLACE INTO progress VALUES (?, ?)", [course, dump(vars(progress))])

    def input(self, course: str) -> bytes | None:
        """The packed Course that the results came from, without those erased since."""
        found = self.connection.execute("SELECT packed FROM inputs WHERE course = ?", [course]).fetchone()
        return found[0] if found else None

    def set_input(self, course: str, packed: bytes | None) -> None:
        self.connection.execute("DELETE FROM inputs WHERE course = ?", [course])
        if packed:
            self.connection.execute("INSERT INTO inputs VALUES (?, ?)", [course, packed])

    def users(self, table: Table) -> set[str]:
        """Those who have rows in a table, in any course."""
        query = "SELECT DISTINCT user FROM courses CROSS JOIN result_rows ON course = id AND name = ?"
        return {user for (user,) in self.connection.execute(query, [table.name])}

    def state(self, key: str) -> Any:
        """Something that the store remembers beside the results, such as its site; None if unset."""
        found = self.connection.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
        return json.loads(found[0]) if found else None

    def states(self, prefix: str) -> list[Any]:
        found = self.connection.execute("SELECT value FROM state WHERE key GLOB ?", [f"{prefix}*"])
        return [json.loads(value) for (value,) in found]

    def set_state(self, key: str, value: Any) -> None:
        self.connection.execute("REPLACE INTO state VALUES (?, ?)", [key, json.dumps(value)])


def _insert(connection: sqlite3.Connection, course: str, encoded: Encoded) -> None:
    connection.executemany(
        "INSERT INTO result_rows VALUES (?, ?, ?, ?)", ((course, *each) for each in encoded.by_person)
    )
    for name, frame in encoded.facts.items():
        for start in range(0, len(frame) + 1, ROWS_AT_A_TIME):
            columns = (values.iloc[start : start + ROWS_AT_A_TIME].tolist() for _, values in frame.items())
            facts.insert(connection, course, name, list(frame), zip(*columns, strict=True))


@contextmanager
def in_memory(encoded: Encoded) -> Iterator[Snapshot]:
    """Results that are stored nowhere, to sum totals from."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_SCHEMA)
        _insert(connection, "", encoded)
        yield Snapshot(
            CourseInfo("", "", "UTC", 0, columns=encoded.columns, unavailable=encoded.unavailable), connection
        )
