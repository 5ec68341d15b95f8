"""When in the week students start their sessions."""

from collections import Counter
from typing import Any

from umplugin.tables.sessions import ACTIVITY
from umplugin.views.view import View

PEAK_HOURS = 3


def context(view: View) -> dict[str, Any] | None:
    starts = view.remember(
        "hours", lambda: Counter(hour for row in view.rows(ACTIVITY) for hour in row["hours"])
    )
    if not starts:
        return None
    grid = [[starts[weekday * 24 + hour] for hour in range(24)] for weekday in range(7)]
    by_hour = [sum(column) for column in zip(*grid, strict=True)]
    peak = max(range(25 - PEAK_HOURS), key=lambda hour: sum(by_hour[hour : hour + PEAK_HOURS]))
    return {
        "grid": grid,
        "most": max(starts.values()),
        "weekday": max(range(7), key=lambda weekday: sum(grid[weekday])),
        "peak": (peak, peak + PEAK_HOURS),
    }
