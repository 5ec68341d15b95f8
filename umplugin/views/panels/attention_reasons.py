"""Why one student is on the attention list."""

from typing import Any

from umplugin.tables.habits import ATTENTION
from umplugin.views.attention import contacts
from umplugin.views.view import View


def context(view: View) -> dict[str, Any] | None:
    rows = view.own(ATTENTION)
    return {"row": rows[0], "contacted": contacts(view).get(view.subject)} if rows else None
