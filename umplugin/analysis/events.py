"""The students' events as arrays, in sessions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.course import Course
from umplugin.core.days import DAY
from umplugin.mining.sessions import durations, number_sessions, order_by_person

# Starts are spread if the middle half of them take longer than this.
SPREAD_DAYS, FEWEST_STARTS = 21, 10


@dataclass(frozen=True, eq=False)
class StudentEvents:
    """One entry an event, in order of student and time."""

    # Position in course.students.
    student: Ints
    time: Ints
    # Counted from 0 through the whole course. Without echoes, some numbers may be unused.
    session: Ints
    # Position in course.events["action"].cat.categories.
    action: Ints
    # Row of course.items, or -1.
    item: Ints
    echo: Mask

    @cached_property
    def duration(self) -> Floats:
        """Seconds to the next entry of the session; NaN for its last."""
        return durations(self.session, self.time)

    @cached_property
    def opens(self) -> Mask:
        """Whether each entry is the first of its session."""
        return np.diff(self.session, prepend=-1) != 0

    @cached_property
    def span(self) -> Floats:
        """When the course began and ended, without the stray visits long before and after."""
        return np.percentile(self.time, [1, 99])

    @cached_property
    def whole_minutes(self) -> bool:
        """Whether the log has no seconds."""
        return not (self.time % 60).any()

    @cached_property
    def has_clock(self) -> bool:
        """Whether any time passes within a visit. Some logs give only the day."""
        return bool((self.duration > 0).any())

    def first_times(self, students: int) -> Ints:
        """Each student's first, or 0."""
        first, rows = np.zeros(students, np.int64), np.flatnonzero(np.diff(self.student, prepend=-1))
        first[self.student[rows]] = self.time[rows]
        return first

    def where(self, keep: Mask) -> "StudentEvents":
        return StudentEvents(*(getattr(self, name)[keep] for name in self.__dataclass_fields__))


def student_events_of(course: Course, gap_minutes: float) -> StudentEvents:
    events = course.events
    student = course.student_numbers[events["user"].array.codes]
    order = order_by_person(student, len(course.students))
    student, time = student[order], events["time"].to_numpy()[order]
    action, item = (events[name].array.codes[order].astype(np.int32) for name in ("action", "item"))
    session = number_sessions(student, time, gap_minutes * 60.0)
    return StudentEvents(student, time, session, action, item, events["echo"].to_numpy()[order])


def local_seconds(time: Ints, timezone: str) -> Ints:
    """What the wall clock read, as seconds since 1970. Divide by `days.DAY` for the day."""
    moments = pd.DatetimeIndex(time.astype("datetime64[s]"), tz="UTC")
    return moments.tz_convert(timezone).tz_localize(None).to_numpy().astype(np.int64)


def starts_are_spread(began: Ints) -> bool:
    """Whether students start on days of their own."""
    return len(began) >= FEWEST_STARTS and bool(np.ptp(np.quantile(began, [0.25, 0.75])) > SPREAD_DAYS * DAY)
