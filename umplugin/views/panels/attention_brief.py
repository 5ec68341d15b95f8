"""The first few students who may need the teacher and have not been contacted."""

from typing import Any

from umplugin.tables.habits import ATTENTION
from umplugin.views.attention import flagged
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    waiting, contacted = flagged(view)
    rows = waiting[: view.settings.attention.portlet_rows]
    return {
        "why": view.why(ATTENTION),
        "rows": rows,
        "more": len(waiting) - len(rows),
        "contacted": len(contacted),
    }
