"""What the reader of these pages should know about their data."""

from typing import Any

from umplugin.tables.roster import NOTES
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    notes = [row["note"] for row in view.rows(NOTES)]
    return {"notes": notes} if notes and view.whole_class else None
