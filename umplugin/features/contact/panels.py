"""A student's history, and what came of the latest messages."""

from functools import partial
from typing import Any

from umplugin.core.phrases import N_
from umplugin.core.table import Row
from umplugin.features.contact import ASIDE, CONTACT, FOLLOW_UP
from umplugin.features.contact.forms import LONGEST_NOTE
from umplugin.features.contact.history import UNDOABLE, contacts_made, history, kind_of, set_aside
from umplugin.features.contact.letters import SUPPLIED
from umplugin.features.work import WORK_STATES
from umplugin.views.pages import ONE_STUDENT, OVERVIEW, panel
from umplugin.views.view import View

WORDS = {
    "message": N_("Message"),
    "mail_merge": N_("Message, by mail merge"),
    "unreached": N_("A message could not be delivered"),
    "other": N_("Contact by other means"),
    "undone": N_("The last contact outside the course was taken back"),
    "note": N_("Note"),
    "left": N_("Set aside as having left"),
    "aside": N_("Set aside for a time"),
    "back": N_("No longer set aside"),
}


@panel({ONE_STUDENT: 16})
def own_history(view: View) -> dict[str, Any] | None:
    """What the course's teachers have done about one student, the latest first."""
    entries = history(partial(view.entries, user=view.subject))[::-1]
    if not (entries or view.can_post("note")):
        return None
    made = contacts_made(view.entries(CONTACT, view.subject)).get(view.subject, [])
    return {
        "entries": [(entry, WORDS[kind_of(entry)]) for entry in entries],
        "supplied": {key: view.language.gettext(template.name) for key, template in SUPPLIED.items()},
        "undoable": next((entry for entry in reversed(made) if kind_of(entry) in UNDOABLE), None),
        "aside": set_aside(view.entries(ASIDE, view.subject), view.course.as_of).get(view.subject),
        "longest": LONGEST_NOTE,
    }


@panel({OVERVIEW: 15})
def follow_up(view: View) -> dict[str, Any] | None:
    """For each of the latest days of writing, those written to beside the flagged who were not."""
    days: dict[int, dict[bool, list[Row]]] = {}
    aside = set_aside(view.entries(ASIDE), view.course.as_of)
    flagged = "flagged" if view.viewer.grades else "flagged_without_marks"
    for row in view.rows(FOLLOW_UP):
        if row["written"] or (row[flagged] and row["user"] not in aside):
            days.setdefault(row["day"], {True: [], False: []})[row["written"]].append(row)
    rounds = [
        (day, *map(_counts, days[day].values())) for day in sorted(days, reverse=True) if days[day][True]
    ]
    return {"rounds": rounds, "has_work": not view.why(WORK_STATES)} if rounds else None


def _counts(rows: list[Row]) -> Row:
    return {"all": len(rows)} | {name: sum(row[name] for row in rows) for name in ("came", "handed_in")}
