"""Erases people from every part of the store."""

import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from umplugin.core.erasures import ALL, Erasure, Erasures, pseudonym
from umplugin.core.roster import PEOPLE
from umplugin.pipeline.privacy.names import name_erasures
from umplugin.pipeline.privacy.redact import redact
from umplugin.sources.moodle.mirror import MIRROR_FOLDER, Mirror
from umplugin.sources.packed import pack, unpack
from umplugin.store import SCRAP_FOLDER, Store
from umplugin.store.health import results_damage
from umplugin.store.people import courses_with, people_in, remove_people
from umplugin.store.records import ORIGIN, noted, record_erasures
from umplugin.store.typed import TypedStore

_log = logging.getLogger(__name__)
# Entries about a person go, and so do their private ones. What they set up for others stays, unsigned.
_CHANGES = (
    ("entries", "user", "DELETE FROM entries WHERE updated <= :time"),
    ("entries", "author", "DELETE FROM entries WHERE readers = 'nobody' AND updated <= :time"),
    ("entries", "author", "UPDATE entries SET author = '' WHERE updated <= :time"),
    ("receipts", "author", "DELETE FROM receipts WHERE 1"),
)


def erase(store: Store, user: str = ALL, course: str = ALL, however_large: bool = False) -> None:
    """Erase what a person, or everyone in a course, has done until now."""
    if user == course == ALL:
        raise ValueError("Name a person or a course.")
    # Entries that are saved in quick succession are dated a little ahead.
    ahead = store.typed.entries(since=int(time.time()))
    until = max(
        [int(time.time()), *(e.updated for e in ahead if e.course and user in (ALL, e.user, e.author))]
    )
    erasures = Erasures([Erasure(pseudonym(user), course, until)])
    # Recorded first: if the rest is cut short, the next run finishes it.
    record_erasures(store.typed, erasures)
    if user != ALL and noted(store.typed, ORIGIN).get("", {}).get("kind") == "files":
        with discarding_damaged_results(store):
            record_erasures(store.typed, list(_under_their_names(store, erasures, user, course)))
    enforce(store, erasures, however_large)


def enforce(store: Store, erasures: Erasures, however_large: bool = False) -> None:
    """Remove what the erasures cover. It can be repeated; later activity is back after the next run."""
    if not erasures:
        return
    enforce_on_typed(store.typed, erasures)
    log_mirror(store, erasures).scrub()
    shutil.rmtree(store.folder / SCRAP_FOLDER, ignore_errors=True)
    with discarding_damaged_results(store):
        for course in store.results.course_ids():
            _remove_results(store, course, erasures.within(course))
        store.copy_records()
        store.flush(however_large)
        return
    store.copy_records(everything=True)
    store.flush(however_large)


@contextmanager
def discarding_damaged_results(store: Store) -> Iterator[None]:
    """Nobody can be picked out of damaged results, so they go whole. The next run rebuilds them."""
    try:
        yield
    except Exception:
        if not results_damage(store.folder):
            raise
        store.discard_results()
        _log.warning("The results were damaged, and have been deleted. `umplugin run` rebuilds them.")


def enforce_on_typed(typed: TypedStore, erasures: Erasures) -> None:
    with typed.transaction() as connection:
        for table, column, change in _CHANGES:
            users: dict[str, list[str]] = {}
            for course, user in connection.execute(f"SELECT DISTINCT course, {column} FROM {table}"):
                users.setdefault(course, []).append(user)
            connection.executemany(
                f"{change} AND course = :course AND {column} = :user",
                [
                    {"course": course, "user": user, "time": time}
                    for course in users
                    for user, time in erasures.cutoffs(course, users[course]).items()
                ],
            )


def log_mirror(store: Store, erasures: Erasures | None = None) -> Mirror:
    return Mirror(store.folder / MIRROR_FOLDER, erasures or Erasures())


def _under_their_names(store: Store, erasures: Erasures, user: str, course: str) -> Iterator[Erasure]:
    """Other files may know the person by name alone."""
    known = [id for id in courses_with(store.results, user) if course in (ALL, id)]
    for id in known:
        with store.results.reading(id) as snapshot:
            rows = snapshot.rows(PEOPLE, [user]) if snapshot else []
        yield from name_erasures(erasures, id, [(user, row["name"]) for row in rows])
    if not known:
        yield from name_erasures(erasures, course, [(user, user)])


def _remove_results(store: Store, course: str, erasures: Erasures) -> None:
    if erasures.time(ALL, course):
        store.results.delete(course)
    elif erasures and (users := erasures.cutoffs(course, people_in(store.results, course))):
        with store.results.transaction():
            remove_people(store.results, course, users.keys())
            if packed := store.results.input(course):
                kept = redact(replace(unpack(packed), notes=()), erasures, by_name=True)
                store.results.set_input(course, pack(kept))
