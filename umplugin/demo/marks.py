"""Turns the quiz and assignment clicks of a simulated course into attempts and grades."""

import numpy as np
import pandas as pd

from umplugin.demo import syllabus
from umplugin.demo.cohort import Cohort
from umplugin.demo.layout import Layout
from umplugin.demo.routines import EVENTS, FINISH_QUIZ, HAND_IN, START_QUIZ
from umplugin.demo.rows import Rows
from umplugin.demo.syllabus import ACTIVITIES

_MARKING_TIME = 4 * 86400


def add_marks(
    rows: Rows, clicks: pd.DataFrame, cohort: Cohort, layout: Layout, until: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Add attempts, submissions and grades, and return each grade's person, time and id."""
    event, activities, people, times = (
        clicks[name].to_numpy() for name in ("event", "activity", "person", "time")
    )
    finishes = np.flatnonzero(np.isin(event, [EVENTS.index(FINISH_QUIZ), EVENTS.index(HAND_IN)]))
    starts = np.flatnonzero(event == EVENTS.index(START_QUIZ))
    total, last_marked = np.zeros(cohort.students), np.zeros(cohort.students, int)
    given = []
    for position, activity in enumerate(ACTIVITIES):
        if not activity.points:
            continue
        done = finishes[activities[finishes] == position]
        person, time, instance = people[done], times[done], layout.instances[position]
        # Before any teaching, everyone knows little: this quiz serves as a pre-test.
        expected = cohort.ability[person] if activity.week else 0.2 + cohort.ability[person] / 4
        mark = np.round(activity.points * rng.normal(expected, 0.09).clip(0, 1), 1)
        work = {"userid": cohort.user[person], "timemodified": time}
        if activity.module == "quiz":
            began = times[starts[activities[starts] == position]]
            attempt = {"timestart": began, "timefinish": time, "sumgrades": mark}
            rows.add_many("quiz_attempts", len(done), quiz=instance, state="finished", **attempt, **work)
        else:
            submission = {"assignment": instance, "status": "submitted", "timecreated": time}
            rows.add_many("assign_submission", len(done), **submission, **work)
            time = np.full(len(done), syllabus.deadline(activity.week or 0) + _MARKING_TIME)
        item = rows.add(
            "grade_items",
            courseid=layout.course,
            itemname=activity.name,
            itemtype="mod",
            itemmodule=activity.module,
            iteminstance=instance,
            itemnumber=0,
            grademax=activity.points,
        )
        person, time, mark = (values[time < until] for values in (person, time, mark))
        ids = _add_grades(rows, item, activity.points, cohort.user[person], mark, time)
        given.append(np.column_stack([person, time, ids]))
        total[person] += mark
        last_marked[person] = np.maximum(last_marked[person], time)

    points = sum(activity.points for activity in ACTIVITIES)
    item = rows.add("grade_items", courseid=layout.course, itemtype="course", grademax=points)
    marked = np.flatnonzero(last_marked)
    _add_grades(rows, item, points, cohort.user[marked], total[marked], last_marked[marked])
    return pd.DataFrame(np.concatenate(given), columns=["person", "time", "object"])


def _add_grades(
    rows: Rows, item: int, points: int, user: np.ndarray, mark: np.ndarray, time: np.ndarray
) -> np.ndarray:
    return rows.add_many(
        "grade_grades",
        len(user),
        itemid=item,
        userid=user,
        rawgrademax=points,
        finalgrade=mark.round(1),
        timecreated=time,
        timemodified=time,
    )
