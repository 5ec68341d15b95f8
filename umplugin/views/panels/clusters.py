"""The class's ways of working, and the teacher's choices about them."""

from statistics import fmean
from typing import Any

from umplugin.tables import Row
from umplugin.tables.habits import (
    BEHAVIOURS,
    CHOSEN_MODEL,
    CLUSTERS,
    HABIT_BASIS,
    HABIT_MODEL,
    KEPT_MODEL,
    RULES,
)
from umplugin.views.forms import gain_tests
from umplugin.views.forms.options import choices
from umplugin.views.view import View

RULES_SHOWN = 3
NAMES_SHOWN = 60


def context(view: View) -> dict[str, Any]:
    clusters = view.remember("cluster cards", lambda: _cards(view))
    return {
        "why": view.why(BEHAVIOURS),
        "basis": next(iter(view.rows(HABIT_BASIS)), None),
        "clusters": clusters,
        "placed": sum(cluster["size"] for cluster in clusters),
        "top_mean": max((abs(cluster["mean"] or 0) for cluster in clusters), default=0),
        "choices": _choices(view) if view.may_configure and view.viewer.grades else None,
    }


def _cards(view: View) -> list[Row]:
    """Totalled from the students whom the viewer may see."""
    members: dict[int, list[Row]] = {}
    for row in view.rows(BEHAVIOURS):
        members.setdefault(row["cluster"], []).append(row)
    tests = {row["cluster"]: row for row in view.rows(CLUSTERS)}
    cards = []
    for cluster, rows in sorted(members.items()):
        outcomes = [row["outcome"] for row in rows if row["outcome"] is not None]
        typical = sorted(rows, key=lambda row: -row["score"])[:NAMES_SHOWN]
        cards.append(
            rows[0]
            | {
                "size": len(rows),
                "users": sorted(
                    (row["user"] for row in typical), key=lambda user: view.names[user].casefold()
                ),
                "graded": len(outcomes),
                "mean": fmean(outcomes) if outcomes else None,
                "test": tests.get(cluster),
                "rules": [rule for rule in view.rows(RULES) if rule["cluster"] == cluster][:RULES_SHOWN],
            }
        )
    return cards


def _choices(view: View) -> dict[str, Any]:
    kept = view.authored(KEPT_MODEL)
    return {
        "kept": sorted(kept, key=lambda entry: -entry.updated),
        "can_keep": not view.why(HABIT_MODEL),
        "chosen": next((entry for entry in view.entries(CHOSEN_MODEL)), None),
        "tests": gain_tests.shown(view),
        "grade_items": list(choices(view, "outcome")),
    }
