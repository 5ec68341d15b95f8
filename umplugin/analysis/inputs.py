"""What an analysis is given."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from umplugin.core.arrays import Floats
from umplugin.core.course import Course, cells
from umplugin.core.entries import Entry
from umplugin.core.options import CourseOptions, options_from
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.core.table import Table
from umplugin.settings import Settings

if TYPE_CHECKING:
    from umplugin.analysis.events import StudentEvents

Value = TypeVar("Value")
NO_LOG = phrase("This needs the course's log. Add the Logs download to the files.")


@dataclass(eq=False)
class Inputs:
    """A course under analysis, with what several analyses share."""

    course: Course
    settings: Settings = field(default_factory=Settings)
    entries: Sequence[Entry] = ()
    # What the earlier analyses returned.
    results: dict[Table, pd.DataFrame | Phrase] = field(default_factory=dict)
    # Whether the daily analyses leave out today, as on a site.
    whole_days: bool = False

    _kept: dict[object, Any] = field(default_factory=dict, init=False)

    def once(self, work_out: Callable[["Inputs"], Value]) -> Value:
        """For what several analyses need of one course."""
        if work_out not in self._kept:
            self._kept[work_out] = work_out(self)
        return self._kept[work_out]

    def at(self, time: int) -> "Inputs":
        """As things stood then."""
        return Inputs(self.course.until(time), self.settings, self.entries)

    def table(self, table: Table) -> pd.DataFrame | None:
        """An earlier analysis's table, if it ran and had enough to work on."""
        found = self.results.get(table)
        return found if isinstance(found, pd.DataFrame) else None

    def typed(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    @cached_property
    def options(self) -> CourseOptions:
        return options_from(self.entries)

    @cached_property
    def all_events(self) -> "StudentEvents":
        """Every event of a student, echoes too."""
        # Here, so that a run in which nothing changed never loads numba.
        from umplugin.analysis.events import student_events_of

        return student_events_of(self.course, self.settings.sessions.gap_minutes)

    @cached_property
    def events(self) -> "StudentEvents":
        """Without echoes, as sequences and behaviour features need. Unavailable if there are none."""
        every = self.all_events
        events = every.where(~every.echo) if every.echo.any() else every
        if not self.course.has_log:
            raise Unavailable(NO_LOG)
        if not len(events.time):
            raise Unavailable("No student has visited the course yet. This fills once they do.")
        return events

    @cached_property
    def actions(self) -> list[str]:
        """What the numbers in `events.action` stand for."""
        return self.course.events["action"].cat.categories.tolist()

    def outcome(self, undated: bool = False) -> Floats:
        """Each student's outcome. Grades with no date serve only `evaluate` and comparisons by grade."""
        return self.grades(self.outcome_item, undated)

    @property
    def outcome_item(self) -> str:
        return self.options.outcome or self.settings.outcome.item

    def grades(self, name: str, undated: bool = False) -> Floats:
        """Each student's grade in an item ("" for the total), NaN where unknown. See `in_percent`."""
        chosen = self._grade_rows(name)
        chosen = chosen[undated | (chosen["time"] > 0)]
        values, span = chosen["grade"], chosen["maximum"] - chosen["minimum"]
        if self.in_percent(name):
            values = (100 * (values - chosen["minimum"]) / span.where(span > 0)).round(9)
        by_user = dict(zip(chosen["user"].tolist(), values.tolist(), strict=True))
        return np.array([by_user.get(user, np.nan) for user in self.course.students.tolist()], dtype=float)

    def in_percent(self, name: str) -> bool:
        """Grades are percentages wherever the source says what they are out of, and else its own points."""
        return bool(self._grade_rows(name)["maximum"].notna().all())

    @cached_property
    def grade_times(self) -> dict[str, float]:
        """When each grade item was typically done, or else given, by its name in lower case.

        Some have no time.
        """
        course, times = self.course, dict[str, list[int]]()
        names = dict(cells(course.items, "item", "name"))
        for frame, column in (
            (course.grades, "name"),
            (course.deadlines, "item"),
            (course.submissions, "item"),
        ):
            own = defaultdict(list)
            for key, time in cells(frame, column, "time"):
                if time > 1:
                    own[(key if column == "name" else names.get(key, key)).casefold()].append(time)
            times |= own
        return {name: median(own) for name, own in times.items()}

    def _grade_rows(self, name: str) -> pd.DataFrame:
        if (key := ("grades", name)) not in self._kept:
            names = self.course.grades["name"]
            spellings = [each for each in names.unique() if each.casefold() == name.casefold()]
            self._kept[key] = self.course.grades[names.isin(spellings)]
        return self._kept[key]
