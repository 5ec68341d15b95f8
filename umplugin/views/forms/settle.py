"""A teacher marks a dispute as dealt with. The student's words stay."""

from collections.abc import Mapping

from umplugin.views.forms import Form, dispute
from umplugin.views.view import View

KIND = "settled"


def save(view: View, fields: Mapping[str, str]) -> None:
    for entry in view.entries(dispute.KIND, fields.get("user", "")):
        if entry.key == fields.get("inference"):
            # Its time, so that a later dispute of the same thing shows again.
            view.put(KIND, entry.key, entry.updated, user=entry.user)


FORM = Form("teacher", save, "overview", premise=dispute.premise)
