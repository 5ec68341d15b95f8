"""The Work page, and the next deadline in the teacher's block."""

from itertools import repeat
from statistics import median
from typing import Any

from umplugin.core.days import WEEK, day_of, weekday_of
from umplugin.core.phrases import N_, Phrase, counted, phrase
from umplugin.core.table import Row
from umplugin.features.work import (
    DONE,
    DUE,
    EXCUSE,
    LATE,
    MISSING,
    NO_WORK,
    TASK_LIST,
    TASKS,
    UNASKED,
    WORK_STATES,
)
from umplugin.features.work.totals import is_optional, marks_of, states_of
from umplugin.views.listing import listing
from umplugin.views.pages import TEACHER_BLOCK, Page, panel
from umplugin.views.view import View

WORK_PAGE = Page("work", "teacher", N_("Work"), 15, needs=WORK_STATES)

SIGNS = {DONE: "✓", LATE: "✓*", MISSING: "✗", DUE: "○", EXCUSE: "–", UNASKED: ""}
WORDS = {
    DONE: N_("Handed in"),
    LATE: N_("Late"),
    MISSING: N_("Missing"),
    DUE: N_("Not yet due"),
    EXCUSE: N_("Excused"),
    UNASKED: N_("Not asked"),
}
# A task went much worse if its share handed in, or its median mark, is so far below the others' median.
MUCH_WORSE, FEWEST_ASKED = 0.15, 5
# A page of the grid has fewer rows where it would have more cells.
MOST_CELLS = 3000
# Of more tasks than this, those far from today are folded away.
MOST_LISTED = 12


def visible_tasks(view: View) -> list[Row]:
    """Those that are asked of anyone in view, each with its `place` in a student's states."""
    listed = {
        row["task"]: row | {"place": place, "optional": is_optional(row)}
        for place, row in enumerate(view.rows(TASK_LIST))
    }
    return [listed[row["task"]] | row for row in view.rows(TASKS)]


