"""Who may need the teacher, and why."""

from typing import Any

from umplugin.tables.habits import ATTENTION
from umplugin.views.attention import flagged, quiet_since
from umplugin.views.listing import listing
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    waiting, contacted = flagged(view)
    return {
        "why": view.why(ATTENTION),
        "waiting": len(waiting),
        "contacted": len(contacted),
        "listing": listing(view, "attention", waiting + contacted, size=view.settings.attention.page_rows),
        "quiet_since": quiet_since(view),
    }
