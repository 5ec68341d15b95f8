"""Which material is ignored, skimmed or liked."""

from typing import Any

from umplugin.tables import Row
from umplugin.tables.roster import ITEMS
from umplugin.tables.routes import MATERIAL
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    rows, few_share = view.rows(MATERIAL), view.settings.patterns.few_share
    ignored = {row["item"]: row for row in rows if row["share"] < few_share}
    # An ignored book speaks for its chapters.
    rows = [row for row in rows if row["parent"] not in ignored]
    opened = [row for row in rows if row["item"] not in ignored]
    return {
        "why": view.why(MATERIAL),
        "from_log_alone": not any(item["section"] for item in view.rows(ITEMS)),
        "rows": rows,
        "by_verdict": {
            "ignored": [row for row in rows if row["item"] in ignored],
            "skimmed": _mostly("skimmed", opened),
            "liked": _mostly("liked", opened),
        },
    }


def _mostly(verdict: str, rows: list[Row]) -> list[Row]:
    """Those with this verdict from most of their readers, the clearest first."""
    chosen = [row for row in rows if 2 * row[verdict] > row["opened"]]
    return sorted(chosen, key=lambda row: -row[verdict] / row["opened"])
