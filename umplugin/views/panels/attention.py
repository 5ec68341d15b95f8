"""Who may need the teacher, and why."""

from collections import Counter
from functools import partial
from typing import Any

from umplugin.tables.habits import ATTENTION, CLASS_PACE
from umplugin.tables.sessions import ACTIVITY
from umplugin.views.attention import flagged, quiet_since
from umplugin.views.listing import listing
from umplugin.views.view import View

WEEKS_SHOWN = 8


def context(view: View) -> dict[str, Any]:
    waiting, contacted = flagged(view)
    return {
        "why": view.why(ATTENTION),
        "waiting": len(waiting),
        "contacted": len(contacted),
        "listing": listing(view, "attention", waiting + contacted, size=view.settings.attention.page_rows),
        "quiet_since": quiet_since(view),
        "weeks_shown": WEEKS_SHOWN,
        "active_days": partial(_active_days, view),
    }


def _active_days(view: View, user: str) -> list[int]:
    """In each seven days up to the class's last working day, the oldest first."""
    days = view.remember("active days", lambda: {row["user"]: row["days"] for row in view.rows(ACTIVITY)})
    last = view.rows(CLASS_PACE)[0]["last_busy_day"]
    weeks = Counter(max(0, last - day) // 7 for day in days.get(user, ()))
    return [weeks[ago] for ago in reversed(range(WEEKS_SHOWN))]
