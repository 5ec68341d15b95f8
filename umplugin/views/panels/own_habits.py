"""A student's habits, each with their own number."""

from math import expm1
from typing import Any

from umplugin.phrases import Phrase, counted, phrase
from umplugin.tables import Row
from umplugin.tables.habits import BEHAVIOURS, FEATURES, OWN_HABITS, action_words
from umplugin.views.panels import hint
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    own = view.own(OWN_HABITS)
    actions = sum(row["actions"] for row in view.own(FEATURES))
    return {
        "placed": bool(own),
        "why": view.why(OWN_HABITS) if view.is_teacher else None,
        "habits": [(habit["habit"], _figure(habit, actions)) for row in own for habit in row["habits"]],
        "numbers": [line for row in view.own(FEATURES) for line in _numbers(view, row)],
        "cluster": next(iter(view.own(BEHAVIOURS)), None),
        "hint": (hint.context(view) or {}).get("hint"),
    }


def _numbers(view: View, features: Row) -> list[tuple[str, str, str]]:
    """Each kind of action that the student took, the commonest first: times, and the typical pause."""
    kinds = [name.removesuffix("_frequency") for name in features if name.endswith("_frequency")]
    times = {kind: round(features[f"{kind}_frequency"] * features["actions"]) for kind in kinds}
    lines = []
    for kind in sorted(filter(times.get, kinds), key=lambda kind: -times[kind]):
        pause, words = features[f"{kind}_pause_mean"], view.say(action_words(kind))
        figures = view.language.number(times[kind]), view.language.number(pause and expm1(pause))
        lines.append((words[:1].upper() + words[1:], *figures))
    return lines


def _figure(habit: Row, actions: int) -> Phrase:
    if habit["measure"] == "frequency":
        return phrase(
            "%(times)s of %(actions)s actions", times=round(habit["value"] * actions), actions=actions
        )
    if habit["measure"] == "pause_mean":
        seconds = round(expm1(habit["value"]))
        return counted("typically %(num)s second", "typically %(num)s seconds", seconds)
    return phrase("they vary by a factor of about %(factor)s", factor=round(1 + expm1(habit["value"]), 1))
