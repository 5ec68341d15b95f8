"""Who came, when, and for how long."""

from collections import Counter
from typing import Any

from umplugin.core.days import WEEK, day_of
from umplugin.core.phrases import Phrase, counted, phrase
from umplugin.features.activity import RECENT_SESSIONS, SESSIONS, STUDENTS
from umplugin.features.work.panels import visible_tasks
from umplugin.views.pages import MY_MODEL, ONE_STUDENT, OVERVIEW, TEACHER_BLOCK, panel
from umplugin.views.view import View

# A period is 7 times 24 hours, numbered back from 0, so that the latest is whole on a Monday morning too.
PERIODS_IN_BLOCK, MOST_PERIODS = 8, 52
MOST_DAYS_DRAWN = 31


@panel({TEACHER_BLOCK: 10})
def week_brief(view: View) -> dict[str, Any] | None:
    """How many students came in the last 7 days."""
    if view.why(SESSIONS):
        return None
    active = active_by_period(view)
    return {"finding": _trend(view), "values": [active[ago] for ago in reversed(range(PERIODS_IN_BLOCK))]}


def active_by_period(view: View) -> Counter[int]:
    """How many students came in each period."""
    # By user, since the index has the rows in that order.
    lists = (f"group_concat(DISTINCT ({view.course.as_of:d} - {end}) / {WEEK})" for end in ("time", "last"))
    rows = view.select(SESSIONS, "SELECT {} || ',' || {} AS periods FROM facts GROUP BY user".format(*lists))
    periods = (int(ago) for row in rows for ago in set(row["periods"].split(",")))
    return view.remember("active", lambda: Counter(periods))


def _series(view: View, by_period: Counter[int]) -> dict[str, Any]:
    """From the first period with any, ending soon after the last."""
    latest = min(by_period) if min(by_period) > PERIODS_IN_BLOCK else 0
    periods = range(min(max(by_period), latest + MOST_PERIODS - 1), latest - 1, -1)
    days = [day_of(view.course.as_of - (ago + 1) * WEEK + 1, view.course.timezone) for ago in periods]
    return {
        "days": days,
        "labels": list(map(view.language.day, days)),
        "values": [by_period[ago] for ago in periods],
    }


def _series_in_dates(view: View) -> dict[str, Any]:
    """By day, or by seven days from the first."""
    first, last = view.days[0], min(view.days[1], view.today)
    step = 1 if last - first < MOST_DAYS_DRAWN else 7
    query = f"SELECT day - (day - {first}) % {step} AS start, count(DISTINCT user) AS n FROM facts GROUP BY 1"
    came = {row["start"]: row["n"] for row in view.select(SESSIONS, query, dated=True)}
    days = range(first, last + 1) if step == 1 else range(min(came), max(came) + 1, step)[-MOST_PERIODS:]
    return {
        "by_day": step == 1,
        "days": days,
        "labels": list(map(view.language.day, days)),
        "values": [came.get(day, 0) for day in days],
    }


def _trend(view: View) -> Phrase:
    if view.dates:
        [came] = view.select(SESSIONS, "SELECT count(DISTINCT user) AS students FROM facts", dated=True)
        return counted(
            "%(came)s of %(num)s student came in these dates.",
            "%(came)s of %(num)s students came in these dates.",
            len(view.students),
            came=came["students"],
        )
    if not (active := active_by_period(view)):
        return phrase("No student has visited the course yet. This fills once they do.")
    if not (active[0] or active[1]):
        [last] = view.select(SESSIONS, "SELECT max(day) AS day FROM facts")
        return phrase("No student has come since %(date)s.", date=view.language.day(last["day"], year=True))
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
        len(view.students),
        active=active[0],
        trend=trend,
    )


@panel({OVERVIEW: 30}, dated=True)
def activity(view: View) -> dict[str, Any]:
    """Active students, week by week."""
    if not view.select(SESSIONS, "SELECT 1 FROM facts LIMIT 1", dated=True):
        return {"reason": view.why(SESSIONS) or _trend(view)}
    series = _series_in_dates(view) if view.dates else _series(view, active_by_period(view))
    return {"reason": None, "finding": _trend(view), "deadlines": _deadlines(view, series), **series}


def _deadlines(view: View, series: dict[str, Any]) -> list[str]:
    """For each step, the names of the tasks that were due in it."""
    due = [
        (day_of(row["due"], view.course.timezone), row["name"])
        for row in visible_tasks(view)
        if row["due"] and not row["optional"]
    ]
    step = 1 if series.get("by_day") else 7
    return [", ".join(name for day, name in due if 0 <= day - first < step) for first in series["days"]]


PEAK_HOURS = 3


@panel({OVERVIEW: 40}, dated=True)
def rhythm(view: View) -> dict[str, Any] | None:
    """When in the week students start their sessions."""
    query = "SELECT hour, count(*) AS visits FROM facts WHERE opens GROUP BY hour"
    starts = Counter({row["hour"]: row["visits"] for row in view.select(SESSIONS, query, dated=True)})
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


@panel({ONE_STUDENT: 30, MY_MODEL: 85})
def own_activity(view: View) -> dict[str, Any] | None:
    """One student's time in the course."""
    if view.why(SESSIONS):
        return None
    ago = f"({view.course.as_of:d} - time) / {WEEK}"
    query = f"SELECT {ago} AS ago, sum(seconds) / 60.0 AS minutes FROM facts GROUP BY ago"
    minutes = Counter({row["ago"]: row["minutes"] for row in view.select(SESSIONS, query, [view.subject])})
    series = _series(view, minutes) if minutes else {}
    return {"totals": view.own(STUDENTS)[0], "sessions": view.own(RECENT_SESSIONS), **series}
