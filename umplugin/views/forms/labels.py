"""A teacher's labels of how well students collaborate."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.calibration import LABEL, LABELS
from umplugin.views.access import Forbidden
from umplugin.views.forms import Form, Rejected
from umplugin.views.view import View


def save(view: View, fields: Mapping[str, str]) -> None:
    """`label_USER` is 1 to 9, or empty for none.

    One that equals `was_USER` is passed over, so that an old page cannot undo a colleague's labels.
    """
    given = {
        name.removeprefix("label_"): value for name, value in fields.items() if name.startswith("label_")
    }
    changed = {user: value for user, value in given.items() if value != fields.get(f"was_{user}")}
    if not set(changed.values()) <= {"", *map(str, LABELS)}:
        raise Rejected(phrase("A label is a whole number from 1 to 9."))
    if not all(map(view.is_student, changed)):
        raise Forbidden(phrase("You may not change this."))
    for user, value in changed.items():
        if value:
            view.put(LABEL, "", int(value), user)
        else:
            view.delete(LABEL, "", user)


FORM = Form("teacher", save, "collaboration")
