"""Who may need the teacher now: one untrained sum orders the students, and reasons flag some of them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from math import inf

import numpy as np
import pandas as pd

from umplugin.analysis.forum import forum_of
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Mask
from umplugin.core.course import DATED, cells
from umplugin.core.days import DAY, WEEK, date_of, midnight
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.core.table import Results
from umplugin.features.attention import ATTENTION, CLASS_PACE, WITHOUT_MARKS, visit_signs
from umplugin.features.attention.record import Record
from umplugin.features.attention.work_signs import Coursework
from umplugin.features.habits import BEHAVIOURS, HABIT_BASIS
from umplugin.features.work import MISSING, tables
from umplugin.features.work.states import Work

# Of missing work, where marks and activity each weigh 1.
MISSING_WEIGHT = 1.5
# Below this, a student's activity is a lesser sign.
LOW_ACTIVITY = 0.15
# In working days.
LONG_ABSENCE = 21

# By whether a student was flagged a week ago, and is now.
CHANGES = {(False, False): "", (False, True): "new", (True, True): "still", (True, False): "recovered"}

Said = list[list[Phrase]]


class Ranking:
    """Arrays and lists are by student."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._course = inputs, inputs.course
        self._count = len(self._course.students)
        self._people = self._course.student_rows
        try:
            self._work: Work | None = inputs.once(Work)
        except Unavailable:
            self._work = None
        tasks = self._work.by_hand_ins if self._work else []
        self.record = None
        if len(inputs.all_events.time):
            shared = any(task.has(MISSING).any() and not task.estimated for task in tasks)
            self.record = Record(inputs, shared_deadlines=shared)
        elif self._course.has_log or not tasks:
            _ = inputs.events  # Says why.

    @cached_property
    def tables(self) -> dict[bool, pd.DataFrame]:
        """With marks, and without."""
        marked = self.table(with_marks=True)
        return {True: marked, False: self.table(with_marks=False) if len(self._course.marks) else marked}

    def table(self, with_marks: bool) -> pd.DataFrame:
        """Without marks, nothing in it depends on any."""
        finished = self.record.finished if self.record else self._people["finished"].to_numpy() > 0
        score, up_to_date, work, marks = self._coursework(with_marks)
        never, quiet, others, silence, lesser = self._from_visits
        score = np.where(finished, -inf, score - (self.record.activity if self.record else 0)).round(9)
        # Whoever hands in their work may do it elsewhere, so only a long absence speaks against them.
        excusable = up_to_date & ~(
            self.record.quiet & (self.record.days_away >= LONG_ABSENCE) if self.record else np.False_
        )
        rows: list[tuple[int, object, bool, object]] = []
        order: tuple[Said, ...]
        for student in np.argsort(-score, kind="stable").tolist():
            if finished[student]:
                rows.append((student, "", False, [phrase("has finished the course")]))
                continue
            order = (work[0], marks[0]) if excusable[student] else (never, work[0], quiet, marks[0], others)
            reasons = [sign for kind in order for sign in kind[student]]
            order = (quiet, work[1], marks[1], others) if excusable[student] else (work[1], marks[1])
            remarks = [sign for kind in order for sign in kind[student]]
            if reasons:
                # Many who do well never post, so silence only adds to another reason.
                reasons += silence[student]
            else:
                remarks += lesser[student]
            rows.append((student, reasons or "", bool(reasons), remarks or ""))
        people = list(cells(self._people, "user", "name", "suspended"))
        listed = [(*people[student][:2], *rest) for student, *rest in rows if not people[student][2]]
        return pd.DataFrame(
            [(*row, rank) for rank, row in enumerate(listed, 1)],
            columns=["user", "name", "reasons", "flagged", "remarks", "rank"],
        ).astype({"flagged": bool})

    def _coursework(self, with_marks: bool) -> tuple[Floats, Mask, list[Said], list[Said]]:
        """Its part of the score, who is up to date, and the reasons and lesser signs of missing work and of
        marks.
        """
        if not self._work:
            return np.zeros(self._count), np.zeros(self._count, bool), [self._said()] * 2, [self._said()] * 2
        tasks = self._work.tasks if with_marks else self._work.by_hand_ins
        work = Coursework(tasks, self._work.boxes, self._count, self._course.as_of)
        missing, marks = work.missing_work(self._recent(work)), work.poor_marks()
        score = MISSING_WEIGHT * work.shortfall() - work.mark_percentiles()
        return score, work.up_to_date(), list(map(self._said, missing)), list(map(self._said, marks))

    def _recent(self, work: Coursework) -> Mask:
        """In the class's working days, which pass only while it comes."""
        if self.record:
            days = self.record.pace.since(self.record.day(work.due.ravel())).reshape(work.due.shape)
        else:
            days = (work.due[work.missing].max(initial=0) - work.due) / DAY
        return days <= self._inputs.settings.attention.deadline_days

    @cached_property
    def _from_visits(self) -> list[Said]:
        if not (record := self.record):
            return [self._said()] * 5
        forum = forum_of(self._inputs, every_forum=True) if self._course.has_posts else None
        little = phrase("among the least active in the class")
        little["narrow"] = phrase("little activity so far")
        least_active = np.flatnonzero(record.came & (record.activity < LOW_ACTIVITY))
        return [
            self._said(visit_signs.never_came(record)),
            self._said(visit_signs.gone_quiet(record)),
            self._said([*visit_signs.seldom_comes(record), *visit_signs.behind(record)]),
            self._said(visit_signs.isolated(record, forum) if forum else ()),
            self._said([*visit_signs.away(record), *((student, little) for student in least_active)]),
        ]

    def _said(self, signs: Iterable[tuple[np.intp, Phrase]] = ()) -> Said:
        said: Said = [[] for _ in range(self._count)]
        for student, sign in signs:
            said[student].append(sign)
        return said


