"""What students add to their models, and the way to download one."""

import time
from typing import Any, NamedTuple

from umplugin.core.days import WEEK
from umplugin.core.entries import Entry
from umplugin.features.open_model import CONTEXT, DISPUTE, INFERENCES, SETTLED
from umplugin.features.open_model.forms import shown
from umplugin.features.open_model.questionnaire import LONGEST_ANSWER, PARTS, QUESTIONS, READERS
from umplugin.views.listing import listing
from umplugin.views.pages import DIGEST, MY_MODEL, ONE_STUDENT, OVERVIEW, STUDENT_BLOCK, TEACHER_BLOCK, panel
from umplugin.views.view import View

SETTLED_ROWS = 20


class Dispute(NamedTuple):
    said: Entry
    # The teacher's latest reply, which may be to an earlier wording.
    reply: Entry | None

    @property
    def settled(self) -> bool:
        return bool(self.reply and self.reply.value["of"] == self.said.updated)


def disputes_in(view: View) -> list[Dispute]:
    """The latest first."""
    user = view.subject or None
    replies = {(entry.user, entry.key): entry for entry in view.entries(SETTLED, user)}
    said = sorted(view.entries(DISPUTE, user), key=lambda entry: -entry.updated)
    return [
        Dispute(entry, replies.get((entry.user, entry.key))) for entry in said if view.is_student(entry.user)
    ]


@panel({OVERVIEW: 20, ONE_STUDENT: 20})
def disputes(view: View) -> dict[str, Any] | None:
    """What students say is wrong in their models."""
    if not (found := disputes_in(view)):
        return None
    settled = listing(
        view, "settled", [{"dispute": each} for each in found if each.settled], size=SETTLED_ROWS
    )
    return {
        "waiting": [each for each in found if not each.settled],
        "settled": settled,
        "inferences": INFERENCES,
    }


@panel({TEACHER_BLOCK: 40, DIGEST: 20})
def disputes_brief(view: View) -> dict[str, Any] | None:
    """How many students wait for an answer. A digest tells only of those who wrote in the last week."""
    since = time.time() - WEEK if view.path == DIGEST.path else 0
    users = {each.said.user for each in disputes_in(view) if not each.settled and each.said.updated > since}
    return {"count": len(users)} if users else None


@panel({MY_MODEL: 2})
def own_disputes(view: View) -> dict[str, Any] | None:
    """All of a student's disputes, whether or not the part that they are about is still shown."""
    return {"disputes": found, "inferences": INFERENCES} if (found := disputes_in(view)) else None


@panel({STUDENT_BLOCK: 40})
def answered(view: View) -> dict[str, Any] | None:
    """That a teacher has lately dealt with a dispute."""
    replies = (each.reply for each in disputes_in(view) if each.settled)
    return {} if any(reply and reply.updated > time.time() - 2 * WEEK for reply in replies) else None


@panel({ONE_STUDENT: 80, MY_MODEL: 80})
def own_context(view: View) -> dict[str, Any] | None:
    """The questionnaire: a student's own answers, and those shared with the viewer."""
    entries = {entry.key: entry for entry in view.entries(CONTEXT, view.subject)}
    editable = not view.is_teacher and view.can_post("context")
    if not (entries or editable):
        return None
    team: dict[str, dict[str, str]] = {}
    for entry in view.team_entries(CONTEXT):
        team.setdefault(entry.user, {}).update(entry.value)
    names = view.teammates() if team else {}
    return {
        "entries": entries,
        "editable": editable,
        "fields": {**shown(view), **view.draft("context")},
        "rejected": bool(view.draft("context")),
        "team": [(names[user], answers) for user, answers in team.items()],
        "parts": PARTS,
        "questions": QUESTIONS,
        "readers": READERS,
        "longest": LONGEST_ANSWER,
    }


@panel({ONE_STUDENT: 100, MY_MODEL: 100})
def own_download(view: View) -> dict[str, Any]:
    """Links to a student's whole model as files."""
    return {kind: view.student_link(view.subject, f"model.{kind}") for kind in ("json", "owl")}
