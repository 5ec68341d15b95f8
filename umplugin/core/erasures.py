"""Whose doings must stay out of the store, and up to when."""

import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

# In place of a course or of a person.
ALL = ""
# In place of a time.
FOR_EVER = sys.maxsize


class Erasure(NamedTuple):
    """All that `person` (a pseudonym, or ALL) did in `course` (or ALL) up to `time`."""

    person: str
    course: str
    time: int


class Erasures:
    """Indexed, so that a look-up costs the same however many are on record."""

    def __init__(self, erasures: Iterable[tuple[str, str, int]] = ()) -> None:
        self._by_course: dict[str, dict[str, int]] = {}
        for person, course, time in erasures:
            times = self._by_course.setdefault(course, {})
            times[person] = max(time, times.get(person, 0))

    def __iter__(self) -> Iterator[Erasure]:
        for course, times in self._by_course.items():
            yield from (Erasure(person, course, time) for person, time in times.items())

    def __bool__(self) -> bool:
        return bool(self._by_course)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Erasures) and self._by_course == other._by_course

    def beyond(self, known: "Erasures") -> "Erasures":
        return Erasures(set(self).difference(known))

    def within(self, course: str) -> "Erasures":
        narrowed = Erasures()
        narrowed._by_course = {id: self._by_course[id] for id in (ALL, course) if id in self._by_course}
        return narrowed

    def time(self, person: str, course: str) -> int:
        """Up to when this very pseudonym is erased from the course; 0 if it is not."""
        return max(self._by_course.get(id, {}).get(person, 0) for id in (ALL, course))

    def cutoffs(self, course: str, users: Iterable[str]) -> dict[str, int]:
        """For each of the users who was erased from the course, the time up to which their data goes."""
        if not self.within(course):
            return {}
        everyone = self.time(ALL, course)
        times = {user: max(everyone, self.time(pseudonym(user), course)) for user in users if user}
        return {user: time for user, time in times.items() if time}


def pseudonym(user: str) -> str:
    """A number stays as it is. Other ids may be names, which the record must not keep."""
    return user if user.isdecimal() or user == ALL else "#" + sha256(user.encode()).hexdigest()
