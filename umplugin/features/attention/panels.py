"""Who may need the teacher, and why."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from umplugin.core.days import DAY, WEEK
from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Row
from umplugin.features.activity import SESSIONS, STUDENTS
from umplugin.features.attention import ATTENTION, CLASS_PACE
from umplugin.features.contact import ASIDE, CONTACT
from umplugin.features.contact.history import contacts_made, moment_of, set_aside
from umplugin.features.work.student_panels import work_of
from umplugin.views.listing import listing
from umplugin.views.pages import DIGEST, ONE_STUDENT, OVERVIEW, TEACHER_BLOCK, panel
from umplugin.views.view import View

WEEKS_SHOWN = 8


class Parts(NamedTuple):
    """Each by rank, but with those who were contacted lately last.

    Whoever is set aside is in no other part.
    """

    new: list[Row]
    still: list[Row]
    recovered: list[Row]
    aside: list[Row]

    def in_block(self, view: View) -> list[Row]:
        return [row for row in self.new if not row["lately"]][: view.settings.attention.portlet_rows]


def parts_of(view: View) -> Parts:
    as_of, parts = view.course.as_of, Parts([], [], [], [])
    rows = view.remember(
        "listed", lambda: [row for row in view.rows(ATTENTION) if row["flagged"] or row["change"]]
    )
    made, aside = contacts_made(view.entries(CONTACT)), set_aside(view.entries(ASIDE), as_of)
    since = as_of - view.settings.attention.contacted_days * DAY
    for row in rows:
        if row["user"] not in aside:
            last = made.get(row["user"], [None])[-1]
            contact = {
                "contacted": last and last.updated,
                "lately": bool(last and moment_of(last, as_of) > since),
            }
            getattr(parts, row["change"] or "still").append(row | contact)
    for part in parts:
        part.sort(key=lambda row: row["lately"])
    parts.aside.extend(
        {"user": user, **entry.value} for user, entry in aside.items() if view.is_student(user)
    )
    return parts


@panel({OVERVIEW: 10})
def attention(view: View) -> dict[str, Any]:
    """Who is new on the list, who is still there, and who has recovered."""
    parts, size = parts_of(view), view.settings.attention.page_rows
    return {
        "why": view.why(ATTENTION),
        **{name: listing(view, name, rows, size=size) for name, rows in parts._asdict().items()},
        "quiet_since": _quiet_since(view),
        "weeks_shown": WEEKS_SHOWN,
        "active_days": partial(_active_days, view),
        "good_news": partial(_good_news, view),
    }


def _good_news(view: View, user: str) -> Phrase | None:
    """What someone who has recovered did last."""
    work = [row for row in work_of(view, user) if (row["handed_in"] or 0) > view.course.as_of - WEEK]
    if work:
        return phrase("handed in “%(name)s”", name=max(work, key=lambda row: row["handed_in"])["task_name"])
    last = view.about(STUDENTS, user)[0]["last_seen"]
    return phrase("last came on %(date)s", date=view.moment(last, clock=False)) if last else None


def _active_days(view: View, user: str) -> list[int]:
    """In each seven days up to the class's last working day, the oldest first."""
    if not (pace := view.rows(CLASS_PACE)):
        return []
    days = view.select(SESSIONS, "SELECT DISTINCT day FROM facts", [user])
    weeks = Counter(max(0, pace[0]["last_busy_day"] - row["day"]) // 7 for row in days)
    return [weeks[ago] for ago in reversed(range(WEEKS_SHOWN))]


def _quiet_since(view: View) -> int | None:
    """The class's last working day, if it has been away for long enough to need saying."""
    days = [row["last_busy_day"] for row in view.rows(CLASS_PACE)]
    return days[0] if days and view.today - days[0] > view.settings.attention.quiet_days else None


@panel({TEACHER_BLOCK: 20})
def attention_brief(view: View) -> dict[str, Any]:
    """The first few who are new this week and have not been contacted."""
    parts = parts_of(view)
    return {"why": view.why(ATTENTION), "rows": parts.in_block(view), "parts": parts}


@panel({DIGEST: 10})
def attention_news(view: View) -> dict[str, Any] | None:
    parts = parts_of(view)
    return {"parts": parts} if parts.new or parts.recovered else None


@panel({ONE_STUDENT: 10})
def attention_reasons(view: View) -> dict[str, Any] | None:
    """Why one student is on the attention list."""
    if not (rows := view.own(ATTENTION)):
        return None
    work = work_of(view, view.subject)
    return {
        "row": rows[0],
        "remarks": rows[0]["remarks"] or [],
        "has_work": bool(work),
        "has_marks": any(row["mark"] is not None for row in work),
    }
