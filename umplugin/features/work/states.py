"""Of whom each task is asked, by when, and how each student stands in it."""

from dataclasses import dataclass
from math import inf

import numpy as np

from umplugin.analysis.events import starts_are_spread
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.days import DAY
from umplugin.features.work import DONE, DUE, EXCUSE, EXCUSED, EXPECTED, LATE, MISSING, UNASKED
from umplugin.features.work.boxes import Boxes
from umplugin.features.work.parallel import tasks_of

# Work is expected of all if this share did it: by its deadline, and where it has none.
EXPECTED_SHARE, EXPECTED_SHARE_UNDATED = 1 / 3, 0.5
# Among fewer students, a deadline is taken at its word.
FEWEST_TO_JUDGE = 4
# The class has stopped handing in once this share of the hand-ins is older than QUIET, and than half
# the time that they took.
BULK, QUIET = 0.9, 2 * DAY


@dataclass(frozen=True)
class Task:
    """Arrays are by student. `box` is a position in `boxes`, and a state one letter."""

    boxes: list[int]
    box: Ints
    state: np.ndarray
    due: Ints
    handed_in: Ints
    mark: Floats
    usual_due: int
    # Its place in time, which rests on no mark unless it has nothing else.
    time: float
    # Whether the time due is only when the class stopped.
    estimated: bool
    optional: bool
    # When a state may next change with the clock alone.
    changes: float

    def has(self, *states: str) -> Mask:
        return np.isin(self.state, states)


class Work:
    """The tasks in order of time. `by_hand_ins` has the same, as they stand for someone who sees no mark."""

    def __init__(self, inputs: Inputs) -> None:
        course, events = inputs.course, inputs.all_events
        self.boxes = boxes = inputs.once(Boxes)
        self._now, people = course.as_of, course.people[course.is_student]
        self._enrolled = people["enrolled"].to_numpy()
        first_visit = np.zeros(boxes.shape[0], np.int64)
        first_visit[events.student[::-1]] = events.time[::-1]
        took_part = (first_visit > 0) | boxes.handed_in.any(axis=1) | (not course.has_log)
        self._counted = took_part & ~people["suspended"].to_numpy()
        self._together = not starts_are_spread(np.maximum(first_visit[first_visit > 0], course.start))
        self._expected = {entry.key: entry.value for entry in inputs.typed(EXPECTED)}
        self._excused = boxes.excused.copy()
        for entry in inputs.typed(EXCUSED):
            if entry.user in course.students and entry.key in boxes.items:
                self._excused[course.students.get_loc(entry.user), boxes.items.index(entry.key)] = True
        pairs = [(self._task(own, True), self._task(own, False)) for own in inputs.once(tasks_of)]
        pairs.sort(key=lambda pair: pair[0].time)
        self.changes = min((task.changes for pair in pairs for task in pair), default=inf)
        pairs = [pair for pair in pairs if any((task.state != UNASKED).any() for task in pair)]
        self.tasks, self.by_hand_ins = ([pair[side] for pair in pairs] for side in (0, 1))

    def _task(self, own: list[int], with_marks: bool) -> Task:
        boxes, students = self.boxes, np.arange(self.boxes.shape[0])
        times, deadlines, asked = boxes.handed_in[:, own], boxes.deadline[:, own], boxes.asked[:, own]
        # The first box that they used, or else the one that leaves them longest.
        box = np.where(times > 0, times, (1 << 50) - asked * (deadlines + 1)).argmin(axis=1)
        handed_in, due = times[students, box], deadlines[students, box]
        mark = np.fmax.reduce(boxes.mark[:, own], axis=1) if with_marks else np.full(len(box), np.nan)
        only_marked = not handed_in.any() and not np.isnan(mark).all()
        # Work on paper gets a mark and no hand-in. So does work that never came: a zero.
        done = (handed_in > 0) | (~np.isnan(mark) if only_marked else mark > 0)
        arrivals = boxes.marked[:, own].max(axis=1)[done] if only_marked else handed_in[handed_in > 0]
        usual = int(np.median(stated) if len(stated := due[asked.any(axis=1) & (due > 0)]) else 0)
        usual = int(boxes.usual_deadline[own].max()) or usual
        time = usual or float(np.median(arrivals) if len(arrivals) else inf)
        last, stopped = self._stopped(arrivals) if only_marked or not usual else (0, 0.0)
        estimated = not usual and stopped < self._now
        due = np.where(due > 0, due, last) if estimated else due
        overdue = (due > 0) & (due < self._now) & (stopped < self._now)
        excused = self._excused[:, own].any(axis=1) & (time < inf)
        asked = asked.any(axis=1) & ~((due > 0) & (due <= self._enrolled)) & ~excused
        optional = self._is_optional(own, asked, done, overdue, dated=bool(usual))
        asked &= not optional
        late = (handed_in > due) & (due > 0) & (not estimated)
        state = np.select(
            [excused, late, done, asked & overdue, asked], [EXCUSE, LATE, DONE, MISSING, DUE], UNASKED
        )
        changes = (
            min(due[due >= self._now].min(initial=1 << 62), stopped if stopped >= self._now else inf) + 1
        )
        usual_due = usual or last * (estimated and not optional)
        due = due * (not (estimated and optional))
        return Task(own, box, state, due, handed_in, mark, usual_due, time, estimated, optional, changes)

    def _stopped(self, arrivals: Ints) -> tuple[int, float]:
        """The last of the class's arrivals, and from when they count as over."""
        if not (len(arrivals) and self._together):
            return 0, inf
        early, bulk = np.quantile(arrivals, [1 - BULK, BULK], method="lower")
        # All at one moment is a gradebook as it stood then.
        at_once = len(arrivals) > 1 and early == arrivals.max()
        stopped = bulk - 1 if at_once else bulk + max(QUIET, (bulk - early) // 2)
        return int(bulk - 1 if at_once else arrivals[arrivals <= stopped].max()), float(stopped)

    def _is_optional(self, own: list[int], asked: Mask, done: Mask, overdue: Mask, dated: bool) -> bool:
        if chosen := [
            self._expected[item] for box in own if (item := self.boxes.items[box]) in self._expected
        ]:
            return not any(chosen)
        judged = (asked | done) & self._counted
        if not asked.any():
            return True
        if not dated:
            return bool(done[judged].sum() < max(1, EXPECTED_SHARE_UNDATED * judged.sum()))
        if judged.sum() < FEWEST_TO_JUDGE or 2 * overdue[judged].sum() < judged.sum():
            return False
        return bool(done[judged & overdue].mean() < EXPECTED_SHARE)
