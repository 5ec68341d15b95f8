"""One student's topics and expertise, and the counts behind each page's preference."""

from typing import Any

from umplugin.phrases import N_
from umplugin.tables.recommendations import EXPERTISE, PREFERENCE_MODEL, PREFERENCES, RATING, SIGNALS
from umplugin.views.view import View

LEVEL_NAMES = {"beginning": N_("Beginning"), "intermediate": N_("Intermediate"), "advanced": N_("Advanced")}


def context(view: View) -> dict[str, Any]:
    pages, topics = view.own(PREFERENCES), view.own(EXPERTISE)
    # Ratings and signals are read as they stand, so that they show before the next run.
    ratings = {entry.key: entry.value for entry in view.entries(RATING, view.subject)}
    signals = [entry.value for entry in view.entries(SIGNALS, view.subject)]
    if view.rejection and view.rejection.form == "ratings":
        typed = view.rejection.fields
        ratings = {row["item"]: typed.get(f"rating:{row['item']}", "") for row in pages}
    liked_from = view.settings.preferences.liked_from
    known = [row for row in topics if row["preference"] is not None]
    return {
        "why": view.why(PREFERENCES),
        "pages": pages,
        "liked": sum(row["preference"] >= liked_from for row in pages),
        "topics": sorted(known, key=lambda row: (-row["pages"] * row["preference"], row["topic"])),
        "level_names": LEVEL_NAMES,
        "ratings": ratings,
        "signals": signals,
        "model": {row["indicator"]: row for row in view.rows(PREFERENCE_MODEL)},
    }
