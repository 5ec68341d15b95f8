"""How many students came in the last 7 days."""

from typing import Any

from umplugin.days import WEEK, day_of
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
        last_day = day_of(visitors(view)[0][-1] - WEEK, view.course.timezone)
        return phrase("No student has come since %(date)s.", date=view.language.day(last_day, year=True))
    change = active[0] - active[1]
    if not active[1]:
        trend = phrase("after none in the 7 before")
    elif change > 0:
        trend = phrase("%(num)s more than in the 7 before", num=change)
    elif change < 0:
        trend = phrase("%(num)s fewer than in the 7 before", num=-change)
    else:
        trend = phrase("as many as in the 7 before")
    return counted(
        "Last 7 days: %(active)s of %(num)s student came, %(trend)s.",
        "Last 7 days: %(active)s of %(num)s students came, %(trend)s.",
        view.size,
        active=active[0],
        trend=trend,
    )
