"""When, and for how long, students work."""

from umplugin.tables.table import Audience, Table

STUDENTS = Table(
    "students",
    "sessions",
    ("user", "name", "events", "sessions", "active_days", "minutes", "last_seen"),
    "Each student's totals. Minutes are an estimate.",
    people=("user",),
    audience=Audience.OWNER,
    times=("last_seen",),
    named=True,
)
ACTIVITY = Table(
    "activity",
    "sessions",
    ("user", "days", "day_minutes", "hours", "spells"),
    "Each student's active days in order, the minutes on each, and the hours of the week "
    "(0 is Monday's first) in which their sessions began; and their spells, for `days.weekly_visitors`.",
    people=("user",),
    audience=Audience.OWNER,
    exported=False,
)
RECENT_SESSIONS = Table(
    "recent_sessions",
    "sessions",
    ("user", "start", "minutes", "items"),
    "Each student's latest sessions, newest first, with the first activities opened in each.",
    people=("user",),
    audience=Audience.OWNER,
    times=("start",),
    exported=False,
    outline_names=("items",),
    translated=("items",),
)
CLASS_ACTIVITY = Table(
    "class_visitors",
    "sessions",
    ("students", "times", "visitors"),
    "The class's size and `days.weekly_visitors`, so that a large class's portlet reads one row.",
    exported=False,
)
