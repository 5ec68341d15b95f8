"""The record of erasures, which keeps what was erased from coming back with the next import."""

import json
import sys
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from umplugin.entries import Entry
from umplugin.store.typed import TypedStore

KIND = "erasure"
# In place of a course or of a person.
ALL = ""
# In place of a time.
FOR_EVER = sys.maxsize


class Erasure(NamedTuple):
    """All that `person` (a pseudonym, or ALL) did in `course` (or ALL) up to `time`."""

    person: str
    course: str
    time: int


def pseudonym(user: str) -> str:
    """A number stays as it is. Other ids may be names, which the record must not keep."""
    return user if user.isdecimal() or user == ALL else "#" + sha256(user.encode()).hexdigest()


def record(typed: TypedStore, erasure: Erasure) -> None:
    # Filed under no course and no person, so that no page reads it and no purge removes it.
    key = json.dumps([erasure.person, erasure.course])
    typed.update(Entry("", KIND, "", key, erasure.time, readers="nobody"), max)


def recorded(typed: TypedStore) -> list[Erasure]:
    entries = typed.entries(course="", kind=KIND)
    return [Erasure._make([*json.loads(entry.key), entry.value]) for entry in entries]


def cutoffs(erasures: Iterable[Erasure], course: str, users: Iterable[str]) -> dict[str, int]:
    """For each of the users who was erased from the course, the time up to which their data goes."""
    latest: dict[str, int] = {}
    for erasure in erasures:
        if erasure.course in (ALL, course):
            latest[erasure.person] = max(erasure.time, latest.get(erasure.person, 0))
    if not latest:
        return {}
    times = {user: max(latest.get(ALL, 0), latest.get(pseudonym(user), 0)) for user in users if user}
    return {user: time for user, time in times.items() if time}
