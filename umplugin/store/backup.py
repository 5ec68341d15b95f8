"""Copies of what people typed, and where a store's data comes from."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from umplugin.entries import Entry
from umplugin.errors import InputError
from umplugin.store import TYPED_FILE, Store
from umplugin.store.typed import TypedStore

# The kind of the entry that ties a store to its source. As an entry, it travels with a backup.
ORIGIN = "origin"


def origin_conflict(typed: TypedStore, origin: dict[str, str]) -> str:
    """What the store holds, in words, if that is not from this origin."""
    for entry in typed.entries(course="", kind=ORIGIN):
        if entry.value["kind"] != origin["kind"]:
            return "courses from files" if entry.value["kind"] == "files" else "a site's courses"
        if entry.value["site"] not in ("", origin["site"]):
            return "another site (its siteidentifier differs)"
    return ""


def write_backup(typed: TypedStore, file: Path) -> None:
    """Safe while the service is writing. An older backup is replaced only by a complete one."""
    if file.resolve().parent == typed.path.resolve().parent:
        raise InputError("A backup in the store's own folder would be lost with it. Name another place.")
    if file.exists():
        with reading_backup(file, "Name another file, since this one would be overwritten."):
            pass
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}. Create it, or name another place.")
    with TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        typed.connection.execute("VACUUM INTO ?", [str(draft)])
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(file)


@contextmanager
def reading_backup(file: Path, cure: str = "Give a file that `umplugin backup` wrote.") -> Iterator[Store]:
    """A passing store with the backup's entries in today's format. The file is left as it is."""
    with TemporaryDirectory() as folder:
        copy = shutil.copyfile(file, Path(folder, TYPED_FILE))
        try:
            with closing(sqlite3.connect(copy)) as connection:
                connection.execute("SELECT 1 FROM alembic_version, entries LIMIT 1")
                (verdict,) = connection.execute("PRAGMA quick_check").fetchone()
        except sqlite3.DatabaseError as error:
            verdict = str(error)
        if verdict != "ok":
            raise InputError(f"{file} is not a whole umplugin backup. {cure}")
        try:
            store = Store(Path(folder))
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(file))) from None
        yield store


def restore(typed: TypedStore, entries: list[Entry]) -> int:
    """Add the entries that the store lacks or has in an older state, and return how many."""
    for entry in entries:
        if entry.kind == ORIGIN and (conflict := origin_conflict(typed, entry.value)):
            raise InputError(f"Unlike the backup, the store holds {conflict}. Give another --store.")
    with typed.transaction():
        held = {_key(entry): entry.updated for entry in typed.entries()}
        wanted = [entry for entry in entries if entry.updated > held.get(_key(entry), -1)]
        for entry in wanted:
            typed.put(entry)
    return sum(entry.kind != ORIGIN for entry in wanted)


def _key(entry: Entry) -> tuple[str, ...]:
    return entry.course, entry.kind, entry.user, entry.key
