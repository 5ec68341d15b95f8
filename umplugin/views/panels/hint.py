"""A study tip, where the block has nothing else for the student to try."""

from typing import Any

from umplugin.views.panels import level_brief
from umplugin.views.panels.own_habits import study_tip
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    if (level_brief.context(view) or {}).get("has_tip"):
        return None
    return {"hint": hint} if (hint := study_tip(view)) else None
