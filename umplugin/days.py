"""Days and weeks in a course's time zone. Days count from 1970-01-01; weeks begin on Monday."""

from datetime import date, datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

DAY = 86_400
EPOCH = date(1970, 1, 1)
Days = TypeVar("Days")


def day_of(time: float, timezone: str) -> int:
    return (datetime.fromtimestamp(time, ZoneInfo(timezone)).date() - EPOCH).days


def date_of(day: int) -> date:
    return EPOCH + timedelta(days=int(day))


def weekday_of(day: Days) -> Days:
    """0 for Monday; of a number or of an array."""
    return (day + 3) % 7  # type: ignore[operator]


def monday_of(day: Days) -> Days:
    return day - weekday_of(day)  # type: ignore[operator]
