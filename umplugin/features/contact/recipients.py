"""Whom a link to the page for writing means: `who` is a source, a colon and a choice within it."""

from collections.abc import Callable

from umplugin.core.table import Row
from umplugin.features.attention.panels import parts_of
from umplugin.features.routes.totals import students_at
from umplugin.features.students import panels as students
from umplugin.features.work import panels as work
from umplugin.views.access import Forbidden
from umplugin.views.forms import Fields
from umplugin.views.listing import found
from umplugin.views.view import View

TICK = "to."


def _flagged(view: View, part: str) -> list[Row]:
    parts = parts_of(view)
    if part == "block":
        return parts.in_block(view)
    return {"new": parts.new, "still": parts.still, "recovered": parts.recovered}.get(
        part, parts.new + parts.still
    )


SOURCES: dict[str, Callable[[View, str], list[Row]]] = {
    "flagged": _flagged,
    "work": work.students_with,
    "students": students.students_with,
    "path": lambda view, step: students_at(view.rows, f"path:{step}"),
    "stage": lambda view, step: students_at(view.rows, f"stage:{step}"),
    "one": lambda view, user: [{"user": user}],
}


def chosen(view: View) -> list[str]:
    source, _, choice = view.query.get("who", "").partition(":")
    rows = SOURCES[source](view, choice) if source in SOURCES else []
    return in_view(view, [row["user"] for row in found(rows, view.query.get("find", ""))])


def ticked(view: View, fields: Fields) -> list[str]:
    """Or the one who is named as `user`."""
    users = [name.removeprefix(TICK) for name, value in fields.items() if name.startswith(TICK) and value]
    users = users or list(filter(None, [fields.get("user")]))
    if len(in_view(view, users)) < len(users):
        raise Forbidden("You cannot see this student.")
    return users


def in_view(view: View, users: list[str]) -> list[str]:
    visible = set(view.students)
    return [user for user in dict.fromkeys(users) if user in visible]
