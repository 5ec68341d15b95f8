"""Forum counts by calendar week."""

from collections import Counter
from collections.abc import Collection, Iterable

from umplugin.core.days import monday_of
from umplugin.core.table import Row
from umplugin.features.collaboration import FORUM_COUNTS, PERIOD
from umplugin.features.collaboration.totals import MONDAY, SUMS
from umplugin.views.view import View

MOST_WEEKS = 52


def forum_weeks(view: View) -> range:
    """The Mondays of the forum period."""
    [period] = view.rows(PERIOD)
    return range(monday_of(period["first_day"]), period["last_day"] + 1, 7)[-MOST_WEEKS:]


def counts_of(view: View, users: Collection[str], dated: bool = False) -> list[Row]:
    query = f"SELECT user, team, {MONDAY} AS monday, {SUMS} FROM facts GROUP BY user, team, monday"
    return view.select(FORUM_COUNTS, query, users, dated)


def forum_series(weeks: range, rows: Iterable[Row], count: str = "n_msg") -> list[int]:
    totals: Counter[int] = Counter()
    for row in rows:
        totals[row["monday"]] += row[count]
    return [totals[week] for week in weeks]
