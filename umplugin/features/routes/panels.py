"""Progress, material and routes."""

from collections import Counter
from itertools import pairwise
from typing import Any

from umplugin.core.actions import LABELS
from umplugin.core.keys import folded
from umplugin.core.roster import ITEMS
from umplugin.core.table import Row, Table
from umplugin.features.routes import (
    MATERIAL,
    PATTERN_LIMITS,
    PROGRESS,
    ROUTE_STUDENTS,
    ROUTES,
    STOPS,
    TRANSITIONS,
)
from umplugin.mining.path_language.tree import quote
from umplugin.views.pages import ROUTES_PAGE, panel
from umplugin.views.view import View

# Fewer who stop, or who were measured, make no finding.
FEWEST = 3


@panel({ROUTES_PAGE: 10})
def progress(view: View) -> dict[str, Any]:
    """How far the class has got, and where most stop."""
    rows = [row for row in view.rows(PROGRESS) if row["students"]]
    settled = [row for row in rows if row["settled"]]
    losing = [(row, before) for before, row in pairwise(rows) if row["settled"] and row["stopped"] >= FEWEST]
    return {
        "why": view.why(PROGRESS),
        "rows": rows,
        "latest": settled[-1] if settled else None,
        "loss": max(losing, key=lambda pair: pair[0]["stopped"], default=None),
        "from_log_alone": _from_log_alone(view),
    }


def _from_log_alone(view: View) -> bool:
    return not any(item["section"] for item in view.rows(ITEMS))


@panel({ROUTES_PAGE: 30})
def routes(view: View) -> dict[str, Any]:
    """The routes within a visit that a teacher would not expect, and the commonest moves."""
    return {
        "why": view.why(ROUTES),
        "routes": taken_routes(view, ROUTES, ROUTE_STUDENTS),
        "limits": next(iter(view.rows(PATTERN_LIMITS)), None),
        "moves": [
            (
                f"{row['source']} → {row['target']}",
                *map(view.language.number, (row["students"], row["count"])),
            )
            for row in view.rows(TRANSITIONS)[: view.settings.patterns.transitions]
        ],
    }


@panel({ROUTES_PAGE: 20})
def material(view: View) -> dict[str, Any]:
    """Which material is skipped, skimmed or liked."""
    rows, settings, from_log_alone = view.rows(MATERIAL), view.settings.patterns, _from_log_alone(view)
    few = {row["item"] for row in rows if row["share"] < settings.few_share and not row.get("new")}
    # A skipped book speaks for its chapters.
    rows = [row for row in rows if row["parent"] not in few]
    # In a log alone, what hardly anyone opened may never have been open to the others.
    least = settings.reached_share if from_log_alone else 0
    opened = [row for row in rows if row["item"] not in few]
    return {
        "why": view.why(MATERIAL),
        "from_log_alone": from_log_alone,
        "rows": rows,
        "by_verdict": {
            "skipped": [row for row in rows if row["item"] in few and row["share"] >= least],
            "skimmed": _mostly("skimmed", "timed", opened),
            "liked": _mostly("liked", "judged", opened),
        },
        "rare": sum(row["item"] in few and row["share"] < least for row in rows),
        "measured": [
            name for name, of in (("skimmed", "timed"), ("liked", "judged")) if any(row[of] for row in rows)
        ],
    }


def _mostly(verdict: str, of: str, rows: list[Row]) -> list[Row]:
    """Those with this verdict from most of the readers who were measured, the clearest first."""
    chosen = [row for row in rows if row[of] >= FEWEST and 2 * row[verdict] > row[of]]
    return sorted(chosen, key=lambda row: -row[verdict] / row[of])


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
            "reason": row.get("reason"),
        }
        for row in view.rows(routes)
        if students[row["route"]]
    ]
    return sorted(taken, key=lambda route: -route["students"])
