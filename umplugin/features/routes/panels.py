"""Routes, moves and material."""

from collections import Counter
from typing import Any

from umplugin.core.actions import LABELS
from umplugin.core.keys import folded
from umplugin.core.roster import ITEMS
from umplugin.core.table import Row, Table
from umplugin.features.routes import MATERIAL, PATTERN_LIMITS, ROUTE_STUDENTS, ROUTES, STOPS, TRANSITIONS
from umplugin.mining.path_language.tree import quote
from umplugin.views.pages import ROUTES_PAGE, panel
from umplugin.views.view import View


@panel({ROUTES_PAGE: 10})
def routes(view: View) -> dict[str, Any]:
    """The routes that students take within a session."""
    return {
        "why": view.why(ROUTES),
        "routes": taken_routes(view, ROUTES, ROUTE_STUDENTS),
        "limits": next(iter(view.rows(PATTERN_LIMITS)), None),
    }


@panel({ROUTES_PAGE: 20})
def transitions(view: View) -> dict[str, Any]:
    """A map of the commonest moves from one activity straight to the next."""
    settings, known = view.settings.patterns, stops(view)
    moves: list[Row] = []
    mapped: set[int] = set()
    number = {stop["label"]: number for number, stop in enumerate(view.rows(STOPS))}
    for row in view.rows(TRANSITIONS):
        move = row | {end: number[row[end]] for end in ("source", "target")}
        ends = {move["source"], move["target"]}
        if len(moves) < settings.transitions and len(mapped | ends) <= settings.map_activities:
            moves.append(move)
            mapped |= ends
    # In course order, so that an arrow pointing up is a step back.
    shown = sorted(mapped)
    return {
        "why": view.why(TRANSITIONS),
        "stops": [known[stop] for stop in shown],
        "moves": [move | {end: shown.index(move[end]) for end in ("source", "target")} for move in moves],
    }


@panel({ROUTES_PAGE: 40})
def material(view: View) -> dict[str, Any]:
    """Which material is ignored, skimmed or liked."""
    rows, few_share = view.rows(MATERIAL), view.settings.patterns.few_share
    ignored = {row["item"]: row for row in rows if row["share"] < few_share}
    # An ignored book speaks for its chapters.
    rows = [row for row in rows if row["parent"] not in ignored]
    opened = [row for row in rows if row["item"] not in ignored]
    return {
        "why": view.why(MATERIAL),
        "from_log_alone": not any(item["section"] for item in view.rows(ITEMS)),
        "rows": rows,
        "by_verdict": {
            "ignored": [row for row in rows if row["item"] in ignored],
            "skimmed": _mostly("skimmed", opened),
            "liked": _mostly("liked", opened),
        },
    }


def _mostly(verdict: str, rows: list[Row]) -> list[Row]:
    """Those with this verdict from most of their readers, the clearest first."""
    chosen = [row for row in rows if 2 * row[verdict] > row["opened"]]
    return sorted(chosen, key=lambda row: -row[verdict] / row["opened"])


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
        {"stops": [known[stop] for stop in row["stops"]], "students": students[row["route"]]}
        for row in view.rows(routes)
        if students[row["route"]]
    ]
    return sorted(taken, key=lambda route: -route["students"])
