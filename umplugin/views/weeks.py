"""Weekly series, totalled over the students whom the viewer may see."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import chain

from umplugin.days import DAY, EPOCH, WEEK, monday_of, weekly_visitors
from umplugin.tables import Row
from umplugin.tables.collaboration import PERIOD, WEEKLY
from umplugin.tables.sessions import ACTIVITY, CLASS_ACTIVITY
from umplugin.views.view import View

MOST_WEEKS = 52


def weeks_ago(view: View, day: int) -> int:
    """0 for the seven days up to today. Counting back keeps this week whole on a Monday morning."""
    return (view.today - day) // 7


def visitors(view: View) -> tuple[list[int], list[int]]:
    """`days.weekly_visitors` of the students in view."""
    if view.whole_class and (stored := view.rows(CLASS_ACTIVITY)):
        return stored[0]["times"], stored[0]["visitors"]
    return view.remember("visitors", lambda: weekly_visitors(chain(*map(_spells, view.rows(ACTIVITY)))))


def _spells(activity: Row) -> list[list[int]]:
    """Results of format 2 have only days, and serve until the next run."""
    if "spells" in activity:
        return activity["spells"]
    days = activity["days"]
    return [
        [day * DAY, min(day, following - 7) * DAY]
        for day, following in zip(days, [*days[1:], 10**6], strict=False)
    ]


def active_students(view: View) -> Counter[int]:
    """How many students came in each period of 7 times 24 hours, counted back from 0."""
    (times, counts), now = visitors(view), view.course.as_of
    if not times:
        return Counter()
    latest = max(0, (now - times[-1]) // WEEK)
    periods = range(latest, min((now - times[0]) // WEEK, latest + MOST_WEEKS + 9) + 1)
    return +Counter({ago: counts[bisect_right(times, now - ago * WEEK) - 1] for ago in periods})


def recent_series(view: View, by_week: Counter[int]) -> tuple[list[str], list[float]]:
    """The first day and the value of each week from the first with any, ending soon after the last."""
    latest = min(by_week) if min(by_week) > 8 else 0
    weeks = range(min(max(by_week), latest + MOST_WEEKS - 1), latest - 1, -1)
    return [view.language.day(view.today - 7 * week - 6) for week in weeks], [by_week[week] for week in weeks]


def forum_weeks(view: View) -> range:
    """The Mondays of the forum period."""
    [period] = view.rows(PERIOD)
    return range(monday_of(period["first_day"]), period["last_day"] + 1, 7)[-MOST_WEEKS:]


def forum_series(weeks: range, rows: Iterable[Row], count: str = "n_msg") -> list[int]:
    """The sum of one count in each week, over rows of the weekly table."""
    totals: Counter[int] = Counter()
    for row in rows:
        totals[(date.fromisoformat(row["week"]) - EPOCH).days] += row[count]
    return [totals[week] for week in weeks]


def weekly_by_student(view: View) -> dict[str, list[Row]]:
    def group() -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = {user: [] for user in view.students}
        for row in view.rows(WEEKLY):
            rows[row["user"]].append(row)
        return rows

    return view.remember("weekly by student", group)
