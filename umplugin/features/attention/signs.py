"""Signs that a student may need help. Each carries the numbers by which a teacher can check it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from umplugin.analysis.events import local_seconds
from umplugin.analysis.forum import Forum
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.days import DAY
from umplugin.core.phrases import Phrase, counted, phrase
from umplugin.features.attention.own_time import OwnTime, starts_are_spread
from umplugin.features.attention.pace import Pace

NEARLY_EVERYONE = 0.75
# The LMS knows best who has finished, if it marks this share of as many as the log suggests.
MARKS_ARE_KEPT = 0.8

Signs = Iterator[tuple[np.intp, Phrase]]


class Record:
    """The students' visits, summed up. Arrays are by student unless they say otherwise."""

    def __init__(self, inputs: Inputs) -> None:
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
        people = self.course.people[self.course.is_student]
        self.enrolled = people["enrolled"].to_numpy()
        self.reachable = ~people["suspended"].to_numpy()
        self.class_size = max(1, int(self.reachable.sum()))
        self.unlogged = people["unlogged"].to_numpy()
        self.last_known = np.maximum(self.last_seen, self._last_outside_the_log(people["last_access"]))

        began = np.zeros(self.count, np.int64)
        began[events.student[::-1]] = events.time[::-1]
        began = np.where((self.unlogged | ~self.came) & (self.enrolled > 0), self.enrolled, began)
        self._began = began
        spread = starts_are_spread(np.maximum(began, self.course.start)[self.came])
        self.own_time = OwnTime(began, self.last_seen, self.openings, events.time.max()) if spread else None
        self.finished = self.marked_finished = people["finished"].to_numpy() > 0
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

    def engagement(self) -> Floats:
        """Sessions times promptness: an activity opened counts 1 for the first to open it, and less
        with each classmate who came before. Where starts are spread, sessions against the typical."""
        if self.own_time:
            return (self.sessions / np.maximum(self.typical_sessions, 1)).round(6)
        before = self.openings.groupby("item")["time"].rank(method="min").to_numpy() - 1
        promptness = np.bincount(self.openings["student"], 1 - before / self.came.sum(), self.count)
        return (self.sessions * (1 + promptness.astype(float))).round(6)

    def can_open(self, item: int) -> Mask:
        return ~self.course.barred[:, item] & (self.course.items["open_to"].iat[item] != "none")

    def usual_gaps(self) -> Floats:
        """Median days between a student's visits; NaN where they came on fewer than three days."""
        same = np.diff(self._visitor) == 0
        gaps = pd.Series(np.diff(self._visit_day)[same]).groupby(self._visitor[1:][same])
        return gaps.median()[gaps.size() > 1].reindex(range(self.count)).to_numpy(dtype=float)


def gone_quiet(record: Record, usual: Floats) -> Mask:
    """Against their own habit, or the class's if they came too seldom to have one."""
    settings, known = record.settings, usual[~np.isnan(usual)]
    habit = np.nan_to_num(usual, nan=np.median(known) if len(known) else 1)
    away = record.pace.since(record.day(record.last_known))
    return (record.came | record.unlogged) & (
        away >= np.maximum(settings.quiet_days, settings.quiet_ratio * habit)
    )


def seldom_comes(record: Record) -> Signs:
    typical = record.typical_sessions
    few = (record.sessions < record.settings.seldom_share * typical) & record.came
    for student in np.flatnonzero(few):
        events = record.sessions[student]
        sign = counted(
            "only %(num)s visit, where %(typical)s is typical",
            "only %(num)s visits, where %(typical)s is typical",
            events,
            typical=int(typical[student]),
        )
        sign["narrow"] = counted("only %(num)s visit so far", "only %(num)s visits so far", events)
        yield student, sign


def behind(record: Record) -> Signs:
    """Material is expected of a student if most of the class opened it, and they can."""
    student, item = record.openings["student"].to_numpy(), record.openings["item"].to_numpy()
    items, share = len(record.course.items), record.settings.class_share
    if record.own_time:
        common = record.own_time.expected(items, share)
    else:
        common = np.tile(np.bincount(item, minlength=items) >= share * record.class_size, (record.count, 1))
    for column in np.flatnonzero(common.any(axis=0)).tolist():
        common[:, column] &= record.can_open(column)
    expected, opened = common.sum(axis=1), np.bincount(student[common[student, item]], minlength=record.count)
    late = (expected >= record.settings.min_material) & (opened < record.settings.behind_share * expected)
    for row in np.flatnonzero(late & record.came):
        yield (
            row,
            phrase(
                "opened %(opened)s of the %(expected)s activities that most of the class opened",
                opened=int(opened[row]),
                expected=int(expected[row]),
            ),
        )


def isolated(record: Record, forum: Forum) -> Signs:
    """Silent where most post, or without an exchange with a peer where most have one."""
    is_staff = (record.course.people["role"] == "staff").to_numpy()
    exchange = forum.by_peer & forum.answers_another & ~is_staff[forum.answered]
    students = np.flatnonzero(record.course.is_student)
    posted = np.isin(students, forum.author)
    in_touch = np.isin(students, [forum.author[exchange], forum.answered[exchange]])
    # Where starts are spread, there is no class to be left out of.
    most = np.inf if record.own_time else record.settings.forum_share * record.class_size
    if posted.sum() >= most:
        for student in np.flatnonzero(record.came & ~posted):
            yield student, phrase("has not posted in the forums, though most of the class has")
    if in_touch.sum() >= most:
        for student in np.flatnonzero(record.came & posted & ~in_touch):
            yield student, phrase("has posted, but has had no exchange with a classmate")
