"""The course's options, and notes about its data."""

from typing import Any

from umplugin.core.roster import NOTES
from umplugin.features.collaboration import wording
from umplugin.features.roster.forms import choices
from umplugin.views.pages import OPTIONS_PAGE, OVERVIEW, panel
from umplugin.views.view import View


@panel({OVERVIEW: 90, OPTIONS_PAGE: 90})
def notes(view: View) -> dict[str, Any] | None:
    """What the reader of these pages should know about their data."""
    everything = view.path == OPTIONS_PAGE.path
    notes = [row["note"] for row in view.rows(NOTES) if everything or not row["note"].get("housekeeping")]
    return {"notes": notes} if notes and view.whole_class else None


@panel({OPTIONS_PAGE: 10})
def options(view: View) -> dict[str, Any]:
    """The course's options."""
    offered = {kind: choices(view, kind) for kind in ("forum", "grouping", "outcome")}
    return {"offered": offered, "teams": [row for row in view.groups if row["is_team"]], "arms": wording.ARMS}
