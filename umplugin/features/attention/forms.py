"""Marks of contact."""

from umplugin.core.phrases import phrase
from umplugin.features.attention import CONTACTED
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import OVERVIEW
from umplugin.views.view import View


def _premise(view: View, fields: Fields) -> object:
    return view.version_of(CONTACTED, "", fields.get("user", "")) if fields.get("undo") else None


@form("students", OVERVIEW, premise=_premise)
def contacted(view: View, fields: Fields) -> None:
    """A teacher marks a student as contacted, or takes the mark back."""
    if not (user := fields.get("user")):
        raise Rejected(phrase("Choose a student."))
    if fields.get("undo"):
        view.delete(CONTACTED, "", user)
    else:
        view.put(CONTACTED, "", True, user)
