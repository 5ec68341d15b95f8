"""Expected paths as funnels, the routes that they leave unexplained, and the editor."""

import shlex
from collections import Counter, defaultdict
from typing import Any

from umplugin.tables import Row
from umplugin.tables.routes import (
    PATH_ENTRY,
    PATH_STEPS,
    PATH_STUDENTS,
    ROUTE_STUDENTS,
    ROUTES,
    STRAY_ROUTE_STUDENTS,
    STRAY_ROUTES,
)
from umplugin.views.forms.path import CHOSEN_FIELDS, MAX_NAME, find_mistake
from umplugin.views.stops import stops, taken_routes
from umplugin.views.view import View

# More names than this are for the download.
NAMED_LEAVERS = 8


def context(view: View) -> dict[str, Any]:
    typed = {entry.key: entry.value for entry in view.entries(PATH_ENTRY, "")}
    # A path that was changed or removed since the last run has no figures of its own yet.
    funnels = [
        funnel
        for funnel in view.remember("funnels", lambda: _funnels(view))
        if typed.get(funnel["name"]) == (funnel["expression"] if funnel["origin"] == "typed" else None)
    ]
    counted = {funnel["name"] for funnel in funnels}
    draft = view.draft("path")
    return {
        "why": view.why(PATH_STEPS),
        "funnels": funnels,
        "worst": max((f for f in funnels if f["drop"]), key=lambda f: f["drop"]["lost"], default=None),
        "typed": typed,
        "waiting": [name for name in typed if name not in counted],
        "stray": taken_routes(view, STRAY_ROUTES, STRAY_ROUTE_STUDENTS)[
            : view.settings.patterns.stray_routes
        ],
        "editable": view.may_configure and view.can_post("path"),
        "example": _example(view),
        "stops": stops(view),
        "chosen_fields": CHOSEN_FIELDS,
        "max_name": MAX_NAME,
        "draft": draft,
        "mistake": find_mistake(view, draft["expression"]) if draft.get("expression") else None,
    }


def _example(view: View) -> str:
    """A path setting with this course's names, as a shell takes it."""
    routes = taken_routes(view, ROUTES, ROUTE_STUDENTS)
    steps = [stop["atom"] for stop in routes[0]["stops"][:2]] if routes else ["A", "B"]
    return shlex.quote("paths.mine=" + " ; ".join(steps))


def _funnels(view: View) -> list[Row]:
    students = defaultdict(list)
    for row in view.rows(PATH_STUDENTS):
        students[row["name"]].append(row)
    return [_funnel(path, students[path["name"]]) for path in view.rows(PATH_STEPS)]


def _funnel(path: Row, students: list[Row]) -> Row:
    stopped: dict[str, dict[int, list[Row]]] = {
        way: defaultdict(list) for way in ("strict", "weak", "eventual")
    }
    for row in students:
        for way, by_steps in stopped.items():
            by_steps[row[f"{way}_steps"]].append(row)
    going_on = dict.fromkeys(stopped, len(students))
    steps = []
    for before, label in enumerate(path["steps"]):
        going_on = {way: count - len(stopped[way][before]) for way, count in going_on.items()}
        # Whoever never starts a path does not leave it.
        leaving, lost = (stopped[way][before] if before else [] for way in ("weak", "eventual"))
        went = Counter(row["went"] for row in leaving)
        steps.append(
            {
                **going_on,
                "label": label,
                "after": path["steps"][before - 1],
                "left": len(leaving),
                "ended": went.pop("", 0),
                "went": went.most_common(2),
                "lost": len(lost),
                "named": [row["user"] for row in lost[:NAMED_LEAVERS]],
            }
        )
    drop = max(steps, key=lambda step: step["lost"])
    return {**path, "steps": steps, "drop": drop if drop["lost"] else None}
