"""The tasks, and one short row for each student that holds their state in all of them."""

from math import inf
from typing import Any

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results
from umplugin.features.work import (
    DONE,
    DUE,
    LATE,
    MISSING,
    NO_WORK,
    TASK_LIST,
    UNASKED,
    WORK_DETAILS,
    WORK_STATES,
)
from umplugin.features.work.boxes import Boxes
from umplugin.features.work.states import Task, Work


def analyse(inputs: Inputs) -> Results:
    work, users = inputs.once(Work), inputs.course.students
    boxes, tasks = work.boxes, work.tasks
    if not tasks:
        raise Unavailable(NO_WORK)
    students = np.arange(len(users))
    # The box with the best mark, and the one that the student uses.
    best = [
        np.take(task.boxes, np.nan_to_num(boxes.mark[:, task.boxes], nan=-inf).argmax(axis=1))
        for task in tasks
    ]
    used = [np.take(task.boxes, task.box) for task in tasks]
    # What is asked by a mark alone is not a student's to know, so their times are those without marks.
    timed = [
        plain if plain.shunned or (plain.state != UNASKED).any() else task
        for task, plain in zip(tasks, work.by_hand_ins, strict=True)
    ]
    delays = np.column_stack([(task.handed_in - task.due) * task.has(LATE) for task in tasks])
    own = [
        _as_the_student_knows(
            task if boxes.by_marks[task.boxes].any() else plain,
            task.mark > 0,
            boxes.hidden[students, box],
            inputs.settings.pages.min_class,
        )
        for task, plain, box in zip(tasks, work.by_hand_ins, best, strict=True)
    ]
    states = {
        "user": users,
        "states": _texts([task.state for task in work.by_hand_ins]),
        "marked_states": _texts([task.state for task in tasks]),
        "own_states": _texts(own),
        "marks": _lists([task.mark for task in tasks]),
        "delays": [row[row > 0].tolist() for row in delays],
    }
    details = {
        "user": users,
        "box": _lists([task.box for task in tasks]),
        "due": _lists([task.due for task in timed]),
        "handed_in": _lists([task.handed_in for task in tasks]),
        "shut": _lists([boxes.shut[students, box].astype(int) for box in used]),
        "points": _lists([boxes.points[students, box] for box in best]),
        "marked": _lists([boxes.marked[students, box] for box in best]),
    }
    return {
        TASK_LIST: pd.DataFrame(
            [_described(*pair, boxes) for pair in zip(timed, tasks, strict=True)], columns=TASK_LIST.columns
        ),
        WORK_STATES: pd.DataFrame(states),
        WORK_DETAILS: pd.DataFrame(details),
    }


def unchanged_until(inputs: Inputs) -> float:
    try:
        return inputs.once(Work).changes
    except Unavailable:
        return inf


def name_of(task: Task, boxes: Boxes) -> str:
    """Of several boxes, the shortest name is likely to lack a group's."""
    names = [boxes.names[box] for box in task.boxes]
    return names[0] if len(names) == 1 else min((name.rstrip(" .…") or name for name in names), key=len)


def _described(task: Task, with_marks: Task, boxes: Boxes) -> tuple[Any, ...]:
    items, names, urls = (
        [values[box] for box in task.boxes] for values in (boxes.items, boxes.names, boxes.urls)
    )
    marked, in_percent = boxes.gets_marks[task.boxes].any(), boxes.in_percent[task.boxes].all()
    return (
        items[0],
        name_of(task, boxes),
        items,
        names,
        urls,
        task.usual_due,
        task.estimated,
        task.optional,
        task.shunned,
        not with_marks.optional,
        marked,
        in_percent,
    )


def _as_the_student_knows(task: Task, marked: np.ndarray, hidden: np.ndarray, min_class: int) -> np.ndarray:
    state = np.where(task.has(MISSING, DUE) & marked & ~hidden, DONE, task.state)
    # That the class has handed in is a figure of the class.
    if (task.estimated or not task.usual_due) and (task.handed_in > 0).sum() < min_class:
        return np.where(task.has(MISSING, DUE), UNASKED, state)
    return state


def _texts(columns: list[np.ndarray]) -> list[str]:
    return list(map("".join, _lists(columns)))


def _lists(columns: list[np.ndarray]) -> list[list[Any]]:
    return np.column_stack(columns).tolist()
