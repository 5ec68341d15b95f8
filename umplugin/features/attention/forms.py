"""Marks of contact."""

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
        raise Rejected("Choose a student.")
    view.put(CONTACTED, "", None if fields.get("undo") else True, user)