def _week_ago(inputs: Inputs) -> Inputs:
    return inputs.at(inputs.course.as_of - WEEK)


def flagged_in(inputs: Inputs) -> dict[bool, set[str]]:
    """Who is flagged, with marks and without."""
    try:
        ranking = inputs.once(Ranking)
    except Unavailable:
        return {True: set(), False: set()}
    return {with_marks: set(table["user"][table["flagged"]]) for with_marks, table in ranking.tables.items()}


def analyse(inputs: Inputs) -> Results:
    ranking, before = inputs.once(Ranking), flagged_in(inputs.once(_week_ago))
    marked, plain = (
        _with_change(ranking.tables[with_marks], before[with_marks]) for with_marks in (True, False)
    )
    # A lower cluster comes from grades, so it stands apart from the reasons and moves nobody.
    lower, linked = set(_in_lower_cluster(inputs)), phrase("habits linked to lower results")
    pace = [(record.pace.busy[-1], record.first_day)] if (record := ranking.record) else []
    return {
        ATTENTION: marked.assign(
            habit_reason=[linked if user in lower else "" for user in marked["user"].tolist()]
        ),
        WITHOUT_MARKS: plain.assign(habit_reason=None),
        CLASS_PACE: pd.DataFrame(pace, columns=CLASS_PACE.columns),
    }


def _with_change(table: pd.DataFrame, before: set[str]) -> pd.DataFrame:
    return table.assign(
        change=[CHANGES[user in before, flagged] for user, flagged in cells(table, "user", "flagged")]
    )


def _in_lower_cluster(inputs: Inputs) -> list[str]:
    """Not on the strength of undated grades, which may have been given after the as-of time."""
    basis, behaviours = inputs.table(HABIT_BASIS), inputs.table(BEHAVIOURS)
    if basis is None or behaviours is None or not (basis["dated"] & basis["stable"]).all():
        return []
    return behaviours["user"][behaviours["standing"] == "lower"].tolist()


def unchanged_until(inputs: Inputs) -> float:
    """The list stays as it is before this time, and so does that of a week ago."""
    course, then = inputs.course, inputs.once(_week_ago)
    times = [getattr(course, name)["time"].to_numpy() for name in DATED]
    times += [course.people[name].to_numpy() for name in ("enrolled", "left", "finished")]
    passing = [
        float(own[own > then.course.as_of].min()) for own in times if own.max(initial=0) > then.course.as_of
    ]
    changes = [tables.unchanged_until(inputs), WEEK + min([tables.unchanged_until(then), *passing])]
    with suppress(Unavailable):
        # An absence is counted in days.
        if (record := inputs.once(Ranking).record) and record.quiet.any() and record.working_today:
            changes.append(midnight(date_of(record.working_today + 1), course.timezone))
    return min(changes)
