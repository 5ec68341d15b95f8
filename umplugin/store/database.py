"""A SQLite file in WAL mode, with one connection for each thread."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from umplugin.errors import InputError

WAIT_SECONDS = 60
QUICKLY_REWRITTEN_BYTES = 100_000_000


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
            try:
                connection.execute("PRAGMA journal_mode = WAL")
            except sqlite3.DatabaseError as error:
                raise InputError(f"Cannot open {self.path}: {error}. Check its owner and its disk.") from None
            # What is erased must leave the file too.
            connection.execute("PRAGMA secure_delete = ON")
            self._local.connection = connection
        return self._local.connection

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """A reader sees one state throughout; a writer's changes land together or not at all."""
        with self.connection as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """A power cut may undo what is written meanwhile, but cannot damage the file."""
        self.connection.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.connection.execute("PRAGMA synchronous = FULL")

    def flush(self, however_large: bool = False) -> None:
        """Rid the files of deleted rows, which linger in the write-ahead log and in gaps of pages.

        Closing the gaps rewrites the whole file, so for a large one that is left to the next run.
        """
        if however_large or self.path.stat().st_size < QUICKLY_REWRITTEN_BYTES:
            self.connection.execute("VACUUM")
        self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def newer_version(self) -> InputError:
        return InputError(f"{self.path} was written by a newer umplugin. Upgrade umplugin to use this store.")
