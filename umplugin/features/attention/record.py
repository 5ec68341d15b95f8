"""Each student's visits, summed up."""

from functools import cached_property

import numpy as np
import pandas as pd

from umplugin.analysis.events import local_seconds, starts_are_spread
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.days import DAY, day_of
from umplugin.features.attention.own_time import OwnTime
from umplugin.features.attention.pace import Pace

NEARLY_EVERYONE = 0.75
# The LMS knows best who has finished, if it marks this share of as many as the log suggests.
MARKS_ARE_KEPT = 0.8

# An active day counts half as much after so many days.
HALF_LIFE_DAYS = 14


def percentile(values: Floats | Ints) -> Floats:
    """Ties share theirs, and an unknown value has none."""
    known = np.sort(values[~np.isnan(values)])
    twice = known.searchsorted(values) + known.searchsorted(values, "right")
    return np.where(np.isnan(values), np.nan, twice / 2 / max(len(known), 1))


class Record:
    """Arrays are by student unless they say otherwise."""

    def __init__(self, inputs: Inputs, shared_deadlines: bool) -> None:
        self.course, self.settings = inputs.course, inputs.settings.attention
        self.count, events = len(self.course.students), inputs.all_events
        self.events = events
        self.sessions = np.bincount(events.student[events.opens], minlength=self.count)
        self.came = self.sessions > 0
        self.last_seen = np.zeros(self.count, dtype=np.int64)
        self.last_seen[events.student] = events.time
        day = self.day(events.time)
        new = (np.diff(day, prepend=0) != 0) | (np.diff(events.student, prepend=-1) != 0)
        self._visitor, self._visit_day = events.student[new], day[new]
        self.pace = Pace.of(self._visit_day, self.settings.busy_share)
        self.first_day = int(day.min())
        people = self.course.student_rows
        self.enrolled = people["enrolled"].to_numpy()
        self.reachable = ~people["suspended"].to_numpy()
        self.class_size = max(1, int(self.reachable.sum()))
        self.unlogged = people["unlogged"].to_numpy()
        self.last_known = np.maximum(self.last_seen, self._last_outside_the_log(people["last_access"]))

        began = events.first_times(self.count)
        began = np.where((self.unlogged | ~self.came) & (self.enrolled > 0), self.enrolled, began)
        self._began = began
        spread = not shared_deadlines and starts_are_spread(np.maximum(began, self.course.start)[self.came])
        self.own_time = OwnTime(began, self.last_seen, self.openings, events.time.max()) if spread else None
        self.finished = people["finished"].to_numpy() > 0
        if self.own_time and self.finished.sum() < MARKS_ARE_KEPT * self.own_time.finished.sum():
            # The log cannot tell how far they got before it begins.
            self.finished = self.finished | self.own_time.finished | self.unlogged & ~self.came

    def _last_outside_the_log(self, last_access: "pd.Series[int]") -> Ints:
        """Posts and work outlive the log, as does the LMS's own note of the last visit."""
        last = last_access.to_numpy().copy()
        for frame in (self.course.posts, self.course.submissions):
            student = self.course.students.get_indexer(frame["user"])
            np.maximum.at(last, student[student >= 0], frame["time"].to_numpy()[student >= 0])
        return np.where(self.came | ~self.unlogged, 0, last)

    def day(self, time: Ints) -> Ints:
        return local_seconds(time, self.course.timezone) // DAY

    @cached_property
    def settled(self) -> Mask:
        """Who has had time to begin, in a course that has begun, and has not finished."""
        begun = self.came.sum() >= self.settings.started_share * self.class_size
        joined = self.day(np.maximum(self.enrolled, self.course.start))
        return begun & ~self.finished & (self.pace.since(joined) >= self.settings.grace_days)

    @cached_property
    def never_came(self) -> Mask:
        """Once nearly everyone else has come, the days of grace are calendar days."""
        firsts = np.sort(self.day(self._began[self.came]))
        overdue = self.settled
        if len(firsts) >= NEARLY_EVERYONE * self.class_size:
            since = np.maximum(
                firsts[len(firsts) // 2], self.day(np.maximum(self.enrolled, self.course.start))
            )
            overdue = overdue | (~self.finished & (self._visit_day.max() - since >= self.settings.grace_days))
        return overdue & ~self.came & ~self.unlogged

    @cached_property
    def typical_sessions(self) -> Ints:
        if self.own_time:
            opens = self.events.opens
            return self.own_time.typical_count(
                self.events.student[opens].astype(np.int64), self.events.time[opens]
            )
        return np.full(self.count, int(np.median(self.sessions[self.came])))

    @cached_property
    def openings(self) -> pd.DataFrame:
        """Each student's first opening of each activity."""
        events, items = self.events, self.course.items
        # The extra entry answers for item -1.
        is_material = np.append(items["kind"].to_numpy() != "course", False)[events.item] & ~events.echo
        rows = np.flatnonzero(is_material)
        pairs = events.student[rows].astype(np.int64) * len(items) + events.item[rows]
        first = rows[~pd.Index(pairs).duplicated()]
        return pd.DataFrame({name: getattr(events, name)[first] for name in ("student", "item", "time")})

    @cached_property
    def activity(self) -> Floats:
        """From 0 to 1: half sessions, a quarter promptness and a quarter recent days, each as a percentile.

        An activity opened adds 1 to the promptness of the first to open it, and less with each classmate who
        came before. Where starts are spread, only sessions count, against those of others as far along.
        """
        if self.own_time:
            return percentile(self.sessions / np.maximum(self.typical_sessions, 1))
        before = self.openings.groupby("item")["time"].rank(method="min").to_numpy() - 1
        promptness = np.bincount(self.openings["student"], 1 - before / self.came.sum(), self.count)
        age = self._visit_day.max() - self._visit_day
        days = np.bincount(self._visitor, 0.5 ** (age / HALF_LIFE_DAYS), self.count)
        return (
            2 * percentile(self.sessions) + percentile(promptness.round(9)) + percentile(days.round(12))
        ) / 4

    @cached_property
    def days_away(self) -> Floats:
        return self.pace.since(self.day(self.last_known))

    @cached_property
    def quiet(self) -> Mask:
        known = self.usual_gaps[~np.isnan(self.usual_gaps)]
        habit = np.nan_to_num(self.usual_gaps, nan=np.median(known) if len(known) else 1)
        longest = np.maximum(self.settings.quiet_days, self.settings.quiet_ratio * habit)
        return self.settled & (self.came | self.unlogged) & (self.days_away >= longest)

    @cached_property
    def working_today(self) -> int | None:
        """Today, unless the whole class has been away for a while: those days must not be counted."""
        today = day_of(self.course.as_of, self.course.timezone)
        return today if today - self.pace.busy[-1] <= self.settings.quiet_days else None

    @property
    def can_open(self) -> Mask:
        """By student and item."""
        return ~self.course.barred & (self.course.items["open_to"].to_numpy() != "none")

    @cached_property
    def usual_gaps(self) -> Floats:
        """Median days between a student's visits; NaN where they came on fewer than three days."""
        same = np.diff(self._visitor) == 0
        gaps = pd.Series(np.diff(self._visit_day)[same]).groupby(self._visitor[1:][same])
        return gaps.median()[gaps.size() > 1].reindex(range(self.count)).to_numpy(dtype=float)
