"""A student's ratings of the pages that they opened, as fields rating:ITEM. An empty one withdraws it."""

from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.recommendations import PREFERENCES, RATING
from umplugin.views.forms import Form, Rejected
from umplugin.views.pages import STUDENT_PATH
from umplugin.views.view import View

PREFIX = "rating:"


def save(view: View, fields: Mapping[str, str]) -> None:
    given = {name.removeprefix(PREFIX): value for name, value in fields.items() if name.startswith(PREFIX)}
    if not given.keys() <= {row["item"] for row in view.own(PREFERENCES)}:
        raise Rejected(phrase("You can rate only pages that you have opened. Please try again."))
    if not set(given.values()) <= {"", "1", "2", "3", "4", "5"}:
        raise Rejected(phrase("A rating is a whole number from 1 to 5."))
    saved = {entry.key: str(entry.value) for entry in view.entries(RATING)}
    for item, value in given.items():
        if value == saved.get(item, ""):
            continue
        if value:
            view.put(RATING, item, int(value))
        else:
            view.delete(RATING, item)


def _shown(view: View) -> dict[str, str]:
    saved = {entry.key: str(entry.value) for entry in view.entries(RATING)}
    return {PREFIX + row["item"]: saved.get(row["item"], "") for row in view.own(PREFERENCES)}


FORM = Form("student", save, STUDENT_PATH, _shown)