@panel({WORK_PAGE: 10})
def tasks(view: View) -> dict[str, Any]:
    """How each task went."""
    if not (rows := visible_tasks(view)):
        return {"why": view.why(TASKS) or NO_WORK}
    worst, finding = _much_worse(view, rows)
    ahead = sum(row["due"] >= view.course.as_of for row in rows)
    last = max(len(rows) - ahead + MOST_LISTED // 3, MOST_LISTED)
    current = {worst, *(row["task"] for row in rows[:last][-MOST_LISTED:])}
    return {
        "why": None,
        "rows": rows,
        "current": [row for row in rows if row["task"] in current],
        "folded": [row for row in rows if row["task"] not in current],
        "worst": worst,
        "finding": finding or _state_of_work(view, rows),
        "coming": _coming(view, rows),
        "marked": any(row["marked"] for row in rows),
        "timed": any(row["late"] for row in rows),
        "draft": view.draft("tasks"),
    }


def _is_past(view: View, task: Row) -> bool:
    return 0 < task["due"] < view.course.as_of and not task["optional"]


def _much_worse(view: View, rows: list[Row]) -> tuple[str, Phrase | None]:
    """The latest such task, since that is the one to act on."""
    for row in [row for row in rows if 0 < row["due"] < view.course.as_of][-1:]:
        if row["shunned"] and row["optional"]:
            return row["task"], phrase(
                "Only %(done)s of %(all)s students handed in “%(name)s”, so it counts as "
                "optional and is missing for nobody.",
                done=row["done"],
                all=len(view.students),
                name=row["name"],
            )
    past = [row for row in rows if _is_past(view, row) and row["asked"] >= FEWEST_ASKED]
    shares = {row["task"]: row["done"] / (row["done"] + row["missing"] or 1) for row in past}
    marked = (row for row in rows if row["in_percent"] and row["median"] is not None)
    marks = {
        row["task"]: row["median"] / 100 for row in marked if row["done"] - row["to_mark"] >= FEWEST_ASKED
    }
    texts = (
        N_("“%(name)s” went worse than the other tasks: %(own)s handed it in, against %(usual)s."),
        N_("“%(name)s” went worse than the other tasks: its median mark is %(own)s, against %(usual)s."),
    )
    for row in reversed(rows):
        for values, text in zip((shares, marks), texts, strict=True):
            others = [value for task, value in values.items() if task != row["task"]]
            if others and (own := values.get(row["task"], 1e9)) <= (usual := median(others)) - MUCH_WORSE:
                percent = view.language.percent
                return row["task"], phrase(text, name=row["name"], own=percent(own), usual=percent(usual))
    return "", None


def _state_of_work(view: View, rows: list[Row]) -> Phrase:
    if owing := sum(MISSING in states_of(row) for row in view.rows(WORK_STATES)):
        return counted(
            "%(num)s of %(all)s students has work missing.",
            "%(num)s of %(all)s students have work missing.",
            owing,
            all=len(view.students),
        )
    return (
        phrase("Nothing is missing.")
        if any(_is_past(view, row) for row in rows)
        else phrase("Nothing is due yet.")
    )


def _coming(view: View, rows: list[Row]) -> Phrase | None:
    soon = [
        row
        for row in rows
        if 0 <= row["due"] - view.course.as_of < WEEK and row["asked"] and not row["optional"]
    ]
    if not soon:
        return None
    task = min(soon, key=lambda row: row["due"])
    day = day_of(task["due"], view.viewer.timezone or view.course.timezone)
    when = f"{view.language.weekday(weekday_of(day), 'wide')} {view.language.day(day)}"
    return phrase(
        "“%(name)s” is due on %(day)s: %(done)s of %(asked)s are in.",
        name=task["name"],
        day=when,
        done=task["done"],
        asked=task["asked"],
    )


@panel({TEACHER_BLOCK: 25})
def work_brief(view: View) -> dict[str, Any] | None:
    """The task that is due next."""
    near = any(0 <= row["due"] - view.course.as_of < WEEK for row in view.rows(TASK_LIST))
    return {"coming": coming} if near and (coming := _coming(view, visible_tasks(view))) else None


@panel({WORK_PAGE: 20})
def grid(view: View) -> dict[str, Any] | None:
    """Students by tasks."""
    if not (columns := visible_tasks(view)):
        return None
    choices = _filters(view, columns)
    show = view.query.get("grid_show", "")
    labels = {
        key: label
        for heading, own in choices.items()
        for key, label in (own if isinstance(own, dict) else {heading: own}).items()
    }
    rows = students_with(view, show)
    size = min(view.settings.pages.rows, max(MOST_CELLS // len(columns), 20))
    shown = listing(view, "grid", rows, ("name", "-missing"), size)
    words = {state: view.language.gettext(word) for state, word in WORDS.items()}
    return {
        "columns": columns,
        "listing": shown,
        "choices": choices,
        "filter": labels.get(show, "") if show else "",
        "owing": 0 if show else sum(row["missing"] > 0 for row in rows),
        "cells": [_cells(view, row, columns, words) for row in shown.rows],
        "legend": [(state, SIGNS[state], words[state]) for state in (DONE, LATE, MISSING, DUE, EXCUSE)],
    }


def _filters(view: View, columns: list[Row]) -> dict[str, Any]:
    say = view.say
    kinds = {
        "missing": (phrase("Missing work"), N_("Missing “%(name)s”")),
        "due": (phrase("Work not yet due"), N_("Yet to hand in “%(name)s”")),
        "late": (phrase("Late work"), N_("Late with “%(name)s”")),
        "to_mark": (phrase("Work to mark"), N_("Waiting for a mark in “%(name)s”")),
    }
    choices: dict[str, Any] = {"": say(phrase("Everyone"))}
    by_task = {}
    for kind, (heading, text) in kinds.items():
        counts = (
            (row, row["asked"] - row["done"] - row["missing"] if kind == "due" else row[kind])
            for row in columns
        )
        if own := {
            f"{kind}:{row['task']}": say(phrase(text, name=row["name"])) for row, count in counts if count
        }:
            choices[kind], by_task[say(heading)] = say(heading), own
    return choices | by_task


def students_with(view: View, show: str) -> list[Row]:
    """Everyone, or those with a state such as "missing" in any task, or as in "missing:TASK" in that one."""
    rows = view.remember(
        "work rows", lambda: list(map(_student_row, view.rows(WORK_STATES), repeat(view.names)))
    )
    kind, _, task = show.partition(":")
    columns = [row for row in visible_tasks(view) if task in ("", row["task"])] if kind else []
    if kind == "to_mark":
        places = [row["place"] for row in columns if row["marked"]]
        return [
            row
            for row in rows
            if any(row["states"][at] in (DONE, LATE) and row["marks"][at] is None for at in places)
        ]
    state = {"missing": MISSING, "late": LATE, "due": DUE}.get(kind)
    return [
        row for row in rows if not kind or any(row["states"][column["place"]] == state for column in columns)
    ]


def _student_row(row: Row, names: dict[str, str]) -> Row:
    states = states_of(row)
    return {
        "user": row["user"],
        "name": names[row["user"]],
        "states": states,
        "marks": marks_of(row),
        "missing": states.count(MISSING),
    }


def _cells(view: View, row: Row, columns: list[Row], words: dict[str, str]) -> list[tuple[str, str, str]]:
    """Each one's state, what it shows, and that in words."""
    cells = []
    for column in columns:
        state, mark = row["states"][column["place"]], row["marks"][column["place"]]
        if mark is None or state not in (DONE, LATE):
            cells.append((state, SIGNS[state], words[state]))
        else:
            shown = view.language.number(mark, 0 if column["in_percent"] or mark.is_integer() else 1)
            cells.append((state, shown + SIGNS[state][1:], f"{words[state]}, {shown}"))
    return cells
