"""The Overview's row of key figures."""

from typing import Any

from umplugin.features.activity import SESSIONS
from umplugin.features.activity.panels import active_by_period
from umplugin.features.attention import ATTENTION
from umplugin.features.attention.panels import parts_of
from umplugin.features.work import TASKS
from umplugin.features.work.panels import students_with
from umplugin.views.pages import OVERVIEW, panel
from umplugin.views.view import View


@panel({OVERVIEW: 5})
def key_figures(view: View) -> dict[str, Any] | None:
    if view.why(ATTENTION):
        return None
    tasks = view.rows(TASKS)
    return {
        "came": None if view.why(SESSIONS) else active_by_period(view)[0],
        "parts": parts_of(view),
        "owing": sum(bool(row["missing"]) for row in students_with(view, "")) if tasks else None,
        "to_mark": sum(row["to_mark"] or 0 for row in tasks),
    }
