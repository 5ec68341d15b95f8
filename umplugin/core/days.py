"""Days and weeks in a course's time zone. Days count from 1970-01-01; weeks begin on Monday."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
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


class Dates(NamedTuple):
    """The times after `since`, up to and with `until`."""

    since: int
    until: int


def midnight(day: date, timezone: str) -> int:
    return int(datetime.combine(day, datetime.min.time(), ZoneInfo(timezone)).timestamp())


def last_midnight(time: int, timezone: str) -> int:
    return midnight(date_of(day_of(time, timezone)), timezone)
