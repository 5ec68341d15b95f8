"""A teacher's labels of how well students collaborate."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.calibration import LABEL, LABELS
from umplugin.views.access import Forbidden
from umplugin.views.forms import Form, Rejected
from umplugin.views.view import View


def save(view: View, fields: Mapping[str, str]) -> None:
    """`label_USER` is 1 to 9, or empty for none."""
    saved = _shown(view)
    changed = {
        name.removeprefix("label_"): value
        for name, value in fields.items()
        if name.startswith("label_") and value != saved.get(name)
    }
    if not set(changed.values()) <= {"", *map(str, LABELS)}:
        raise Rejected(phrase("A label is a whole number from 1 to 9."))
    if not all(map(view.is_student, changed)):
        raise Forbidden(phrase("You may not change this."))
    for user, value in changed.items():
        if value:
            view.put(LABEL, "", int(value), user)
        else:
            view.delete(LABEL, "", user)


def _shown(view: View) -> dict[str, str]:
    labels = {entry.user: str(entry.value) for entry in view.entries(LABEL)}
    return {f"label_{user}": labels.get(user, "") for user in view.students}


FORM = Form("teacher", save, "collaboration", _shown)
