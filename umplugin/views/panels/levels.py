"""Each student's collaboration level and grade."""

from collections import Counter
from typing import Any

from umplugin.tables.collaboration import COLLABORATION, LEVEL_SIZES, LEVELS
from umplugin.views import wording
from umplugin.views.listing import listing
from umplugin.views.panels.teams_brief import posters_finding
from umplugin.views.view import View
from umplugin.views.weeks import forum_series, forum_weeks, weekly_by_student


def context(view: View) -> dict[str, Any]:
    if reason := view.why(COLLABORATION):
        return {"reason": reason}
    rows = view.remember("ranked", lambda: [{**row, "rank": _rank(row)} for row in view.rows(COLLABORATION)])
    sizes = Counter(row["level"] for row in rows if row["level"])
    orders = ("-rank", "name", "-grade", "-n_msg", "-n_reply_msg", "rank")
    page = listing(view, "levels", rows, orders if view.course.replies_known else ("-n_msg", "name"))
    weeks, weekly = forum_weeks(view), weekly_by_student(view)
    series = {row["user"]: forum_series(weeks, weekly[row["user"]]) for row in page.rows}
    return {
        "reason": None,
        "posters": posters_finding(view),
        "sizes": sizes,
        "no_levels": None if sizes else view.course.unavailable.get(LEVEL_SIZES.name),
        "listing": page,
        "series": series,
        "top": max(max(values) for values in series.values()),
        "levels": wording.LEVELS,
        "counts": wording.COUNTS,
    }


def _rank(row: dict[str, Any]) -> tuple[int, float]:
    return LEVELS.index(row["level"]) if row["level"] else 0, row["grade"] or 0
