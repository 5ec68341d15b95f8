"""Brings a backup into a store, without what has been erased or taken back since it was made."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from umplugin.core.entries import Entry
from umplugin.core.erasures import ALL, FOR_EVER, Erasure, Erasures, pseudonym
from umplugin.core.errors import InputError
from umplugin.pipeline.privacy.erase import enforce, enforce_on_typed
from umplugin.store import SCRAP_FOLDER, Store, copied_records
from umplugin.store.database import files_of
from umplugin.store.health import TYPED_FILE, typed_damage
from umplugin.store.records import (
    DELETED_USERS,
    ERASURE,
    MISSING,
    ORIGIN,
    noted,
    origin_conflict,
    recorded_erasures,
)
from umplugin.store.typed import WITHDRAWN, TypedStore, latest_of

_MERGES: dict[str, Callable[[Any, Any], Any]] = {ERASURE: max, WITHDRAWN: latest_of}


def reopen(folder: Path) -> Store:
    """The store, with a new database of entries in place of one that is lost or damaged."""
    if typed_damage(folder):
        (folder / SCRAP_FOLDER).mkdir(mode=0o700, exist_ok=True)
        scrap = Path(mkdtemp(prefix="damaged-", dir=folder / SCRAP_FOLDER))
        fresh = TypedStore(scrap / "new")
        _take_records(fresh, copied_records(folder))
        fresh.close()
        for file in filter(Path.exists, files_of(folder / TYPED_FILE)):
            file.rename(scrap / file.name)
        fresh.path.rename(folder / TYPED_FILE)
    return Store(folder, create=True)


def restore(folder: Path, backup: TypedStore) -> int:
    """Add the entries that the store lacks or has in an older state, and return how many."""
    held = (
        copied_records(folder)
        if typed_damage(folder)
        else Store(folder, create=True).typed.entries(course="")
    )
    for origin in noted(backup, ORIGIN).values():
        if conflict := origin_conflict([entry.value for entry in held if entry.kind == ORIGIN], origin):
            raise InputError(f"Unlike the backup, the store holds {conflict}. Give another --store.")
    store = reopen(folder)
    typed, known = store.typed, recorded_erasures(store.typed)
    deleted = noted(typed, DELETED_USERS).get("", ())
    # On the copy, so that none of it ever enters the store.
    enforce_on_typed(backup, Erasures([*known, *(Erasure(pseudonym(id), ALL, FOR_EVER) for id in deleted)]))
    with typed.transaction():
        _take_records(typed, backup.entries(course=""))
        restored = sum(_take(typed, entry) for entry in backup.entries() if entry.course)
        # The backup may know of withdrawals that the store does not.
        for entry in typed.entries():
            if entry.course and (allowed := _as_allowed(typed, entry)) != entry:
                typed.delete(course=entry.course, kind=entry.kind, user=entry.user, key=entry.key)
                if allowed:
                    typed.put(allowed)
    store.copy_records(everything=True)
    enforce(store, recorded_erasures(typed).beyond(known))
    return restored


def _take_records(typed: TypedStore, records: list[Entry]) -> None:
    with typed.transaction():
        for record in records:
            if record.kind in _MERGES and typed.held(record):
                typed.update(record, _MERGES[record.kind])
            # A missing course's time of grace starts again.
            elif record.kind != MISSING and not typed.held(record):
                typed.put(record)


def _take(typed: TypedStore, entry: Entry) -> bool:
    held, allowed = typed.held(entry), _as_allowed(typed, entry)
    if not allowed or (held and held.updated >= entry.updated):
        return False
    typed.put(allowed)
    return True


def _as_allowed(typed: TypedStore, entry: Entry) -> Entry | None:
    """Nothing if this version was deleted, and private if its author has changed it since."""
    withdrawal = typed.withdrawal(entry)
    if entry.updated <= withdrawal.get("deleted", 0):
        return None
    return replace(entry, readers="nobody") if entry.updated <= withdrawal.get("until", 0) else entry
