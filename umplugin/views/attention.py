"""The attention list as the Overview and the block show it."""

import time

from umplugin.days import DAY
from umplugin.tables import Row
from umplugin.tables.habits import ATTENTION, CLASS_PACE, CONTACTED
from umplugin.views.view import View


def contacts(view: View) -> dict[str, int]:
    """When each student was last marked as contacted, if that was lately."""
    since = time.time() - view.settings.attention.contacted_days * DAY
    return {entry.user: entry.updated for entry in view.entries(CONTACTED) if entry.updated >= since}


def flagged(view: View) -> tuple[list[Row], list[Row]]:
    """Students with reasons, in order: those still to be contacted, and those who have been."""
    rows = view.remember("flagged", lambda: [row for row in view.rows(ATTENTION) if row["flagged"]])
    contacted = contacts(view)
    return (
        [row for row in rows if row["user"] not in contacted],
        [row | {"contacted": contacted[row["user"]]} for row in rows if row["user"] in contacted],
    )


def quiet_since(view: View) -> int | None:
    """The class's last working day, if it has been away for long enough to need saying."""
    days = [row["last_busy_day"] for row in view.rows(CLASS_PACE)]
    return days[0] if days and view.today - days[0] > view.settings.attention.quiet_days else None
