"""When, and for how long, students work."""

from umplugin.core.section import Amount, Positive, Section, setting
from umplugin.core.table import Analysis, Audience

_sessions = Analysis("sessions", "sessions", always=True)

SESSIONS = _sessions.table(
    "student_sessions: user time last day hour opens events seconds",
    "Each session's part of one day: its first and last event, its hour of the week, and 1 "
    "if it is the session's first part.",
    facts=True,
    audience=Audience.OWNER,
    times=("time", "last"),
)
STUDENTS = _sessions.export(
    "students: user name events sessions active_days minutes last_seen",
    "Each student's totals. Minutes are an estimate.",
    audience=Audience.OWNER,
    times=("last_seen",),
    named=True,
    summed_from=SESSIONS,
)
RECENT_SESSIONS = _sessions.table(
    "recent_sessions: user start minutes items",
    "Each student's latest sessions, newest first, with the first activities opened in each.",
    audience=Audience.OWNER,
    times=("start",),
    outline_names=("items",),
    translated=("items",),
)

CLASS_WEEKS = _sessions.table(
    "class_weeks: monday days",
    "The median number of days with a visit in each week, among those who have come.",
)


class SessionSettings(Section):
    gap_minutes: Positive = setting(30, "A longer pause than this ends a session.")
    click_seconds: Amount = setting(
        2, "A view of an assignment this close to another row is part of the same click."
    )


SETTINGS = {"sessions": SessionSettings}
FUNCTIONS = ("student_totals",)
