"""When each student came, opened material and handed in."""

from contextlib import suppress

import numpy as np

from umplugin.analysis.events import local_seconds, starts_are_spread
from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.days import DAY, WEEK, monday_of
from umplugin.core.phrases import Unavailable
from umplugin.features.habits import ASSESSED
from umplugin.features.work.boxes import Boxes
from umplugin.features.work.parallel import tasks_of
from umplugin.mining.habits.study import StudyRecord

# A log with more actions than this in its median visit is fine-grained, as a simulator's is.
FINE_GRAINED = 50
# A table whose items are of no known kind needs this many to be a course's material.
FEWEST_ITEMS = 5


def study_record(inputs: Inputs) -> StudyRecord | None:
    """None unless the log is an LMS's."""
    course, events = inputs.course, inputs.events
    visits = np.diff(np.flatnonzero(events.opens), append=len(events.time))
    if np.median(visits) > FINE_GRAINED or (
        (course.items["kind"] == "").all() and len(course.items) < FEWEST_ITEMS
    ):
        return None
    origin = events.first_times(len(course.students))
    spread = starts_are_spread(np.maximum(origin[origin > 0], course.start))
    origin *= spread
    time = events.time - origin[events.student]
    day = local_seconds(events.time, course.timezone) // DAY
    shape = len(origin), len(course.items)
    rows = np.flatnonzero(np.append(_material(inputs), False)[events.item])
    student, item = events.student[rows], events.item[rows]
    opened = _firsts(shape, student, item, time[rows])
    later = day[rows] > _firsts(shape, student, item, day[rows])[student, item]
    reopened = _firsts(shape, student[later], item[later], time[rows][later])
    opened[course.barred & np.isinf(opened)] = np.nan
    visited, week_ends = _weeks(inputs, time, time // WEEK if spread else monday_of(day), spread)
    return StudyRecord(visited, opened, reopened, _hand_ins(inputs) - origin[:, None], week_ends, origin)


def _firsts(shape: tuple[int, int], student: Ints, unit: Ints, time: Ints) -> Floats:
    firsts = np.full(shape, np.inf)
    np.minimum.at(firsts.reshape(-1), student * np.int64(shape[1]) + unit, time.astype(float))
    return firsts


def _material(inputs: Inputs) -> Mask:
    course, events = inputs.course, inputs.events
    kinds, assessed = course.items["kind"], np.zeros(len(course.items) + 1, bool)
    assessed[
        events.item[np.array([bool(ASSESSED.search(word)) for word in inputs.actions])[events.action]]
    ] = True
    is_task = course.items["item"].isin(
        [*course.deadlines["item"].unique(), *course.submissions["item"].unique()]
    )
    return (
        kinds.isin(inputs.settings.patterns.material_kinds) | (kinds == "") & ~is_task & ~assessed[:-1]
    ).to_numpy()


def _weeks(inputs: Inputs, time: Ints, week: Ints, spread: bool) -> tuple[Floats, Floats]:
    """Each first visit in a week, and when the week is over. Nobody misses one before their enrolment."""
    course, (weeks, number) = inputs.course, np.unique(week, return_inverse=True)
    visited = _firsts((len(course.students), len(weeks)), inputs.events.student, number, time)
    if spread:
        return visited, (weeks + 1.0) * WEEK
    ends = (weeks + 7) * DAY
    ends -= local_seconds(ends, course.timezone) - ends
    began = np.minimum(course.people["enrolled"].to_numpy()[course.is_student], visited.min(axis=1))
    visited[ends <= began[:, None]] = np.nan
    return visited, ends.astype(float)


def _hand_ins(inputs: Inputs) -> Floats:
    tasks: list[Floats] = []
    with suppress(Unavailable):
        boxes = inputs.once(Boxes)
        times = np.where(boxes.handed_in > 0, boxes.handed_in, np.inf)
        tasks = [times[:, own].min(axis=1) for own in inputs.once(tasks_of) if not boxes.by_marks[own].any()]
    return np.array(tasks).reshape(len(tasks), len(inputs.course.students)).T
