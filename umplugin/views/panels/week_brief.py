"""How many students came this week."""

from typing import Any

from umplugin.phrases import Phrase, counted, phrase
from umplugin.tables.sessions import ACTIVITY
from umplugin.views.view import View
from umplugin.views.weeks import active_students, visitors

WEEKS = 8


def context(view: View) -> dict[str, Any] | None:
    if view.why(ACTIVITY):
        return None
    active = active_students(view)
    return {"finding": this_week(view), "values": [active[week] for week in reversed(range(WEEKS))]}


def this_week(view: View) -> Phrase:
    active = active_students(view)
    if not active:
        return phrase("No student has visited the course yet. This fills once they do.")
    if not (active[0] or active[1]):
        last_day = visitors(view)[-1][0] - 6
        return phrase("No student has come since %(date)s.", date=view.language.day(last_day, year=True))
    change = active[0] - active[1]
    if not active[1]:
        trend = phrase("after none last week")
    elif change > 0:
        trend = phrase("%(num)s more than last week", num=change)
    elif change < 0:
        trend = phrase("%(num)s fewer than last week", num=-change)
    else:
        trend = phrase("the same as last week")
    return counted(
        "This week: %(active)s of %(num)s student active, %(trend)s.",
        "This week: %(active)s of %(num)s students active, %(trend)s.",
        view.size,
        active=active[0],
        trend=trend,
    )
