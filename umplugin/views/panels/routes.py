"""The routes that students take within a session."""

from typing import Any

from umplugin.tables.routes import PATTERN_LIMITS, ROUTE_STUDENTS, ROUTES
from umplugin.views.stops import taken_routes
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    return {
        "why": view.why(ROUTES),
        "routes": taken_routes(view, ROUTES, ROUTE_STUDENTS),
        "limits": next(iter(view.rows(PATTERN_LIMITS)), None),
    }
