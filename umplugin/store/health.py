"""Tells what is wrong with a store, and what cures it."""

import io
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pydantic_core import from_json

from umplugin.core.catalogue import catalogue
from umplugin.store.progress import Progress
from umplugin.store.results import FORMAT, CourseInfo, format_of
from umplugin.store.typed import REVISIONS

TYPED_FILE, RESULTS_FILE = "typed.sqlite", "results.sqlite"
_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_CURES = {
    sqlite3.SQLITE_BUSY: "Another program holds it locked. Wait for that to end, and try again.",
    sqlite3.SQLITE_FULL: "Free some space on its disk, and try again.",
}

Check = Callable[[sqlite3.Connection, bool], None]


def damage_in(folder: Path, thorough: bool = True) -> str:
    """With its cure; "" for a sound store. A thorough check reads every byte."""
    return typed_damage(folder, thorough) or results_damage(folder, thorough)


def typed_damage(folder: Path, thorough: bool = True) -> str:
    file = folder / TYPED_FILE
    if not (state := _state(file, _check_typed, thorough)):
        return ""
    # It is made first, so only a store that has nothing else can be without it.
    if state != "damaged" and not _size(folder / RESULTS_FILE) and not any(folder.glob("events/*")):
        return ""
    return (
        f"{file} is {state}. It holds what people typed and the record of erasures, which no run can "
        "rebuild. Bring it back with `umplugin restore FILE`. If there is no backup, "
        "`umplugin restore --without-backup` gives up all but the erasures that the results have a copy of."
    )


def results_damage(folder: Path, thorough: bool = True) -> str:
    file = folder / RESULTS_FILE
    if _state(file, _check_results, thorough) != "damaged":
        return ""
    return (
        f"{file} is damaged. Nothing that people typed is in it: delete {RESULTS_FILE}* (and no other file), "
        "and `umplugin run` rebuilds it."
    )


def explain(error: Exception, folder: Path) -> str:
    """How the store caused an error, with the cure; "" if it did not."""
    return trouble(error, folder) or damage_in(folder)


def trouble(error: Exception, folder: Path) -> str:
    """If the error is of a lock, a disk or a permission: what it is, with the cure."""
    if (code := _code(error)) in _DAMAGE:
        return ""
    cure = _CURES.get(code, "Check that its disk has room, and that this user may write its files.")
    return f"Cannot use the store in {folder}: {error}. {cure}"


def is_whole_backup(file: Path) -> bool:
    return not _state(file, _check_typed, thorough=True)


def _state(file: Path, check: Check, thorough: bool) -> str:
    if not _size(file):
        return "empty" if file.exists() else "missing"
    try:
        # On a connection of its own, since an open one would answer from its cache.
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", uri=True)) as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return "empty"
            if thorough and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return "damaged"
            check(connection, thorough)
    except (sqlite3.DatabaseError, ValueError, TypeError, BadZipFile) as error:
        return "damaged" if _code(error) in _DAMAGE else ""
    return ""


def _check_typed(connection: sqlite3.Connection, thorough: bool) -> None:
    (revision,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    if not (revision.isdecimal() and len(revision) == len(REVISIONS[0])):
        raise ValueError(revision)
    if revision not in REVISIONS:  # A newer version's, which is refused elsewhere.
        return
    if revision != REVISIONS[0]:
        connection.execute("SELECT digest FROM receipts LIMIT 1")
    for *_, value in connection.execute(f"SELECT *, value FROM entries LIMIT {-1 if thorough else 1}"):
        json.loads(value)


def _check_results(connection: sqlite3.Connection, thorough: bool) -> None:
    # Another format is migrated or refused elsewhere.
    if format_of(connection) != FORMAT:
        return
    readers: dict[str, Callable[[bytes], object]] = {
        "info FROM courses": lambda info: CourseInfo(**from_json(info)),
        "state FROM progress": lambda state: Progress(**from_json(state)),
        "value FROM state": json.loads,
        "rows FROM result_rows": from_json,
        "packed FROM inputs": _check_archive,
    }
    for column, read in readers.items():
        for (value,) in connection.execute(f"SELECT {column} LIMIT {-1 if thorough else 1}"):
            read(value)
    for course, info in connection.execute("SELECT id, info FROM courses") if thorough else ():
        for name in from_json(info)["columns"].keys() & {t.name for t in catalogue().values() if t.facts}:
            connection.execute(f"SELECT 1 FROM facts_{name} WHERE course = ? LIMIT 1", [course])


def _check_archive(packed: bytes) -> None:
    if member := ZipFile(io.BytesIO(packed)).testzip():
        raise BadZipFile(member)


def _code(error: Exception) -> int:
    """SQLite's primary result code. What it has not numbered, such as a value that is no JSON, is generic."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
