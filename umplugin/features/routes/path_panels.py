"""Expected paths."""

import shlex
from functools import partial
from typing import Any

from umplugin.features import routes as tables
from umplugin.features.routes.forms import MAX_NAME, as_fields, find_mistake, step_fields
from umplugin.features.routes.panels import stops, taken_routes
from umplugin.features.routes.totals import funnels_of
from umplugin.views.pages import ROUTES_PAGE, panel
from umplugin.views.view import View


@panel({ROUTES_PAGE: 40})
def paths(view: View) -> dict[str, Any]:
    """Expected paths as funnels, the routes that they leave unexplained, and the editor."""
    typed = {entry.key: entry.value for entry in view.entries(tables.PATH_ENTRY, "")}
    # A path that was changed or removed just now has no figures of its own yet.
    funnels = [
        funnel
        for funnel in view.remember("funnels", lambda: funnels_of(view.rows))
        if typed.get(funnel["name"]) == (funnel["expression"] if funnel["origin"] == "typed" else None)
    ]
    counted = {funnel["name"] for funnel in funnels}
    draft = view.draft("path")
    return {
        "why": view.why(tables.PATH_STEPS),
        "funnels": funnels,
        "worst": max((f for f in funnels if f["drop"]), key=lambda f: f["drop"]["lost"], default=None),
        "typed": typed,
        "waiting": [name for name in typed if name not in counted],
        "stray": taken_routes(view, tables.STRAY_ROUTES, tables.STRAY_ROUTE_STUDENTS)[
            : view.settings.patterns.stray_routes
        ],
        "editable": view.may_configure and view.can_post("path"),
        "example": _example(view),
        "stops": stops(view),
        "step_fields": step_fields,
        "as_fields": partial(as_fields, view),
        "removed": next((entry.value for entry in view.entries(tables.REMOVED_PATH, "")), None),
        "max_name": MAX_NAME,
        "draft": draft,
        "mistake": find_mistake(view, draft["expression"]) if draft.get("expression") else None,
    }


def _example(view: View) -> str:
    """A path setting with this course's names, as a shell takes it."""
    routes = taken_routes(view, tables.ROUTES, tables.ROUTE_STUDENTS)
    steps = [stop["atom"] for stop in routes[0]["stops"][:2]] if routes else ["A", "B"]
    return shlex.quote("paths.mine=" + " ; ".join(steps))
