"""All that the store holds about a person, whether or not a page would show it to them."""

import json
from datetime import UTC, datetime
from typing import Any

import pyarrow.compute as pc

from umplugin.core.catalogue import catalogue
from umplugin.core.course import COLUMNS
from umplugin.core.entries import Entry
from umplugin.core.erasures import ALL, FOR_EVER, Erasure, Erasures
from umplugin.core.keys import natural
from umplugin.core.table import Row, Table
from umplugin.pipeline.privacy.erase import log_mirror
from umplugin.sources.packed import unpack
from umplugin.store import Store
from umplugin.store.people import courses_with, people_in
from umplugin.views.access import Access
from umplugin.views.export import plain_rows
from umplugin.views.viewer import owner

# Stands for any other person in a row, such as the receiver of a reply.
SOMEONE_ELSE = "someone else"


def courses_holding(store: Store, user: str) -> list[str]:
    # Asking what an erasure would touch reads only the files' footers.
    mirror = log_mirror(store, Erasures([Erasure(user, ALL, FOR_EVER)]))
    courses = {
        *courses_with(store.results, user),
        *(entry.course for entry in _entries(store, user)),
        *filter(mirror.still_holds, mirror.courses()),
    }
    return sorted(courses - {""}, key=natural)


def people_held(store: Store, course: str) -> list[str]:
    mirror = log_mirror(store)
    actors = mirror.read(course)["actor"].unique().to_pylist() if course in mirror.courses() else []
    people = {
        *people_in(store.results, course),
        *(user for entry in store.typed.entries(course=course) for user in (entry.user, entry.author)),
        *(str(actor) for actor in actors if actor > 0),
    }
    return sorted(people - {""}, key=natural)


def held_about(store: Store, user: str, course: str) -> dict[str, Any]:
    """Plain JSON values, with the empty parts left out."""
    held = {
        "results": _results(store, user, course),
        "typed": [_plain_entry(entry, user) for entry in _entries(store, user, course=course)],
        "imported": _imported(store, user, course),
        "log": _log(store, user, course),
    }
    return {part: content for part, content in held.items() if content}


def _results(store: Store, user: str, course: str) -> dict[str, list[Row]]:
    with store.results.reading(course) as snapshot:
        if snapshot is None:
            return {}
        access = Access(snapshot, store.typed, owner())
        tables = {
            table.name: plain_rows(
                access,
                table,
                _naming(user, table, snapshot.rows(table, None if table.people[1:] else [user])),
            )
            for table in catalogue().values()
            if table.people
        }
    return {name: rows for name, rows in tables.items() if rows}


def _naming(user: str, table: Table, rows: list[Row]) -> list[Row]:
    return [
        row | {column: SOMEONE_ELSE for column in table.people if row[column] != user}
        for row in rows
        if any(row[column] == user for column in table.people)
    ]


def _entries(store: Store, user: str, **where: str) -> list[Entry]:
    written = store.typed.entries(0, author=user, **where)
    return store.typed.entries(0, user=user, **where) + [entry for entry in written if entry.user != user]


def _plain_entry(entry: Entry, user: str) -> dict[str, Any]:
    return {
        "kind": entry.kind,
        "key": entry.key,
        "value": entry.value,
        "about": {user: user, "": "the course"}.get(entry.user, SOMEONE_ELSE),
        "author": user if entry.author == user else SOMEONE_ELSE,
        "readers": entry.readers,
        "updated": _iso(entry.updated),
    }


def _imported(store: Store, user: str, course: str) -> dict[str, list[Row]]:
    packed = store.results.input(course)
    if not packed:
        return {}
    imported = unpack(packed)
    frames = {name: getattr(imported, name) for name, columns in COLUMNS.items() if "user" in columns}
    own = {
        name: json.loads(frame[frame["user"] == user].to_json(orient="records"))
        for name, frame in frames.items()
    }
    return {name: list(map(_dated, rows)) for name, rows in own.items() if rows}


def _log(store: Store, user: str, course: str) -> list[Row]:
    mirror = log_mirror(store)
    if not user.isdecimal() or course not in mirror.courses():
        return []
    log = mirror.read(course)
    own = log.filter(pc.equal(log["actor"].cast("string"), user)).select(
        ["time", "event", "activity", "chapter"]
    )
    return list(map(_dated, own.to_pylist()))


def _dated(row: Row) -> Row:
    return row | {column: _iso(row[column]) for column in ("time", "enrolled") if column in row}


def _iso(time: int) -> str | None:
    return datetime.fromtimestamp(time, UTC).isoformat() if time else None
