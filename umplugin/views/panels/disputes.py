"""What students say is wrong in their models."""

from typing import Any

from umplugin.views.forms import dispute, settle
from umplugin.views.view import View
from umplugin.views.wording import INFERENCES


def context(view: View) -> dict[str, Any] | None:
    user = view.subject or None
    settled = {(entry.user, entry.key, entry.value) for entry in view.entries(settle.KIND, user)}
    disputes = [
        entry
        for entry in view.entries(dispute.KIND, user)
        if (entry.user, entry.key, entry.updated) not in settled and view.is_student(entry.user)
    ]
    disputes.sort(key=lambda entry: -entry.updated)
    return {"disputes": disputes, "inferences": INFERENCES} if disputes else None
