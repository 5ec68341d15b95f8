"""A SQLite file in WAL mode, with one connection for each thread."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from umplugin.core.errors import InputError, Stopped

WAIT_SECONDS = 60
# For readers to let go of deleted rows. Moodle gives a privacy request 30 s, and there are two databases.
READER_WAIT_SECONDS = 10
QUICKLY_REWRITTEN_BYTES = 100_000_000


class StillRead(Stopped):
    """Deleted rows are out of every query's reach, but not yet out of the files."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            if not self.path.exists():
                self.path.touch(mode=0o600)
            connection = sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
            connection.execute("PRAGMA journal_mode = WAL")
            # What is erased must leave the file too.
            connection.execute("PRAGMA secure_delete = ON")
            self._local.connection = connection
        return self._local.connection

    def close(self) -> None:
        """This thread's connection."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """A reader sees one state throughout; a writer's changes land together or not at all.

        Within another transaction, it is part of that one.
        """
        if self.connection.in_transaction:
            yield self.connection
            return
        with self.connection as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def waiting(self, seconds: float) -> AbstractContextManager[None]:
        """Meanwhile, give up on another writer after so long."""
        return self._pragmas(busy_timeout=round(1000 * seconds))

    def without_waiting(self) -> AbstractContextManager[None]:
        """Meanwhile, wait neither for another writer nor for the disk. A power cut may undo such writes."""
        return self._pragmas(busy_timeout=0, synchronous=1, wal_autocheckpoint=0)

    def flush(self, however_large: bool = False) -> None:
        """Rid the files of deleted rows, which linger in the write-ahead log and in gaps of pages.

        Closing the gaps rewrites the whole file, so for a large one that is left to the next run.
        """
        if however_large or self.path.stat().st_size < QUICKLY_REWRITTEN_BYTES:
            self.connection.execute("VACUUM")
        with self.waiting(READER_WAIT_SECONDS):
            busy, *_ = self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise StillRead(
                f"What was removed is on no page any more, but it is still in the files of {self.path}, "
                "which another program is reading. Close that program, and do this again."
            )

    def newer_version(self) -> InputError:
        return InputError(f"{self.path} was written by a newer umplugin. Upgrade umplugin to use this store.")

    @contextmanager
    def _pragmas(self, **values: int) -> Iterator[None]:
        execute = self.connection.execute
        before = {name: execute(f"PRAGMA {name}").fetchone()[0] for name in values}
        try:
            for name, value in values.items():
                execute(f"PRAGMA {name} = {value}")
            yield
        finally:
            for name, value in before.items():
                execute(f"PRAGMA {name} = {value}")


def files_of(path: Path) -> list[Path]:
    """A database's own file comes last, so that no log is left to be taken for a new database's."""
    return [path.with_name(path.name + ending) for ending in ("-wal", "-shm", "")]
