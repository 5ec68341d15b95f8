"""A teacher marks a student as contacted, or takes the mark back."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.habits import CONTACTED
from umplugin.views.forms import Form, Rejected
from umplugin.views.view import View


def save(view: View, fields: Mapping[str, str]) -> None:
    if not (user := fields.get("user")):
        raise Rejected(phrase("Choose a student."))
    if fields.get("undo"):
        view.delete(CONTACTED, "", user)
    else:
        view.put(CONTACTED, "", True, user)


def _premise(view: View, fields: Mapping[str, str]) -> object:
    return view.version_of(CONTACTED, "", fields.get("user", "")) if fields.get("undo") else None


FORM = Form("teacher", save, "overview", premise=_premise)
