"""The collaboration part of the student's portlet, as the teacher chose it for their team."""

from typing import Any

from umplugin.options import ARMS
from umplugin.tables.collaboration import ASSESSMENT
from umplugin.tables.habits import HINTS
from umplugin.tables.roster import PEOPLE
from umplugin.views.panels.own_assessment import summary
from umplugin.views.panels.own_process import process
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    arm = view.options.arm_of(view.own(PEOPLE)[0]["team"]) if view.options.arms else ARMS[0]
    rows = view.own(ASSESSMENT)
    if arm == "none" or not rows:
        return None
    return {
        **summary(view, rows[0]),
        # The block has room for one thing to try. A study tip takes the place, unless the level is low.
        "has_tip": arm != "process" and (rows[0]["level"] == "low" or not view.own(HINTS)),
        "assessment": arm != "process",
        "process": process(view, rows[0]) if arm != "assessment" else [],
    }
