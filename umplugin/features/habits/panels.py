"""The class's study habits and ways of working, and the course beside an earlier one."""

from math import ceil
from statistics import fmean, median_low
from typing import Any

from umplugin.core.phrases import Phrase, phrase
from umplugin.core.table import Row
from umplugin.features import habits as tables
from umplugin.features.habits.forms import shown
from umplugin.features.habits.wording import STUDY, figure, own_figure
from umplugin.features.roster.forms import choices
from umplugin.views.pages import HABITS_PAGE, panel
from umplugin.views.view import View

RULES_SHOWN = 3
NAMES_SHOWN = 60
LEADING_HABITS = 3


def _basis(view: View) -> Row:
    return next(iter(view.rows(tables.HABIT_BASIS)), {})


@panel({HABITS_PAGE: 10})
def study_habits(view: View) -> dict[str, Any] | None:
    """Each habit against results or, without any, how the typical student works."""
    if not (typical := view.remember("typical habits", lambda: _typical(view.rows(tables.STUDY_HABITS)))):
        return None
    rows, basis = view.rows(tables.HABIT_RESULTS), _basis(view)
    linked = [row["habit"] for row in rows if row["linked"]]
    earlier = basis["earlier_course"] if not linked and basis["linked"] else ""
    return {
        "typical": typical,
        "why": view.why(tables.HABIT_RESULTS),
        "rows": [row | {"title": STUDY[row["habit"]].title, "figures": _both_thirds(row)} for row in rows],
        "leading": [
            phrase(STUDY[habit].more) for habit in (basis["linked"] if earlier else linked)[:LEADING_HABITS]
        ],
        "earlier": earlier,
        "basis": basis,
        "gain": _gain_form(view),
    }


def _typical(rows: list[Row]) -> dict[str, tuple[str, Phrase, float]]:
    """Each habit's title, and the median student's figure and share. Half are early, whatever they do."""
    middle = _medians(rows)
    return {
        habit: (words.title, said, middle[words.part] / middle[words.whole])
        for habit, words in STUDY.items()
        if "early" not in words.part and (said := own_figure(habit, middle))
    }


def _medians(rows: list[Row]) -> Row:
    known = {
        name: [row[name] for row in rows if row[name] is not None] for name in tables.STUDY_HABITS.columns[1:]
    }
    return {name: median_low(values) if values else None for name, values in known.items()}


def _both_thirds(row: Row) -> list[tuple[Phrase, float]]:
    """Each one's figure and share. Counts are whole, unless that would hide the difference."""
    digits = 1 if abs(row["top"] - row["bottom"]) < 2 else None
    pairs = ((row[side], row[f"{side}_of"]) for side in ("top", "bottom"))
    return [
        (
            figure(row["habit"], round(part, digits), max(round(whole), ceil(round(part, digits)))),
            part / whole,
        )
        for part, whole in pairs
    ]


def _gain_form(view: View) -> dict[str, Any] | None:
    if not (view.may("course and grades") and view.can_post("gain_tests")):
        return None
    items = list(choices(view, "outcome"))
    return {"tests": shown(view), "grade_items": items} if items[1:] else None


@panel({HABITS_PAGE: 20})
def clusters(view: View) -> dict[str, Any]:
    """The class's ways of working, if they are stable."""
    basis = _basis(view)
    cards = view.remember("cluster cards", lambda: _cards(view)) if basis.get("stable", True) else []
    alone = not view.rows(tables.STUDY_HABITS)
    return {
        "why": view.why(tables.BEHAVIOURS),
        "basis": basis,
        "clusters": cards,
        "placed": sum(cluster["size"] for cluster in cards),
        "top_mean": max((abs(cluster["mean"] or 0) for cluster in cards), default=0),
        "alone": alone,
        "gain": _gain_form(view) if alone else None,
    }


def _cards(view: View) -> list[Row]:
    """Totalled from the students whom the viewer may see."""
    members: dict[int, list[Row]] = {}
    for row in view.rows(tables.BEHAVIOURS):
        members.setdefault(row["cluster"], []).append(row)
    tests = {row["cluster"]: row for row in view.rows(tables.CLUSTERS)}
    study = {row["user"]: row for row in view.rows(tables.STUDY_HABITS)}
    cards = []
    for cluster, rows in sorted(members.items()):
        outcomes = [row["outcome"] for row in rows if row["outcome"] is not None]
        typical = sorted(rows, key=lambda row: -row["score"])[:NAMES_SHOWN]
        middle = _medians([study[row["user"]] for row in rows if study])
        cards.append(
            rows[0]
            | {
                "way": rows[0].get("way") or rows[0]["description"],
                "size": len(rows),
                "users": sorted(
                    (row["user"] for row in typical), key=lambda user: view.names[user].casefold()
                ),
                "graded": len(outcomes),
                "mean": fmean(outcomes) if outcomes else None,
                "figures": [said for habit in STUDY if (said := own_figure(habit, middle))],
                "test": tests.get(cluster),
                "rules": [rule for rule in view.rows(tables.RULES) if rule["cluster"] == cluster][
                    :RULES_SHOWN
                ],
            }
        )
    return sorted(cards, key=lambda card: -(card["mean"] or 0) * any(each["standing"] for each in cards))


@panel({HABITS_PAGE: 40})
def other_year(view: View) -> dict[str, Any] | None:
    """The course beside an earlier one by week of term, and the teacher's kept courses."""
    weeks = view.rows(tables.TERM) if view.whole_class else []
    weeks = weeks if any(row["earlier_active"] is not None for row in weeks) else []
    editable = view.may("course and grades") and view.can_post("habit_model")
    if not (weeks or editable):
        return None
    both = [row for row in weeks if row["active"] is not None and row["earlier_active"] is not None]
    return {
        "weeks": weeks,
        "latest": both[-1] if both else None,
        "editable": editable,
        "kept": sorted(
            view.authored(tables.KEPT_MODEL), key=lambda entry: -entry.value.get("as_of", entry.updated)
        ),
        "can_keep": not view.why(tables.HABIT_MODEL),
        "chosen": next((entry.value["name"] for entry in view.entries(tables.CHOSEN_MODEL)), ""),
    }
