"""Whose enrolment makes them one of the class.

The course's end date is only a hint: it is often last year's.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from umplugin.core.days import DAY

# Activity this close to the end date belongs to the end.
ABOUT_THEN = 28 * DAY
# So many enrolled after the end date are a new class, and not a resit.
NEW_CLASS = 3
LONG_GONE = 112 * DAY

# Each user's first and last event.
Seen = Mapping[int, tuple[int, int]]


def enrolled_at(row: Any) -> int:
    """Moodle offers the course's start date as the enrolment's, whenever the person is added."""
    return max(row.timestart, row.timecreated)


def current_enrolments(rows: Sequence[Any], end: int, as_of: int, seen: Seen) -> set[int]:
    """Of the rows of people with a gradebook role: those active now, or when the class ended."""

    def active(time: int) -> set[int]:
        return {
            row.userid
            for row in rows
            if row.enabled
            and row.timestart <= time
            and not 0 < row.timeend < time
            # A restore makes enrolments anew, after what their holders did.
            and (row.timecreated <= as_of or row.userid in seen)
        }

    last = {row.userid: seen[row.userid][1] for row in rows if row.userid in seen}
    if 0 < end < as_of:
        newcomers = {row.userid for row in rows if end < enrolled_at(row) <= as_of and row.enabled}
        newcomers -= {user for user in last if seen[user][0] <= end}
        at_the_end = sum(seen[user][0] <= end <= time + ABOUT_THEN for user, time in last.items())
        later = sum(time > end + ABOUT_THEN for time in last.values())
        # A few who come when the old class has long gone are a class too.
        small_class = (
            len(newcomers & last.keys()) > 1
            and min(seen[user][0] for user in newcomers & last.keys()) > end + LONG_GONE
        )
        over = len(newcomers) < NEW_CLASS and 2 * later <= at_the_end and not small_class
        classes = [active(time) for time in [end] * over + [as_of, max(last.values(), default=as_of)]]
        # An account that nobody uses, with no end to its enrolment, is no class.
        used = (users for users in classes if users & (last.keys() | newcomers))
        return next(used, next(filter(None, classes), set()))
    return active(as_of)
