"""One thing that a student might try."""

from typing import Any

from umplugin.tables.habits import HINTS
from umplugin.views.prompts import note_prompts
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    if not (rows := view.own(HINTS)):
        return None
    note_prompts(view, actions=[rows[0]["action"]])
    return {"hint": rows[0]["hint"]}
