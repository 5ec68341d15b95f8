"""The one place that decides who changes what. Every form saves through it."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from umplugin.core.changes import reads, unshown
from umplugin.core.entries import Entry, EntryKind, Readers
from umplugin.core.keys import digest
from umplugin.store.receipts import Receipts
from umplugin.views.access import Access, Forbidden

SAVE_WAIT_SECONDS = 10
# What a form may change: the student's own entries, those about a teacher's students, the whole course's, or
# those of the course that rest on grades.
Right = Literal["own", "students", "course", "course and grades"]
_shape = cache(TypeAdapter)


class Saving(Access):
    changed_what_analyses_read = False
    # The students about whom a teacher has saved something, and "" for the course.
    saved_about: frozenset[str] = frozenset()

    def put(
        self,
        kind: EntryKind,
        key: str,
        value: Any,
        user: str = "",
        readers: Readers = "teachers",
        merge: Callable[[Any, Any], Any] | None = None,
    ) -> None:
        """Save an entry about a student, or about the course. A student's entries are about themselves.

        The value None takes it back.
        """
        if value is None:
            return self._typed.withdraw(
                course=self.course.id, kind=kind, user=self._writable(kind, user), key=key
            )
        _shape(kind.shape).validate_python(value)
        entry = Entry(self.course.id, kind, self._writable(kind, user), key, value, self.viewer.user, readers)
        if merge:
            self._typed.update(entry, merge)
        else:
            self._typed.put(entry)

    def keep(self, kind: EntryKind, key: str, value: Any) -> None:
        """Save a teacher's private entry, which `authored` gives them in any course. None takes it back."""
        self._check_may_write()
        key = digest(self.viewer.user, key)
        self._typed.withdraw(kind=kind, user="", key=key, author=self.viewer.user)
        if value is not None:
            _shape(kind.shape).validate_python(value)
            self._typed.put(Entry(self.course.id, kind, "", key, value, self.viewer.user, "nobody"))

    def change_kept(self, entry: Entry, value: Any) -> None:
        """Of those that `authored` gives. None takes it back."""
        self._check_may_write()
        if entry.author != self.viewer.user:
            raise Forbidden("You may not change this.")
        if value is None:
            self._typed.withdraw(course=entry.course, kind=entry.kind, user="", key=entry.key)
        else:
            self._typed.put(replace(entry, value=value, updated=0))

    def may(self, right: Right) -> bool:
        held = {"own": not self.is_teacher, "students": self.is_teacher, "course": self.may_configure}
        return held.get(right, self.may_configure and self.viewer.grades)

    @property
    def awaits_analysis(self) -> bool:
        """Whether something has been saved that the results do not show yet."""
        return bool(unshown(self.course.digests, self._typed.read_by_analyses(self.course.id, at_once=True)))

    @contextmanager
    def saving(self, right: Right) -> Iterator[Receipts]:
        """One transaction around a form's writes."""
        if not self.may(right):
            raise Forbidden("You may not change this.")
        self._check_may_write()
        with self._typed.waiting(SAVE_WAIT_SECONDS), self._typed.transaction():
            yield Receipts(self._typed, self.course.id, self.viewer.user)

    def note_in_passing(self, kind: EntryKind, values: Mapping[str, Any]) -> None:
        """Private entries by key, saved only if that takes no waiting.

        Showing a page must never fail on it.
        """
        with suppress(sqlite3.DatabaseError), self._typed.without_waiting(), self._typed.transaction():
            for key, value in values.items():
                self.put(kind, key, value, readers="nobody")

    def _check_may_write(self) -> None:
        if self.viewer.logged_in_as:
            raise Forbidden("Nothing can be changed while you are logged in as someone else.")
        if self.viewer.frozen:
            raise Forbidden("This course is frozen, so nothing can be changed.")

    def _writable(self, kind: EntryKind, user: str) -> str:
        self._check_may_write()
        self.changed_what_analyses_read |= kind in reads(at_once=True).values()
        if not self.is_teacher and user in ("", self.viewer.user):
            return self.viewer.user
        if not (self.is_student(user) if user else self.may_configure):
            raise Forbidden("You may not change this.")
        self.saved_about |= {user}
        return user
