"""Every student's totals, and the way to their page."""

from typing import Any

from umplugin.tables.sessions import STUDENTS
from umplugin.views.listing import listing
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    rows = view.rows(STUDENTS)
    orders = ("name", "last_seen", "-active_days", "-minutes") if view.course.has_log else ("name",)
    return {
        "listing": listing(view, "roster", rows, orders),
        "came": sum(bool(row["events"]) for row in rows),
    }
