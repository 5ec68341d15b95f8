"""One student's work: for a meeting, and for the student."""

from typing import Any

from umplugin.core.days import WEEK
from umplugin.core.table import Row
from umplugin.features.work import EXCUSED, STATES, TASK_LIST, WORK_DETAILS, WORK_STATES
from umplugin.features.work.panels import SIGNS, WORDS
from umplugin.features.work.totals import pieces
from umplugin.views.access import HIDDEN_NAME
from umplugin.views.pages import MY_MODEL, ONE_STUDENT, STUDENT_BLOCK, panel
from umplugin.views.view import View

OVERDUE_SHOWN, NEXT_SHOWN = 3, 2
# A student can do nothing about a missed task that is shut, so their block lets it go after this long.
SHUT_SHOWN_FOR = 2 * WEEK
# Of more tasks than this, a meeting's sheet folds away those that were done in time.
MOST_UNFOLDED = 14
_LETTERS = {state: letter for letter, state in STATES.items()}


def work_of(view: View, user: str) -> list[Row]:
    """Their tasks in the order of their own deadlines, as far as the viewer may know them."""
    states, details = view.about(WORK_STATES, user), view.about(WORK_DETAILS, user)
    found = pieces(view.rows(TASK_LIST), states[0], details[0]) if states else ()
    hidden = "" if view.is_teacher else view.language.gettext(HIDDEN_NAME)
    rows = [
        row | {"letter": (letter := _LETTERS[row["state"]]), "sign": SIGNS[letter], "word": WORDS[letter]}
        for row in found
        if row["box_name"] != hidden
    ]
    return sorted(rows, key=lambda row: row["due"] or row["handed_in"] or row["marked"] or 1 << 62)


@panel({ONE_STUDENT: 14, MY_MODEL: 5})
def own_work(view: View) -> dict[str, Any] | None:
    """Every task of one student."""
    if not (rows := work_of(view, view.subject)):
        return None
    boxes = {row["task"]: row["items"] for row in view.rows(TASK_LIST)}
    excused = {entry.key for entry in view.entries(EXCUSED, view.subject)}
    folded = [row for row in rows if len(rows) > MOST_UNFOLDED and row["state"] == "done"]
    return {
        "rows": [row for row in rows if not folded or row["state"] != "done"],
        "folded": folded,
        "done": sum(row["state"] in ("done", "late") and not row["optional"] for row in rows),
        "missing": sum(row["state"] == "missing" for row in rows),
        "marked": any(row["mark"] is not None for row in rows),
        "excused_here": {task for task, items in boxes.items() if excused.intersection(items)},
    }


def open_work(view: View) -> tuple[list[Row], list[Row]]:
    """What is overdue, the latest first, and what is to come, by the student's own deadlines."""
    rows, now = work_of(view, view.subject), view.course.as_of
    overdue = [
        row
        for row in reversed(rows)
        if row["state"] == "missing" and not (row["shut"] and now - row["due"] > SHUT_SHOWN_FOR)
    ]
    return overdue, [row for row in rows if row["state"] == "due"]


@panel({STUDENT_BLOCK: 5})
def due_next(view: View) -> dict[str, Any] | None:
    """Left out beneath the list that gathers all of a student's courses."""
    overdue, coming = open_work(view)
    if not (overdue or coming) or "gathered" in view.query:
        return None
    return {
        "overdue": overdue[:OVERDUE_SHOWN],
        "more": len(overdue[OVERDUE_SHOWN:]),
        "coming": coming[:NEXT_SHOWN],
    }
