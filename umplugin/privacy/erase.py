"""Erases people from every part of the store."""

import time
from collections.abc import Collection

from umplugin.privacy.erasures import ALL, Erasure, cutoffs, pseudonym, record
from umplugin.sources.moodle.mirror import MIRROR_FOLDER, Mirror
from umplugin.store import Store
from umplugin.store.people import people_in, remove_people

# Entries about a person go, and so do their private ones. What they set up for others stays, unsigned.
_CHANGES = (
    ("user", "DELETE FROM entries WHERE"),
    ("author", "DELETE FROM entries WHERE readers = 'nobody' AND"),
    ("author", "UPDATE entries SET author = '' WHERE"),
)


def erase(store: Store, user: str = ALL, course: str = ALL) -> None:
    """Erase what a person, or everyone in a course, has done until now."""
    if user == course == ALL:
        raise ValueError("Name a person or a course.")
    erasure = Erasure(pseudonym(user), course, int(time.time()))
    # Recorded first: if the rest is cut short, the next run finishes it.
    record(store.typed, erasure)
    enforce(store, [erasure])


def enforce(store: Store, erasures: Collection[Erasure]) -> None:
    """Remove what the erasures cover. It can be repeated; later activity is back after the next run."""
    if not erasures:
        return
    enforce_on_typed(store, erasures)
    for course in store.results.course_ids():
        if any(erasure.course in (ALL, course) for erasure in erasures):
            _remove_results(store, course, erasures)
    log_mirror(store, erasures).scrub()
    store.results.flush()


def enforce_on_typed(store: Store, erasures: Collection[Erasure]) -> None:
    typed = store.typed
    with typed.transaction() as connection:
        for column, change in _CHANGES:
            users: dict[str, list[str]] = {}
            for course, user in connection.execute(f"SELECT DISTINCT course, {column} FROM entries"):
                users.setdefault(course, []).append(user)
            connection.executemany(
                f"{change} course = ? AND {column} = ? AND updated <= ?",
                [
                    (course, *cutoff)
                    for course in users
                    for cutoff in cutoffs(erasures, course, users[course]).items()
                ],
            )
    typed.flush()


def log_mirror(store: Store, erasures: Collection[Erasure] = ()) -> Mirror:
    return Mirror(store.folder / MIRROR_FOLDER, erasures)


def _remove_results(store: Store, course: str, erasures: Collection[Erasure]) -> None:
    if any((erasure.person, erasure.course) == (ALL, course) for erasure in erasures):
        store.results.delete(course)
    elif users := cutoffs(erasures, course, people_in(store.results, course)):
        remove_people(store.results, course, users.keys())
