"""Up to three things that a student might open next."""

from typing import Any

from umplugin.tables.recommendations import RECOMMENDATIONS
from umplugin.views.prompts import note_prompts
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    rows = view.own(RECOMMENDATIONS)
    note_prompts(view, items=[row["item"] for row in rows])
    return {"rows": rows, "why": view.why(RECOMMENDATIONS)}
