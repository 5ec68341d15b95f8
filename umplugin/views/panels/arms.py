"""How teams with different portlets compare."""

from typing import Any

from umplugin.tables.collaboration import ARMS
from umplugin.views import wording
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    if not (
        view.whole_class and any(row["is_team"] and row["group"] in view.options.arms for row in view.groups)
    ):
        return None
    rows = view.rows(ARMS)
    if not rows:
        return {"rows": []}
    leader = max(rows, key=lambda row: row["after"] - (row["before"] or 0))
    clear = leader["p"] is not None and leader["p"] < view.settings.collaboration.arm_p
    return {"rows": rows, "leader": leader, "clear": clear, "arms": wording.ARMS}
