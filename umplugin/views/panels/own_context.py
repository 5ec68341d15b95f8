"""The questionnaire: a student's own answers, and those shared with the viewer."""

from typing import Any

from umplugin.views.forms.context import shown
from umplugin.views.questionnaire import KIND, LONGEST_ANSWER, PARTS, QUESTIONS, READERS
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    entry = next(iter(view.entries(KIND, view.subject)), None)
    editable = not view.is_teacher and view.can_post("context")
    if not (entry or editable):
        return None
    shared = view.team_entries(KIND)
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
