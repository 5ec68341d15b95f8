"""The questionnaire: a student's own answers, and those shared with the viewer."""

from typing import Any

from umplugin.views.questionnaire import KIND, LONGEST_ANSWER, PARTS, QUESTIONS, READERS
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    entry = next(iter(view.entries(KIND, view.subject)), None)
    editable = not view.is_teacher and view.can_post("context")
    if not (entry or editable):
        return None
    fields = {**entry.value, "readers": entry.readers} if entry else {"readers": "nobody"}
    rejected = view.rejection if view.rejection and view.rejection.form == "context" else None
    shared = view.team_entries(KIND)
    names = view.teammates() if shared else {}
    return {
        "entry": entry,
        "editable": editable,
        "fields": {**fields, **rejected.fields} if rejected else fields,
        "rejected": bool(rejected),
        "team": [(names[teammate.user], teammate.value) for teammate in shared],
        "parts": PARTS,
        "questions": QUESTIONS,
        "readers": READERS,
        "longest": LONGEST_ANSWER,
    }
