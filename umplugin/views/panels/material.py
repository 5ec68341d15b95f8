"""Material that few students open."""

from collections import Counter
from typing import Any

from umplugin.tables import Row
from umplugin.tables.roster import ITEMS
from umplugin.tables.routes import MATERIAL_ITEMS, STUDENT_MATERIAL
from umplugin.views.view import View

# The rest are in the table behind the chart.
BARS = 8


def context(view: View) -> dict[str, Any]:
    material, few_share = (
        view.remember("material shares", lambda: _shares(view)),
        view.settings.patterns.few_share,
    )
    neglected = {row["item"]: row for row in material if row["share"] < few_share}
    # A neglected book speaks for its chapters.
    rows = [row for row in neglected.values() if row["parent"] not in neglected]
    return {
        "why": view.why(MATERIAL_ITEMS),
        "from_log_alone": not any(item["section"] for item in view.rows(ITEMS)),
        "total": len(material),
        "neglected": len(neglected),
        "few_share": few_share,
        "rows": rows,
        "bars": rows[:BARS],
    }


def _shares(view: View) -> list[Row]:
    students = view.rows(STUDENT_MATERIAL)
    opened = Counter(item for row in students for item in row["opened"])
    barred = Counter(item for row in students for item in row["barred"])
    rows = [
        {**item, "opened": opened[number], "students": able, "share": opened[number] / able}
        for number, item in enumerate(view.rows(MATERIAL_ITEMS))
        if (able := len(students) - barred[number])
    ]
    return sorted(rows, key=lambda row: row["share"])
