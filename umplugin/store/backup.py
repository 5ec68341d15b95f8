"""Copies of what people typed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from umplugin.core.errors import InputError
from umplugin.store.health import TYPED_FILE, is_whole_backup
from umplugin.store.records import LINEAGE, ORIGIN, noted, origin_conflict, recorded_erasures
from umplugin.store.typed import TypedStore


def write_backup(typed: TypedStore, file: Path) -> None:
    """Safe while the service is writing. An older backup is replaced only by a complete one of its store."""
    if file.resolve().parent == typed.path.resolve().parent:
        raise InputError("A backup in the store's own folder would be lost with it. Name another place.")
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}. Create it, or name another place.")
    if file.exists():
        with reading_backup(file, "Name another file, since this one would be overwritten.") as older:
            if not _continues(typed, older):
                raise InputError(
                    f"{file} is the backup of another store, or of this one before it was made anew. "
                    "Take it in with `umplugin restore`, or name another file."
                )
    with TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        typed.connection.execute("VACUUM INTO ?", [str(draft)])
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(file)


@contextmanager
def reading_backup(
    file: Path, cure: str = "Give a file that `umplugin backup` wrote."
) -> Iterator[TypedStore]:
    """A passing copy, in today's format. The file is left as it is."""
    with TemporaryDirectory() as folder:
        copy = shutil.copyfile(file, Path(folder, TYPED_FILE))
        if not is_whole_backup(copy):
            raise InputError(f"{file} is not a whole umplugin backup. {cure}")
        try:
            typed = TypedStore(copy)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(file))) from None
        yield typed


def _continues(typed: TypedStore, older: TypedStore) -> bool:
    if not noted(older, LINEAGE):
        # Such a backup is known by its source and its entries.
        typed_there = [entry for entry in older.entries() if entry.course]
        held = noted(typed, ORIGIN).values()
        if any(origin_conflict(held, origin) for origin in noted(older, ORIGIN).values()) or (
            typed_there and not any(typed.held(entry) or typed.withdrawal(entry) for entry in typed_there)
        ):
            return False
    erasures = recorded_erasures(typed)
    return noted(older, LINEAGE).keys() <= noted(typed, LINEAGE).keys() and all(
        erasures.time(person, course) >= time for person, course, time in recorded_erasures(older)
    )
