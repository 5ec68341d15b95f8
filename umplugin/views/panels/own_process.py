"""A student's four forum counts, week by week."""

from typing import Any

from umplugin.tables import Row
from umplugin.tables.collaboration import ASSESSMENT, WEEKLY
from umplugin.views.view import View
from umplugin.views.weeks import forum_series, forum_weeks
from umplugin.views.wording import COUNTS


def context(view: View) -> dict[str, Any] | None:
    rows = view.own(ASSESSMENT)
    if not (rows and rows[0]["n_msg"]):
        return None
    return {"process": process(view, rows[0]), "weeks": forum_weeks(view)}


def process(view: View, own: Row) -> list[Row]:
    weeks, rows = forum_weeks(view), view.own(WEEKLY)
    return [
        {"label": label, "total": own[count], "series": forum_series(weeks, rows, count)}
        for count, label in COUNTS.items()
        if own[count] is not None
    ]
