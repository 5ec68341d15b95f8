"""The first few students who may need the teacher and have not been contacted."""

from typing import Any

from umplugin.tables.habits import ATTENTION, FLAGGED
from umplugin.views.attention import contacts
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    contacted = {row["user"] for row in view.about(ATTENTION, contacts(view)) if row["flagged"]}
    shown = view.settings.attention.portlet_rows
    leading = view.leading(ATTENTION, shown + len(contacted))
    rows = [row for row in leading if row["flagged"] and row["user"] not in contacted][:shown]
    stored = view.rows(FLAGGED) if view.whole_class else []
    flagged = stored[0]["students"] if stored else sum(row["flagged"] for row in view.rows(ATTENTION))
    return {
        "why": view.why(ATTENTION),
        "rows": rows,
        "more": flagged - len(contacted) - len(rows),
        "contacted": len(contacted),
    }
