"""Active students, week by week."""

from typing import Any

from umplugin.tables.sessions import ACTIVITY
from umplugin.views.panels.week_brief import this_week
from umplugin.views.view import View
from umplugin.views.weeks import active_students, recent_series


def context(view: View) -> dict[str, Any]:
    active = active_students(view)
    if not active:
        return {"reason": view.why(ACTIVITY) or this_week(view)}
    labels, values = recent_series(view, active)
    return {"reason": None, "finding": this_week(view), "labels": labels, "values": values}
