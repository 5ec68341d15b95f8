"""Who may need the teacher, and why."""

import time
from collections import Counter
from functools import partial
from typing import Any

from umplugin.core.days import DAY
from umplugin.core.table import Row
from umplugin.features.activity import SESSIONS
from umplugin.features.attention import ATTENTION, CLASS_PACE, CONTACTED
from umplugin.features.work.student_panels import work_of
from umplugin.views.listing import listing
from umplugin.views.pages import ONE_STUDENT, OVERVIEW, TEACHER_BLOCK, panel
from umplugin.views.view import View

WEEKS_SHOWN = 8


@panel({OVERVIEW: 10})
def attention(view: View) -> dict[str, Any]:
    """Who may need the teacher, and why."""
    waiting, contacted = flagged(view)
    return {
        "why": view.why(ATTENTION),
        "waiting": len(waiting),
        "contacted": len(contacted),
        "listing": listing(view, "attention", waiting + contacted, size=view.settings.attention.page_rows),
        "quiet_since": quiet_since(view),
        "weeks_shown": WEEKS_SHOWN,
        "active_days": partial(_active_days, view),
    }


def _active_days(view: View, user: str) -> list[int]:
    """In each seven days up to the class's last working day, the oldest first."""
    if not (pace := view.rows(CLASS_PACE)):
        return []
    last = pace[0]["last_busy_day"]
    days = view.select(SESSIONS, "SELECT DISTINCT day FROM facts", [user])
    weeks = Counter(max(0, last - row["day"]) // 7 for row in days)
    return [weeks[ago] for ago in reversed(range(WEEKS_SHOWN))]


@panel({TEACHER_BLOCK: 20})
def attention_brief(view: View) -> dict[str, Any]:
    """The first few students who may need the teacher and have not been contacted."""
    waiting, contacted = flagged(view)
    rows = waiting[: view.settings.attention.portlet_rows]
    return {
        "why": view.why(ATTENTION),
        "rows": rows,
        "more": len(waiting) - len(rows),
        "contacted": len(contacted),
    }


@panel({ONE_STUDENT: 10})
def attention_reasons(view: View) -> dict[str, Any] | None:
    """Why one student is on the attention list."""
    rows = view.own(ATTENTION)
    if not rows:
        return None
    work = work_of(view, view.subject)
    return {
        "row": rows[0],
        "remarks": rows[0]["remarks"] or [],
        "has_work": bool(work),
        "has_marks": any(row["mark"] is not None for row in work),
        "contacted": contacts(view).get(view.subject),
    }


def contacts(view: View) -> dict[str, int]:
    """When each student was last marked as contacted, if that was lately."""
    since = time.time() - view.settings.attention.contacted_days * DAY
    return {entry.user: entry.updated for entry in view.entries(CONTACTED) if entry.updated >= since}


def flagged(view: View) -> tuple[list[Row], list[Row]]:
    """Students with reasons, in order: those still to be contacted, and those who have been."""
    rows = view.remember("flagged", lambda: [row for row in view.rows(ATTENTION) if row["flagged"]])
    contacted = contacts(view)
    return (
        [row for row in rows if row["user"] not in contacted],
        [row | {"contacted": contacted[row["user"]]} for row in rows if row["user"] in contacted],
    )


def quiet_since(view: View) -> int | None:
    """The class's last working day, if it has been away for long enough to need saying."""
    days = [row["last_busy_day"] for row in view.rows(CLASS_PACE)]
    return days[0] if days and view.today - days[0] > view.settings.attention.quiet_days else None
