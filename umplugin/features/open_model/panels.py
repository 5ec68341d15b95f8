"""What students add to their models, and the way to download one."""

from typing import Any

from umplugin.features.open_model import CONTEXT, DISPUTE, INFERENCES, SETTLED
from umplugin.features.open_model.forms import shown
from umplugin.features.open_model.questionnaire import LONGEST_ANSWER, PARTS, QUESTIONS, READERS
from umplugin.views.pages import MY_MODEL, ONE_STUDENT, OVERVIEW, panel
from umplugin.views.view import View


@panel({OVERVIEW: 20, ONE_STUDENT: 20})
def disputes(view: View) -> dict[str, Any] | None:
    """What students say is wrong in their models."""
    user = view.subject or None
    settled = {(entry.user, entry.key, entry.value) for entry in view.entries(SETTLED, user)}
    disputes = [
        entry
        for entry in view.entries(DISPUTE, user)
        if (entry.user, entry.key, entry.updated) not in settled and view.is_student(entry.user)
    ]
    disputes.sort(key=lambda entry: -entry.updated)
    return {"disputes": disputes, "inferences": INFERENCES} if disputes else None


@panel({ONE_STUDENT: 80, MY_MODEL: 80})
def own_context(view: View) -> dict[str, Any] | None:
    """The questionnaire: a student's own answers, and those shared with the viewer."""
    entry = next(iter(view.entries(CONTEXT, view.subject)), None)
    editable = not view.is_teacher and view.can_post("context")
    if not (entry or editable):
        return None
    shared = view.team_entries(CONTEXT)
    names = view.teammates() if shared else {}
    return {
        "entry": entry,
        "editable": editable,
        "fields": {**shown(view), **view.draft("context")},
        "rejected": bool(view.draft("context")),
        "team": [(names[teammate.user], teammate.value) for teammate in shared],
        "parts": PARTS,
        "questions": QUESTIONS,
        "readers": READERS,
        "longest": LONGEST_ANSWER,
    }


@panel({ONE_STUDENT: 100, MY_MODEL: 100})
def own_download(view: View) -> dict[str, Any]:
    """Links to a student's whole model as files."""
    return {kind: view.student_link(view.subject, f"model.{kind}") for kind in ("json", "owl")}
