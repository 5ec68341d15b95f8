"""A teacher carries one course's habits to another.

A token vouches for one course only, so no course's model can be offered from outside it. The teacher
keeps a copy while in the earlier course, where their rights are known, and later chooses among their
own copies. A copy names nobody and holds no grade, and it outlasts a reset of the course.
"""

from collections.abc import Mapping
from uuid import uuid4

from umplugin.phrases import phrase
from umplugin.tables.habits import CHOSEN_MODEL, HABIT_MODEL, KEPT_MODEL
from umplugin.views.access import Forbidden
from umplugin.views.forms import Form, Rejected
from umplugin.views.view import View


def save(view: View, fields: Mapping[str, str]) -> None:
    if not (view.may_configure and view.viewer.grades):
        raise Forbidden(phrase("You may not change this."))
    if fields.get("keep"):
        _keep(view)
    else:
        _choose(view, fields.get("model", "unchanged"))


def _keep(view: View) -> None:
    """A teacher has one copy of each course, the latest."""
    if reason := view.why(HABIT_MODEL):
        raise Rejected(reason)
    keys = [entry.key for entry in view.authored(KEPT_MODEL) if entry.course == view.course.id]
    copy = {"name": view.course.name, "model": view.rows(HABIT_MODEL)[0]}
    view.put(KEPT_MODEL, keys[0] if keys else uuid4().hex, copy, readers="nobody")


def _choose(view: View, key: str) -> None:
    kept = {entry.key: entry.value for entry in view.authored(KEPT_MODEL)}
    if key in kept:
        view.put(CHOSEN_MODEL, "", kept[key])
    elif not key:
        view.delete(CHOSEN_MODEL, "")
    elif key != "unchanged":
        raise Rejected(phrase("Choose a course whose habits you have kept."))


FORM = Form(
    "teacher", save, "habits", lambda view: {"model": "unchanged" if view.entries(CHOSEN_MODEL) else ""}
)
