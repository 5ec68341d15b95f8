"""What the panels of the Routes page share."""

from collections import Counter

from umplugin.actions import LABELS
from umplugin.keys import folded
from umplugin.path_language.tree import quote
from umplugin.tables import Row, Table
from umplugin.tables.routes import STOPS
from umplugin.views.view import View


def stops(view: View) -> list[Row]:
    """Each with a label in the viewer's language, and the atom that means it alone."""
    rows = view.rows(STOPS)
    uses = Counter(folded(row["name"]) for row in rows)
    ids = {row["id"] for row in rows}
    return [
        {
            **row,
            "label": view.language.gettext(label)
            if (label := row["label"]) == LABELS.get(row["id"])
            else label,
            "atom": quote(row["id"] if uses[folded(row["name"])] > 1 or row["name"] in ids else row["name"]),
        }
        for row in rows
    ]


def taken_routes(view: View, routes: Table, takers: Table) -> list[Row]:
    """The routes that some of the students in view take, commonest first."""
    students = view.remember(
        (takers.name, "totals"), lambda: Counter(row["route"] for row in view.rows(takers))
    )
    known = stops(view)
    taken = [
        {
            "stops": [known[stop] for stop in row["stops"]],
            "students": students[row["route"]],
        }
        for row in view.rows(routes)
        if students[row["route"]]
    ]
    return sorted(taken, key=lambda route: -route["students"])
