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
from umplugin.features.work.parallel import LATE_WORDS, tasks_of, words_of

# Work is expected of all if this share did it: by its deadline, and where it has none.
EXPECTED_SHARE, EXPECTED_SHARE_UNDATED = 1 / 3, 0.5
# Unmarked work on paper is missing only once this share has a mark, and a hidden task is owed if so many
# did it.
NEARLY_ALL = 0.75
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
    # Whether it is optional only because few met its deadline.
    shunned: bool
    # When a state may next change with the clock alone.
    changes: float

    def has(self, *states: str) -> Mask:
        return np.logical_or.reduce([self.state == state for state in states])


class Work:
    """The tasks in order of time. `by_hand_ins` has the same, as they stand for someone who sees no mark."""

    def __init__(self, inputs: Inputs) -> None:
        course, events = inputs.course, inputs.all_events
        self.boxes = boxes = inputs.once(Boxes)
        self._now, people = course.as_of, course.student_rows
        self._enrolled = people["enrolled"].to_numpy()
        first_visit = events.first_times(boxes.shape[0])
        took_part = (first_visit > 0) | boxes.handed_in.any(axis=1) | (not course.has_log)
        self._counted = took_part & ~people["suspended"].to_numpy()
        self._together = not starts_are_spread(np.maximum(first_visit[first_visit > 0], course.start))
        first_groups = course.members.drop_duplicates("user").set_index("user")["group"]
        self._group = first_groups.reindex(course.students).factorize()[0]
        self._expected = {entry.key: entry.value for entry in inputs.typed(EXPECTED)}
        self._excused = boxes.excused.copy()
        for entry in inputs.typed(EXCUSED):
            if entry.user in course.students and entry.key in boxes.items:
                self._excused[course.students.get_loc(entry.user), boxes.items.index(entry.key)] = True
        pairs = [(self._task(own, True), self._task(own, False)) for own in inputs.once(tasks_of)]
        pairs.sort(key=lambda pair: pair[0].time)
        self.changes = min((task.changes for pair in pairs for task in pair), default=inf)
        pairs = [
            pair for pair in pairs if any(task.shunned or (task.state != UNASKED).any() for task in pair)
        ]
        self.tasks, self.by_hand_ins = ([pair[side] for pair in pairs] for side in (0, 1))

    def _task(self, own: list[int], with_marks: bool) -> Task:
        boxes, students = self.boxes, np.arange(self.boxes.shape[0])
        times, deadlines, asked = boxes.handed_in[:, own], boxes.deadline[:, own], boxes.asked[:, own]
        if boxes.by_marks[own].any() and not with_marks:
            # Of whom it is asked tells their marks.
            times, asked = np.zeros_like(times), np.zeros_like(asked)
        in_time = np.array([LATE_WORDS.isdisjoint(words_of(boxes.names[box])) for box in own])
        if not (in_time & (boxes.usual_deadline[own] > 0)).any():
            in_time[:] = True
        box, due = self._own_boxes(times, deadlines, asked, in_time)
        handed_in = times[students, box]
        mark = np.fmax.reduce(boxes.mark[:, own], axis=1) if with_marks else np.full(len(box), np.nan)
        only_marked = not handed_in.any() and not np.isnan(mark).all()
        # Work on paper gets a mark and no hand-in. So does work that never came: a zero.
        # A quiz gives no mark without an attempt.
        done = (handed_in > 0) | (
            ~np.isnan(mark) if only_marked or boxes.kinds[own[0]] == "quiz" else mark > 0
        )
        arrivals = boxes.marked[:, own].max(axis=1)[done] if only_marked else handed_in[handed_in > 0]
        usual = int(np.median(stated) if len(stated := due[asked.any(axis=1) & (due > 0)]) else 0)
        shared = int(boxes.usual_deadline[own][in_time].max())
        asked = self._asked(own, asked.any(axis=1), done, due, shared)
        usual = shared or usual
        time = usual or float(np.median(arrivals) if len(arrivals) else inf)
        last, stopped = self._stopped(arrivals) if only_marked or not usual else (0, 0.0)
        estimated = not usual and stopped < self._now
        due = np.where(due > 0, due, last) if estimated else due
        overdue = (due > 0) & (due < self._now) & (stopped < self._now)
        excused = self._excused[:, own].any(axis=1) & (time < inf)
        asked &= ~((due > 0) & (due <= self._enrolled)) & ~excused
        chosen = [self._expected[item] for box in own if (item := boxes.items[box]) in self._expected]
        # Marks that came one by one may be a pile that is half done.
        half_marked = only_marked and np.ptp(arrivals) > 0 and not self._nearly_all(done, asked | done)
        optional = (
            not any(chosen) if chosen else half_marked or self._few_do(asked, done, overdue, bool(usual))
        )
        shunned = bool(optional and usual and asked.any() and not (chosen or only_marked))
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
        return Task(
            own, box, state, due, handed_in, mark, usual_due, time, estimated, optional, shunned, changes
        )

    def _own_boxes(self, times: Ints, deadlines: Ints, asked: Mask, in_time: Mask) -> tuple[Ints, Ints]:
        """Each student's box and deadline.

        The box is the first that they used; else that of their group, or the one that leaves them longest.
        A box for late work does not move the deadline.
        """
        students, used = np.arange(len(times)), np.zeros((self._group.max(initial=0) + 2, len(in_time)), int)
        np.add.at(used, self._group, times > 0)
        used[-1] = 0
        likely = asked * in_time * ((used[self._group] << 33) + deadlines + 1)
        box = np.where(times > 0, times, (1 << 60) - likely).argmin(axis=1)
        return box, deadlines[students, np.where(in_time[box], box, likely.argmax(axis=1))]

    def _asked(self, own: list[int], can_open: Mask, done: Mask, due: Ints, shared: int) -> Mask:
        hidden_since = 0 < shared < self._now and self.boxes.hidden_from_all[own].all()
        if hidden_since and self._nearly_all(done, self._counted):
            return np.ones_like(can_open)
        others = can_open & (due == 0)
        if not shared and due.any() and done[others].sum() < EXPECTED_SHARE_UNDATED * others.sum():
            return can_open & ~others
        return can_open

    def _nearly_all(self, done: Mask, among: Mask) -> bool:
        return bool(done[among & self._counted].sum() >= max(1, NEARLY_ALL * (among & self._counted).sum()))

    def _stopped(self, arrivals: Ints) -> tuple[int, float]:
        """The last of the class's arrivals, and from when they count as over."""
        if not (len(arrivals) and self._together):
            return 0, inf
        early, bulk = np.quantile(arrivals, [1 - BULK, BULK], method="lower")
        # All at one moment is a gradebook as it stood then.
        at_once = len(arrivals) > 1 and early == arrivals.max()
        stopped = bulk - 1 if at_once else bulk + max(QUIET, (bulk - early) // 2)
        return int(bulk - 1 if at_once else arrivals[arrivals <= stopped].max()), float(stopped)

    def _few_do(self, asked: Mask, done: Mask, overdue: Mask, dated: bool) -> bool:
        judged = (asked | done) & self._counted
        if not asked.any():
            return True
        if not dated:
            return bool(done[judged].sum() < max(1, EXPECTED_SHARE_UNDATED * judged.sum()))
        if judged.sum() < FEWEST_TO_JUDGE or 2 * overdue[judged].sum() < judged.sum():
            return False
        return bool(done[judged & overdue].mean() < EXPECTED_SHARE)
