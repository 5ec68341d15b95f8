"""What a student's hand-ins and marks show of trouble."""

import numpy as np

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.phrases import Phrase, counted, phrase
from umplugin.features.attention.record import percentile
from umplugin.features.attention.visit_signs import Signs
from umplugin.features.work import DONE, LATE, MISSING
from umplugin.features.work.boxes import Boxes
from umplugin.features.work.states import Task
from umplugin.features.work.tables import name_of

# What a late task counts for, where a missing one counts 1.
LATE_WEIGHT = 1 / 3
# A reason: this share of all due work is missing; or the latest task is, and so is the one before, or this
# share of the class has handed it in.
MISSING_SHARE, NEARLY_ALL = 0.5, 0.8
# Marks are low under this share of the class's median ones; and under the second, if they are under PASS too.
FAR_BELOW, BELOW, PASS = 0.6, 0.85, 50
# A task whose median percentage is lower, such as a test before any teaching, tells little of one student,
# unless they have several such marks and no other.
TELLING_MEDIAN = 40
# Marks are falling if each of the last two is so many points in 100 below the earlier ones, against the
# class.
FALL = 20


class Coursework:
    """Arrays are by student and task."""

    def __init__(self, tasks: list[Task], boxes: Boxes, students: int, now: int) -> None:
        def stacked(columns: list[np.ndarray], kind: type) -> np.ndarray:
            return np.array(columns, kind).reshape(len(columns), students).T

        self._names = [name_of(task, boxes) for task in tasks]
        self.due: Ints = stacked([task.due for task in tasks], np.int64)
        self.missing: Mask = stacked([task.has(MISSING) for task in tasks], bool)
        self._late: Mask = stacked([task.has(LATE) & (not task.optional) for task in tasks], bool)
        done = stacked([task.has(DONE, LATE) for task in tasks], bool)
        expected = np.array([not task.optional for task in tasks], bool)
        self._owed: Mask = self.missing | done & expected & (self.due > 0) & (self.due < now)
        self._marks: Floats = np.where(done, stacked([task.mark for task in tasks], float), np.nan)
        self._in_percent = np.array([boxes.in_percent[task.boxes].all() for task in tasks], bool)

    def shortfall(self) -> Floats:
        """The share of due work that is missing, with late work counting for a part."""
        return (self.missing + LATE_WEIGHT * self._late).sum(axis=1) / np.maximum(self._owed.sum(axis=1), 1)

    def up_to_date(self) -> Mask:
        """Who has handed in the latest task that was due."""
        due = np.where(self._owed, self.due, 0)
        return self._owed.any(axis=1) & ~(self.missing & (due == due.max(axis=1, initial=0)[:, None])).any(
            axis=1
        )

    def mark_percentiles(self) -> Floats:
        """The mean over a student's marks; a half where there are none."""
        count = (~np.isnan(self._marks)).sum(axis=1)
        total = sum(
            (np.nan_to_num(percentile(marks)) for marks in self._marks.T if not np.isnan(marks).all()), 0.0
        )
        return np.where(count > 0, total / np.maximum(count, 1), 0.5)

    def missing_work(self, recent: Mask) -> tuple[Signs, Signs]:
        """Reasons, and lesser signs. `recent` says which deadlines are."""
        handed_in = 1 - self.missing.sum(axis=0) / np.maximum(self._owed.sum(axis=0), 1)
        found: tuple[list[tuple[np.intp, Phrase]], ...] = [], []
        for student in np.flatnonzero(self.missing.any(axis=1)):
            owed = np.flatnonzero(self._owed[student])
            owed = owed[np.argsort(self.due[student, owed], kind="stable")]
            missed = self.missing[student, owed]
            count, in_a_row = int(missed.sum()), int(np.cumprod(missed[::-1]).sum())
            lately = (
                in_a_row and recent[student, owed[-1]] and (in_a_row > 1 or handed_in[owed[-1]] >= NEARLY_ALL)
            )
            much = count >= MISSING_SHARE * len(owed) and (
                count > 1 or (in_a_row and recent[student, owed[-1]])
            )
            if count == 1:
                sign = phrase("has not handed in “%(name)s”", name=self._names[owed[missed][0]])
            elif count == len(owed):
                sign = phrase("handed in none of the %(count)s tasks due", count=count)
            elif lately and in_a_row > 1 and not much:
                sign = phrase("has not handed in the last %(count)s tasks", count=in_a_row)
            else:
                sign = phrase(
                    "handed in %(done)s of the %(count)s tasks due", done=len(owed) - count, count=len(owed)
                )
            found[not (lately or much)].append((student, sign))
        return iter(found[0]), iter(found[1])

    def poor_marks(self) -> tuple[Signs, Signs]:
        """Reasons, and lesser signs."""
        marked = np.flatnonzero(~np.isnan(self._marks).all(axis=0))
        marks, in_percent = self._marks[:, marked], self._in_percent[marked]
        names = [self._names[task] for task in marked]
        # Points without a maximum are taken against the best.
        marks = np.where(in_percent, marks, 100 * marks / np.nanmax(marks, axis=0, initial=1e-9))
        typical = np.array([np.median(column[~np.isnan(column)]) for column in marks.T])
        given = ~np.isnan(marks)
        known = given & (typical >= TELLING_MEDIAN)
        known |= given & (~known.any(axis=1) & (given.sum(axis=1) > 1))[:, None]
        found: tuple[list[tuple[np.intp, Phrase]], ...] = [], []
        for student in np.flatnonzero((known & ((marks < BELOW * typical) | (marks < PASS))).any(axis=1)):
            tasks = np.flatnonzero(known[student])
            own, usual = marks[student, tasks], typical[tasks]
            mean, lead = own.mean(), own - usual
            scale = bool(in_percent[tasks].all())
            if mean < FAR_BELOW * usual.mean() or (scale and mean < min(PASS, BELOW * usual.mean())):
                found[0].append((student, _low(mean, usual.mean(), len(own), scale)))
            elif len(own) > 3 and lead[-2:].max() <= min(lead[:-2].mean() - FALL, -FALL / 2):
                found[0].append((student, _falling(own[:-2].mean(), own[-2:].mean(), scale)))
            elif own.min() < PASS:
                found[1].append(
                    (student, phrase("a low mark in “%(name)s”", name=names[tasks[own.argmin()]]))
                )
        return iter(found[0]), iter(found[1])


def _low(mean: float, typical: float, count: int, in_percent: bool) -> Phrase:
    if not in_percent:
        sign = phrase("marks far below those of most of the class")
        sign["narrow"] = phrase("low marks")
        return sign
    own = counted("a mark of %(mark)s%%", "marks average %(mark)s%%", count, mark=round(mean))
    sign = phrase("%(marks)s, where %(typical)s%% is typical", marks=own, typical=round(typical))
    sign["narrow"] = own
    return sign


def _falling(before: float, now: float, in_percent: bool) -> Phrase:
    if not (in_percent and now < before):
        return phrase("the last two marks are much weaker than the earlier ones")
    return phrase("marks fell from %(before)s%% to %(now)s%%", before=round(before), now=round(now))
