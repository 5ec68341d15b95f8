"""One student's topics and expertise, and the counts behind each page's preference."""

from typing import Any

from umplugin.phrases import N_
from umplugin.tables.recommendations import EXPERTISE, PREFERENCE_MODEL, PREFERENCES, RATING, SIGNALS
from umplugin.views.access import HIDDEN_NAME
from umplugin.views.forms.ratings import PREFIX
from umplugin.views.view import View

LEVEL_NAMES = {"beginning": N_("Beginning"), "intermediate": N_("Intermediate"), "advanced": N_("Advanced")}


def context(view: View) -> dict[str, Any]:
    pages, topics = view.own(PREFERENCES), view.own(EXPERTISE)
    # Ratings and signals are read as they stand, so that they show before the next run.
    ratings = {entry.key: entry.value for entry in view.entries(RATING, view.subject)}
    signals = [entry.value for entry in view.entries(SIGNALS, view.subject)]
    ratings |= {name.removeprefix(PREFIX): value for name, value in view.draft("ratings").items()}
    liked_from = view.settings.preferences.liked_from
    hidden = view.language.gettext(HIDDEN_NAME)
    known = [row for row in topics if row["preference"] is not None and row["topic"] != hidden]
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
