"""Days and weeks in a course's time zone. Days count from 1970-01-01; weeks begin on Monday."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import accumulate
from typing import Any
from zoneinfo import ZoneInfo

HOUR = 3_600
DAY = 24 * HOUR
WEEK = 7 * DAY
EPOCH = date(1970, 1, 1)


def day_of(time: float, timezone: str) -> int:
    return (datetime.fromtimestamp(time, ZoneInfo(timezone)).date() - EPOCH).days


def date_of(day: int) -> date:
    return EPOCH + timedelta(days=int(day))


def weekday_of(day: Any) -> Any:
    """0 for Monday; of a number or of an array."""
    return (day + 3) % 7


def monday_of(day: Any) -> Any:
    return day - weekday_of(day)


def weekly_visitors(spells: Iterable[Sequence[int]]) -> tuple[list[int], list[int]]:
    """Each time from which the number who came in the last 7 times 24 hours changes, and that number.

    A spell is the first and last of one person's events with no week-long gap between them.
    """
    changes: Counter[int] = Counter()
    for first, last in spells:
        changes[first] += 1
        changes[last + WEEK] -= 1
    times = sorted(changes)
    return times, list(accumulate(changes[time] for time in times))
