"""The dates that a page's address chooses: `dates=7` or `28` for the last days, or `since` and `until`."""

from collections.abc import Mapping
from datetime import date

from umplugin.core.days import DAY, Dates, date_of, day_of, midnight
from umplugin.core.errors import InputError
from umplugin.store import CourseInfo

KEYS = ("dates", "since", "until")


def dates_in(query: Mapping[str, str], course: CourseInfo) -> Dates | None:
    """Two dates are whole days in the course's zone, in either order, and either may be left out."""
    last, since, until = (query.get(key, "") for key in KEYS)
    if course.digests and last in ("7", "28"):
        return Dates(course.as_of - int(last) * DAY, course.as_of)
    if not (course.digests and (since or until)):
        return None
    try:
        today = date_of(day_of(course.as_of, course.timezone))
        first, final = sorted(
            date.fromisoformat(text)
            for text in (since or min("1970-01-02", until), until or max(str(today), since))
        )
        return Dates(
            midnight(first, course.timezone) - 1, midnight(final + date.resolution, course.timezone) - 1
        )
    except (ValueError, OverflowError):
        raise InputError("Write dates as 2025-11-30.") from None
