"""One student's time in the course."""

from collections import Counter
from typing import Any

from umplugin.tables.sessions import ACTIVITY, RECENT_SESSIONS, STUDENTS
from umplugin.views.view import View
from umplugin.views.weeks import recent_series, weeks_ago


def context(view: View) -> dict[str, Any] | None:
    if view.why(ACTIVITY):
        return None
    [totals], [activity] = view.own(STUDENTS), view.own(ACTIVITY)
    minutes: Counter[int] = Counter()
    for day, spent in zip(activity["days"], activity["day_minutes"], strict=True):
        minutes[weeks_ago(view, day)] += spent
    labels, values = recent_series(view, minutes) if minutes else ([], [])
    return {"totals": totals, "labels": labels, "values": values, "sessions": view.own(RECENT_SESSIONS)}
