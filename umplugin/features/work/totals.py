"""Tasks summed over the students in view, and their work row by row."""

from collections.abc import Iterator
from itertools import zip_longest
from operator import itemgetter
from statistics import median, quantiles

from umplugin.core.days import DAY
from umplugin.core.roster import PEOPLE
from umplugin.core.table import Reader, Row
from umplugin.features.work import (
    DONE,
    DUE,
    EXCUSE,
    LATE,
    MISSING,
    STATES,
    TASK_LIST,
    UNASKED,
    WORK,
    WORK_DETAILS,
    WORK_STATES,
)

QUARTILES = ("lowest", "lower", "median", "upper", "highest")


def states_of(row: Row) -> str:
    """With what marks add to them, for a viewer who may see those."""
    return row["marked_states"] or row["states"]


def marks_of(row: Row) -> list[float | None]:
    return row["marks"] or [None] * len(row["states"])


def is_optional(task: Row) -> bool:
    """For a viewer who may see marks, they can show that the class did do it."""
    return task["optional"] and not task["expected_by_marks"]


def tasks(reader: Reader) -> list[Row]:
    rows, listed = reader.rows(WORK_STATES), reader.rows(TASK_LIST)
    states, marks = "".join(map(states_of, rows)), zip(*map(marks_of, rows), strict=True)
    delays: list[list[int]] = [[] for _ in listed]
    for row in rows:
        place = -1
        for delay in row["delays"]:
            delays[place := states_of(row).index(LATE, place + 1)].append(delay)
    found = []
    for place, (task, own_marks) in enumerate(zip(listed, marks, strict=False)):
        own = states[place :: len(listed)]
        if own.strip() or task["shunned"]:
            days_late = round(median(delays[place]) / DAY, 2) if delays[place] else None
            found.append(
                {name: task[name] for name in ("task", "name", "items", "due")}
                | _counts(own)
                | {"days_late": days_late}
                | _marking(own, own_marks, task["marked"])
            )
    return found


def _counts(states: str) -> Row:
    done, late, missing, due, excused = map(states.count, (DONE, LATE, MISSING, DUE, EXCUSE))
    return {
        "asked": done + late + missing + due,
        "done": done + late,
        "late": late,
        "missing": missing,
        "excused": excused,
    }


def _marking(states: str, marks: tuple[float | None, ...], gets_marks: bool | None) -> Row:
    """Of the work that is in: a zero for what never came is no part of the spread."""
    handed_in = (
        [mark for state, mark in zip(states, marks, strict=True) if state in (DONE, LATE)]
        if gets_marks
        else []
    )
    given = sorted(mark for mark in handed_in if mark is not None)
    middle = quantiles(given, method="inclusive") if len(given) > 1 else given * 3
    spread: list[float | None] = [round(mark, 2) for mark in (*given[:1], *middle, *given[-1:])]
    return {
        "to_mark": len(handed_in) - len(given) if gets_marks else None,
        **dict(zip_longest(QUARTILES, spread)),
    }


def work(reader: Reader) -> list[Row]:
    names, listed = {row["user"]: row["name"] for row in reader.rows(PEOPLE)}, reader.rows(TASK_LIST)
    shown = itemgetter("task", "state", "due", "handed_in", "mark", "points", "marked")
    return [
        dict(
            zip(
                WORK.columns,
                (row["user"], *shown(piece), names[row["user"]], piece["task_name"]),
                strict=True,
            )
        )
        for row, details in zip(reader.rows(WORK_STATES), reader.rows(WORK_DETAILS), strict=True)
        for piece in pieces(listed, row, details)
    ]


def pieces(listed: list[Row], row: Row, details: Row) -> Iterator[Row]:
    """One student's tasks, each with their own box."""
    nothing = [None] * len(listed)
    columns = (details[name] or nothing for name in ("box", "due", "handed_in", "shut", "points", "marked"))
    for task, plain_state, state, mark, box, due, handed_in, shut, points, marked in zip(
        listed, row["states"], states_of(row), marks_of(row), *columns, strict=True
    ):
        if state != UNASKED:
            yield {
                "task": task["task"],
                "task_name": task["name"],
                "box_name": task["names"][box],
                "url": task["urls"][box],
                "estimated": task["estimated"],
                "optional": is_optional(task),
                "in_percent": task["in_percent"],
                "state": STATES[state],
                "plain_state": STATES.get(plain_state),
                "due": due or None,
                "handed_in": handed_in or None,
                "shut": bool(shut),
                "mark": mark,
                "points": points,
                "marked": marked or None,
            }
