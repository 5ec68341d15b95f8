"""Days and weeks in a course's time zone. Days count from 1970-01-01; weeks begin on Monday."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import accumulate
from typing import Any
from zoneinfo import ZoneInfo

DAY = 86_400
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


def weekly_visitors(visits: Iterable[list[int]]) -> list[tuple[int, int]]:
    """From each person's days in order: each day, with how many came in the seven days up to it, if any."""
    changes: Counter[int] = Counter()
    for days in visits:
        for day, following in zip(days, [*days[1:], None], strict=False):
            changes[day] += 1
            changes[day + 7 if following is None else min(day + 7, following)] -= 1
    span = range(min(changes, default=0), max(changes, default=0))
    return [pair for pair in zip(span, accumulate(changes[day] for day in span), strict=True) if pair[1]]
