"""When, and for how long, students work."""

from umplugin.core.catalogue import Analysis
from umplugin.core.section import Amount, Positive, Section, setting
from umplugin.core.table import Audience, Table, facts

SESSIONS = facts(
    "student_sessions",
    "sessions",
    ("time", "last", "day", "hour", "opens", "events", "seconds"),
    "Each session's part of one day: its first and last event, its hour of the week, and 1 "
    "if it is the session's first part.",
    audience=Audience.OWNER,
    times=("time", "last"),
)
STUDENTS = Table(
    "students",
    "sessions",
    ("user", "name", "events", "sessions", "active_days", "minutes", "last_seen"),
    "Each student's totals. Minutes are an estimate.",
    audience=Audience.OWNER,
    times=("last_seen",),
    named=True,
    summed_from=SESSIONS,
)
RECENT_SESSIONS = Table(
    "recent_sessions",
    "sessions",
    ("user", "start", "minutes", "items"),
    "Each student's latest sessions, newest first, with the first activities opened in each.",
    audience=Audience.OWNER,
    times=("start",),
    exported=False,
    outline_names=("items",),
    translated=("items",),
)


class SessionSettings(Section):
    gap_minutes: Positive = setting(30, "A longer pause than this ends a session.")
    click_seconds: Amount = setting(
        2, "A view of an assignment this close to another row is part of the same click."
    )


ANALYSES = (Analysis("sessions", "sessions", always=True),)
SETTINGS = {"sessions": SessionSettings}
FUNCTIONS = ("student_totals",)
