"""The course's options."""

from typing import Any

from umplugin.views import wording
from umplugin.views.forms.options import choices
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    offered = {kind: choices(view, kind) for kind in ("forum", "grouping", "outcome")}
    return {"offered": offered, "teams": [row for row in view.groups if row["is_team"]], "arms": wording.ARMS}
