"""One student's visits, work, marks and contacts on one line of time."""

from collections import Counter
from typing import Any

from umplugin.core.days import day_of, monday_of
from umplugin.features.activity import CLASS_WEEKS, SESSIONS
from umplugin.features.attention import CLASS_PACE
from umplugin.features.contact import CONTACT
from umplugin.features.contact.history import contacts_made, moment_of
from umplugin.features.work.student_panels import work_of
from umplugin.views.pages import ONE_STUDENT, panel
from umplugin.views.view import View

MOST_WEEKS = 60


@panel({ONE_STUDENT: 12})
def timeline(view: View) -> dict[str, Any] | None:
    """From the class's first week to today, empty weeks included."""
    days = [row["day"] for row in view.select(SESSIONS, "SELECT DISTINCT day FROM facts", [view.subject])]
    work = [
        row | {"day": day_of(time, view.course.timezone)}
        for row in work_of(view, view.subject)
        if (time := row["handed_in"] or row["due"] or row["marked"]) and row["state"] != "due"
    ]
    work = [row for row in work if row["day"] <= view.today]
    made = contacts_made(view.entries(CONTACT, view.subject)).get(view.subject, [])
    contacts = [
        min(day_of(moment_of(entry, view.course.as_of), view.course.timezone), view.today) for entry in made
    ]
    of_class = [day for row in view.rows(CLASS_PACE) for day in (row["first_day"], row["last_busy_day"])]
    if not (known := [*days, *of_class, *contacts, *(row["day"] for row in work)]):
        return None
    # A course that ended long ago would leave its own weeks no room.
    last = monday_of(view.today if view.today - max(known) < 7 * MOST_WEEKS / 2 else max(known))
    mondays = range(monday_of(min(known)), last + 1, 7)[-MOST_WEEKS:]
    own, usual = Counter(map(monday_of, days)), {row["monday"]: row["days"] for row in view.rows(CLASS_WEEKS)}
    return {
        "mondays": mondays,
        "days": [own[monday] for monday in mondays] if view.course.has_log else [],
        "usual": [usual.get(monday, 0) for monday in mondays] if usual else [],
        "contacts": [day for day in contacts if day >= mondays[0]],
        "work": [row for row in work if row["day"] >= mondays[0]],
    }
