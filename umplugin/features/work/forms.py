"""A teacher corrects what counts as a task, and of whom it is expected."""

from umplugin.core.table import Row
from umplugin.features.work import EXCUSED, EXPECTED, JOINED
from umplugin.features.work.panels import WORK_PAGE, visible_tasks
from umplugin.views.access import Forbidden
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import ONE_STUDENT
from umplugin.views.view import View


def _task(view: View, id: str) -> Row:
    for row in visible_tasks(view):
        if row["task"] == id:
            return row
    raise Rejected("Choose one of the course's tasks.")


def _boxes(view: View, _: Fields) -> object:
    return [row["items"] for row in visible_tasks(view)]


@form("course", WORK_PAGE, premise=_boxes)
def tasks(view: View, fields: Fields) -> None:
    """Splits a task, joins it to another, says whether it is expected, or takes all such changes back."""
    if fields.get("change") == "reset":
        for kind in (JOINED, EXPECTED):
            for entry in view.entries(kind, ""):
                view.put(kind, entry.key, None)
        return
    task = _task(view, fields.get("task", ""))
    match fields.get("change"):
        case "join":
            other = _task(view, fields.get("other", ""))
            if other["task"] == task["task"]:
                raise Rejected("Choose two different tasks to join.")
            for item in (*task["items"], *other["items"]):
                view.put(JOINED, item, task["task"])
        case "split":
            if not task["items"][1:]:
                raise Rejected("This task has only one box.")
            for item in task["items"]:
                view.put(JOINED, item, item)
        case "expected" | "optional" as change:
            for item in task["items"]:
                view.put(EXPECTED, item, change == "expected")
        case _:
            raise Rejected("Choose what to change.")


@form("students", ONE_STUDENT)
def excuse(view: View, fields: Fields) -> None:
    """Lets a student off a task, or takes that back."""
    if not (user := fields.get("user")):
        raise Rejected("Choose a student.")
    if not view.is_student(user):
        raise Forbidden("You may not change this.")
    task = _task(view, fields.get("task", ""))
    for item in task["items"] if fields.get("undo") else [task["task"]]:
        view.put(EXCUSED, item, None if fields.get("undo") else True, user)
