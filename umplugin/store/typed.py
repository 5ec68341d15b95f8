"""What people typed. It exists nowhere else, so it has a database of its own that no rebuild touches."""

import json
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from umplugin.core.changes import reads
from umplugin.core.entries import Entry
from umplugin.core.keys import digest
from umplugin.store.database import Database

MIGRATIONS = Path(__file__).with_name("migrations")
# They are numbered in their file names, which spares importing Alembic at every start.
REVISIONS = sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/*.py"))
# The kind of record that an entry was deleted, or that a person changed what they had shared.
WITHDRAWN = "withdrawn"
_COLUMNS = "course, kind, user, key, value, author, readers, updated"


class TypedStore(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        revision = self._revision()
        if revision and revision not in REVISIONS:
            raise self.newer_version()
        if revision != REVISIONS[-1]:
            self._upgrade()

    def entries(self, since: int = 0, **where: str) -> list[Entry]:
        """Those that match every given one of course, kind, user, key and author."""
        query = f"SELECT {_COLUMNS} FROM entries WHERE {_condition(where)} AND updated >= {since:d}"
        rows = self.connection.execute(f"{query} ORDER BY course, kind, user, key", where)
        return [
            Entry(course, kind, user, key, json.loads(value), *rest)
            for course, kind, user, key, value, *rest in rows
        ]

    def select_across(self, courses: Collection[str], kind: str, query: str) -> Iterable[tuple[Any, ...]]:
        """The query's `chosen` are the courses' entries of a kind that teachers may read."""
        chosen = (
            "SELECT course, user, key, value, updated FROM entries "
            "WHERE course IN (SELECT value FROM json_each(?)) AND kind = ? AND readers LIKE '%teachers'"
        )
        return self.connection.execute(
            f"WITH chosen AS ({chosen}) {query}", [json.dumps(list(courses)), kind]
        )

    def read_by_analyses(self, course: str, at_once: bool = False) -> list[Entry]:
        """Unsigned, since they may travel to another machine."""
        kinds = dict.fromkeys(reads(at_once).values())
        return [
            replace(entry, author="") for kind in kinds for entry in self.entries(course=course, kind=kind)
        ]

    def distinct(self, column: Literal["course", "user"]) -> set[str]:
        """The courses or people that have entries."""
        return {id for (id,) in self.connection.execute(f"SELECT DISTINCT {column} FROM entries") if id}

    def put(self, entry: Entry) -> None:
        """Replace the entry with the same course, kind, user and key.

        Unless it brings its time, it gets a later one than any earlier version had, even within a second.
        """
        with self.transaction():
            if not entry.updated:
                old = self.held(entry)
                latest = max(old.updated if old else 0, self.withdrawal(entry).get("until", 0))
                entry = replace(entry, updated=max(int(time.time()), latest + 1))
                if old and old.readers != "nobody" and old.user and old.user == old.author:
                    self._note_withdrawal(old, deleted=False)
            self._write(entry)

    def update(self, entry: Entry, merge: Callable[[Any, Any], Any]) -> None:
        """Store `merge(old value, entry.value)` with no other writer between; the first time, the entry."""
        with self.transaction():
            old = self.held(entry)
            value = merge(old.value, entry.value) if old else entry.value
            if not old or value != old.value:
                self._write(replace(entry, value=value, updated=int(time.time())))

    def withdraw(self, **where: str) -> None:
        """Delete what somebody takes back, so that no restore undoes it."""
        with self.transaction():
            for entry in self.entries(0, **where):
                self._note_withdrawal(entry, deleted=True)
            self.delete(**where)

    def delete(self, **where: str) -> None:
        self.connection.execute(f"DELETE FROM entries WHERE {_condition(where)}", where)

    def forget_course(self, course: str) -> None:
        with self.transaction() as connection:
            self.delete(course=course)
            connection.execute("DELETE FROM receipts WHERE course = ?", [course])

    def held(self, entry: Entry) -> Entry | None:
        """The stored version of an entry."""
        found = self.entries(course=entry.course, kind=entry.kind, user=entry.user, key=entry.key)
        return found[0] if found else None

    def withdrawal(self, entry: Entry) -> dict[str, int]:
        """The latest version of the entry that was "deleted", and the latest "until" which it was shared."""
        found = self.entries(course="", kind=WITHDRAWN, user="", key=_identity(entry))
        return found[0].value if found else {}

    def _note_withdrawal(self, entry: Entry, deleted: bool) -> None:
        times = {"until": entry.updated, "deleted": entry.updated if deleted else 0}
        self.update(Entry("", WITHDRAWN, "", _identity(entry), times, readers="nobody"), latest_of)

    def _write(self, entry: Entry) -> None:
        self.connection.execute(
            f"REPLACE INTO entries ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            tuple(vars(replace(entry, value=json.dumps(entry.value))).values()),
        )

    def _revision(self) -> str | None:
        if not self.connection.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"
        ).fetchone():
            return None
        return self.connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]

    def _upgrade(self) -> None:
        from alembic import command
        from alembic.config import Config
        from sqlalchemy import URL, NullPool, create_engine

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        engine = create_engine(URL.create("sqlite", database=str(self.path)), poolclass=NullPool)
        with engine.begin() as connection:
            # The driver would leave DDL outside any transaction, and a kill could then split a migration.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def latest_of(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {name: max(one[name], other[name]) for name in one}


def _identity(entry: Entry) -> str:
    """A digest, since the record outlives the entry, and an id may be a name."""
    return digest(entry.course, entry.kind, entry.user, entry.key)


def _condition(where: dict[str, str]) -> str:
    return " AND ".join(f"{column} = :{column}" for column in where) or "1"
