"""What the store notes for itself, as entries under no course: no page reads them, and backups carry them."""

import json
from collections.abc import Iterable
from typing import Any

from umplugin.core.entries import Entry
from umplugin.core.erasures import Erasure, Erasures
from umplugin.store.typed import TypedStore

# The source that the store belongs to.
ORIGIN = "origin"
# Keyed by a random id, one for this store and one for each store whose backup it has taken in.
LINEAGE = "lineage"
ERASURE = "erasure"
DELETED_USERS = "deleted users"
# Keyed by a course that the source no longer lists. The value is the time since when.
MISSING = "missing"


def note(typed: TypedStore, kind: str, key: str, value: Any) -> None:
    if [entry.value for entry in typed.entries(course="", kind=kind, key=key)] != [value]:
        typed.put(Entry("", kind, "", key, value, readers="nobody"))


def noted(typed: TypedStore, kind: str) -> dict[str, Any]:
    return {entry.key: entry.value for entry in typed.entries(course="", kind=kind)}


def record_erasures(typed: TypedStore, erasures: Iterable[Erasure]) -> None:
    with typed.transaction():
        for person, course, time in erasures:
            typed.update(Entry("", ERASURE, "", json.dumps([person, course]), time, readers="nobody"), max)


def erasures_state(typed: TypedStore) -> object:
    """Changes whenever the record does, and is far quicker to read."""
    query = "SELECT count(*), sum(value) FROM entries WHERE course = '' AND kind = ?"
    return typed.connection.execute(query, [ERASURE]).fetchone()


def recorded_erasures(typed: TypedStore) -> Erasures:
    entries = typed.entries(course="", kind=ERASURE)
    return Erasures((*json.loads(entry.key), entry.value) for entry in entries)


def origin_conflict(held: Iterable[dict[str, str]], origin: dict[str, str]) -> str:
    """What the store holds, in words, if that is not from this origin."""
    for own in held:
        if own["kind"] != origin["kind"]:
            return "courses from files" if own["kind"] == "files" else "a site's courses"
        if own["site"] not in ("", origin["site"]):
            return "another site (its siteidentifier differs)"
    return ""
