"""Which material is liked, skimmed or ignored, among the students whom the viewer may see."""

from collections import Counter
from itertools import chain
from typing import Any

from umplugin.tables import Row
from umplugin.tables.recommendations import MATERIAL, RECEPTION
from umplugin.views.view import View

VERDICTS = ("liked", "skimmed", "ignored")


def context(view: View) -> dict[str, Any]:
    rows = view.remember("reception totals", lambda: _totals(view))
    strength = {
        "liked": lambda row: -row["liked"] / row["offered"],
        "skimmed": lambda row: -row["skimmed"] / row["offered"],
        "ignored": lambda row: row["opened"] / row["offered"],
    }
    by_verdict = {
        verdict: sorted((row for row in rows if row["verdict"] == verdict), key=strength[verdict])
        for verdict in VERDICTS
    }
    return {"why": view.why(RECEPTION), "rows": rows, "by_verdict": by_verdict}


def _totals(view: View) -> list[Row]:
    """Material that is hidden, or whose week is yet to come, cannot be said to be ignored and is left out."""
    students = view.rows(RECEPTION)
    liked, skimmed, unclear, restricted = (
        Counter(chain.from_iterable(row[column] for row in students))
        for column in ("liked", "skimmed", "unclear", "restricted")
    )
    totals = []
    for page in view.rows(MATERIAL):
        item = page["item"]
        opened = liked[item] + skimmed[item] + unclear[item]
        offered = len(students) if page["offered_to"] == "all" else opened + restricted[item]
        if not offered or page["offered_to"] == "none" or page["upcoming"]:
            continue
        verdict = ""
        if opened / offered < view.settings.preferences.ignored_share:
            verdict = "ignored"
        elif liked[item] != skimmed[item] and max(liked[item], skimmed[item]) >= unclear[item]:
            verdict = "liked" if liked[item] > skimmed[item] else "skimmed"
        counts = {"liked": liked[item], "skimmed": skimmed[item], "opened": opened, "offered": offered}
        totals.append({**page, **counts, "verdict": verdict})
    return totals
