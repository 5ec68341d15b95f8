"""What people typed. It exists nowhere else, so it has a database of its own that no rebuild touches."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from umplugin.entries import Entry
from umplugin.store.database import Database

MIGRATIONS = Path(__file__).with_name("migrations")
_COLUMNS = "course, kind, user, key, value, author, readers, updated"


class TypedStore(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # Revisions are numbered in their file names, which spares importing Alembic at every start.
        revisions = sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/*.py"))
        revision = self._revision()
        if revision and revision not in revisions:
            raise self.newer_version()
        if revision != revisions[-1]:
            self._upgrade()

    def entries(self, **where: str) -> list[Entry]:
        """Those that match every given one of course, kind, user, key and author."""
        query = f"SELECT {_COLUMNS} FROM entries WHERE {_condition(where)} ORDER BY course, kind, user, key"
        return [
            Entry(course, kind, user, key, json.loads(value), *rest)
            for course, kind, user, key, value, *rest in self.connection.execute(query, where)
        ]

    def distinct(self, column: Literal["course", "user"]) -> set[str]:
        """The courses or people that have entries."""
        return {id for (id,) in self.connection.execute(f"SELECT DISTINCT {column} FROM entries") if id}

    def put(self, entry: Entry) -> None:
        """Replace the entry with the same course, kind, user and key."""
        stamped = replace(entry, value=json.dumps(entry.value), updated=entry.updated or int(time.time()))
        self.connection.execute(
            f"REPLACE INTO entries ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            tuple(vars(stamped).values()),
        )

    def update(self, entry: Entry, merge: Callable[[Any, Any], Any]) -> None:
        """Store `merge(old value, entry.value)` with no other writer between; the first time, the entry."""
        with self.transaction():
            old = self.entries(course=entry.course, kind=entry.kind, user=entry.user, key=entry.key)
            self.put(replace(entry, value=merge(old[0].value, entry.value)) if old else entry)

    def delete(self, **where: str) -> None:
        self.connection.execute(f"DELETE FROM entries WHERE {_condition(where)}", where)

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


def _condition(where: dict[str, str]) -> str:
    return " AND ".join(f"{column} = :{column}" for column in where) or "1"
