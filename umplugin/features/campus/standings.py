"""One short row for each student, which SQL can sum over thousands of courses."""

from math import inf

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.course import cells
from umplugin.core.days import WEEK, date_of, midnight
from umplugin.core.table import Results, Table
from umplugin.features.attention import ATTENTION, CLASS_PACE, WITHOUT_MARKS
from umplugin.features.campus import OVER_AFTER, STANDINGS
from umplugin.features.work import MISSING, WORK_STATES


def analyse(inputs: Inputs) -> Results:
    course, events = inputs.course, inputs.all_events
    people, users = course.student_rows, course.students.tolist()
    period = (course.as_of - events.time) // WEEK

    def came(ago: int) -> object:
        visits = np.bincount(events.student[period == ago], minlength=len(users))
        return visits.clip(max=1) if course.has_log else None

    def missing(column: str) -> list[int] | None:
        work = inputs.table(WORK_STATES)
        return None if work is None else [states.count(MISSING) for states in work[column].tolist()]

    def flagged(table: Table) -> list[int] | None:
        if (listed := inputs.table(table)) is None:
            return None
        flags = dict(cells(listed, "user", "flagged"))
        return [int(flags.get(user, 0)) for user in users]

    columns = (
        *(users, people["name"].tolist(), [name or None for name in people["full_name"].tolist()]),
        int(course.start <= course.as_of < _end(inputs)),
        *(came(0), came(1)),
        *(missing("states"), flagged(WITHOUT_MARKS), missing("marked_states"), flagged(ATTENTION)),
    )
    return {STANDINGS: pd.DataFrame(dict(zip(STANDINGS.columns, columns, strict=True)), dtype=object)}


def _end(inputs: Inputs) -> float:
    """By what the class does, since many courses have no end date, or last year's."""
    pace, course = inputs.table(CLASS_PACE), inputs.course
    if not course.has_log:
        return course.end or inf
    if pace is None or pace.empty:
        return float(inputs.all_events.time.max(initial=-OVER_AFTER) + OVER_AFTER)
    return midnight(date_of(int(pace["last_busy_day"].iloc[0])), course.timezone) + OVER_AFTER


def unchanged_until(inputs: Inputs) -> float:
    """Until a visit passes into the next 7 days, or out of them, or the course begins or is over."""
    now, time = inputs.course.as_of, inputs.all_events.time
    passing = (float(later.min()) + age for age in (WEEK, 2 * WEEK) if len(later := time[time > now - age]))
    return min(
        (change for change in (*passing, inputs.course.start, _end(inputs)) if change > now), default=inf
    )
