"""A folder, readable by its owner only, with the results and what people typed."""

import sqlite3
import time
from contextlib import suppress
from functools import cached_property
from json import JSONDecodeError
from pathlib import Path

from umplugin.core.entries import Entry
from umplugin.core.errors import InputError, Stopped
from umplugin.store.database import StillRead, files_of
from umplugin.store.health import RESULTS_FILE, TYPED_FILE, typed_damage
from umplugin.store.records import DELETED_USERS, ERASURE, ORIGIN
from umplugin.store.results import CourseInfo, ResultStore, Snapshot
from umplugin.store.typed import WITHDRAWN, TypedStore

__all__ = ["CourseInfo", "Snapshot", "Store"]

# Within the store: what is no longer or not yet in use, which an erasure therefore removes whole.
SCRAP_FOLDER = "scrap"
_COPIED_UNTIL = "records copied until"
_RECORD = "record "
_COPY_WAIT_SECONDS = 1


class Store:
    """Safe to share between threads. Each process opens its own."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder = folder
        if not (self.exists(folder) or create):
            raise InputError(
                f"There is no store in {folder}. Give --config or --store, or run `umplugin run` first."
            )
        if damage := typed_damage(folder, thorough=False):
            raise Stopped(damage)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.typed = TypedStore(folder / TYPED_FILE)
        # Damaged results must stop nothing that can do without them. Whatever uses them meets the error.
        with suppress(sqlite3.DatabaseError, JSONDecodeError):
            if self.results.state(_COPIED_UNTIL) is None:
                self.copy_records()

    @cached_property
    def results(self) -> ResultStore:
        return ResultStore(self.folder / RESULTS_FILE)

    @staticmethod
    def exists(folder: Path) -> bool:
        try:
            return any((folder / name).exists() for name in (TYPED_FILE, RESULTS_FILE))
        except PermissionError:
            raise InputError(
                f"The store in {folder} is closed to this user. Run as its owner, or `chown -R` it."
            ) from None

    def flush(self, however_large: bool = False) -> None:
        """Rid both databases' files of deleted rows, or raise StillRead after doing what can be done."""
        refusal = None
        for database in (self.typed, self.results):
            try:
                database.flush(however_large)
            except StillRead as error:
                refusal = error
        if refusal:
            raise refusal

    def discard_results(self) -> None:
        if results := vars(self).pop("results", None):
            results.close()
        for file in files_of(self.folder / RESULTS_FILE):
            file.unlink(missing_ok=True)

    def copy_records(self, everything: bool = False) -> None:
        """Keep what was erased or taken back beside the results too, for the day that the original is lost.

        If the results cannot be written now, the next call makes up for it.
        """
        with suppress(sqlite3.DatabaseError, ValueError):
            results, now = self.results, int(time.time())
            since = 0 if everything else results.state(_COPIED_UNTIL) or 0
            # Under the writers' lock, so that no record with an earlier time can still be on its way.
            with self.typed.waiting(_COPY_WAIT_SECONDS), self.typed.transaction():
                kinds = (ORIGIN, ERASURE, WITHDRAWN, DELETED_USERS)
                records = [e for kind in kinds for e in self.typed.entries(course="", kind=kind, since=since)]
            if records:
                with results.waiting(_COPY_WAIT_SECONDS), results.transaction():
                    for record in records:
                        results.set_state(f"{_RECORD}{record.kind} {record.key}", vars(record))
                    results.set_state(_COPIED_UNTIL, now)


def copied_records(folder: Path) -> list[Entry]:
    """What `Store.copy_records` left, as far as it can be read."""
    with suppress(sqlite3.DatabaseError, ValueError, TypeError):
        if (folder / RESULTS_FILE).exists():
            return [Entry(**record) for record in ResultStore(folder / RESULTS_FILE).states(_RECORD)]
    return []
