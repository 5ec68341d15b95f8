"""One student's reading, and what they might open next."""

from typing import Any

from umplugin.core.phrases import N_
from umplugin.features import reading as tables
from umplugin.features.reading.forms import PREFIX
from umplugin.views.access import HIDDEN_NAME
from umplugin.views.pages import MY_MODEL, ONE_STUDENT, STUDENT_BLOCK, panel
from umplugin.views.prompts import note_prompts
from umplugin.views.view import View

LEVEL_NAMES = {"beginning": N_("Beginning"), "intermediate": N_("Intermediate"), "advanced": N_("Advanced")}


@panel({ONE_STUDENT: 70, MY_MODEL: 70})
def own_reading(view: View) -> dict[str, Any]:
    """One student's topics and expertise, and the counts behind each page's preference."""
    pages, topics = view.own(tables.PREFERENCES), view.own(tables.EXPERTISE)
    # Ratings and signals are read as they stand, so that they show before the next run.
    ratings = {entry.key: entry.value for entry in view.entries(tables.RATING, view.subject)}
    signals = [entry.value for entry in view.entries(tables.SIGNALS, view.subject)]
    ratings |= {name.removeprefix(PREFIX): value for name, value in view.draft("ratings").items()}
    liked_from = view.settings.preferences.liked_from
    hidden = view.language.gettext(HIDDEN_NAME)
    known = [row for row in topics if row["preference"] is not None and row["topic"] != hidden]
    return {
        "why": view.why(tables.PREFERENCES),
        "pages": pages,
        "liked": sum(
            row["preference"] >= liked_from
            for row in pages
            if (row["rating"], row["scrolls"]) != (None, None)
        ),
        "topics": sorted(known, key=lambda row: (-row["pages"] * row["preference"], row["topic"])),
        "level_names": LEVEL_NAMES,
        "ratings": ratings,
        "signals": signals,
        "model": {row["indicator"]: row for row in view.rows(tables.PREFERENCE_MODEL)},
    }


@panel({STUDENT_BLOCK: 30, ONE_STUDENT: 90, MY_MODEL: 90})
def next_items(view: View) -> dict[str, Any]:
    """Up to three things that a student might open next."""
    rows = view.own(tables.RECOMMENDATIONS)
    note_prompts(view, items=[row["item"] for row in rows])
    return {"rows": rows, "why": view.why(tables.RECOMMENDATIONS)}
