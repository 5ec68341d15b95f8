"""One student's habits, and their tip."""

from math import exp, expm1
from typing import Any

from umplugin.core.phrases import Phrase, counted, phrase
from umplugin.core.table import Row
from umplugin.features import habits as tables
from umplugin.features.collaboration.student_panels import level_brief
from umplugin.features.habits import action_words
from umplugin.features.habits.wording import STUDY, own_figure
from umplugin.views.pages import MY_MODEL, ONE_STUDENT, STUDENT_BLOCK, panel
from umplugin.views.prompts import note_prompts
from umplugin.views.view import View


@panel({ONE_STUDENT: 60, MY_MODEL: 60})
def own_habits(view: View) -> dict[str, Any]:
    """A student's habits, each with their own number."""
    basis = next(iter(view.rows(tables.HABIT_BASIS)), {})
    shared = {
        "cluster": next(iter(view.own(tables.BEHAVIOURS)), None) if basis.get("stable", True) else None,
        "hint": study_tip(view),
    }
    for row in view.own(tables.STUDY_HABITS):
        figures = [(phrase(words.title), own_figure(habit, row)) for habit, words in STUDY.items()]
        if habits := [pair for pair in figures if pair[1]]:
            return shared | {"placed": True, "habits": habits, "numbers": None}
    if not (rows := view.own(tables.OWN_HABITS)):
        return {"placed": False, "why": view.why(tables.OWN_HABITS) if view.is_teacher else None}
    own, features = rows[0], view.own(tables.FEATURES)[0]
    return shared | {
        "placed": True,
        "habits": [
            (habit["habit"], _figure(habit, features["actions"], own["whole_minutes"]))
            for habit in own["habits"]
        ],
        "numbers": _numbers(view, features, own["whole_minutes"]),
    }


def study_tip(view: View) -> Phrase | None:
    """Call it only to show the tip, since the showing is noted."""
    if not (rows := view.own(tables.HINTS)):
        return None
    note_prompts(view, actions=[rows[0]["action"]])
    return rows[0]["hint"]


def _numbers(view: View, features: Row, whole_minutes: bool) -> list[tuple[str, str, str]]:
    """Each kind of action that the student took, the commonest first: times, and the typical pause."""
    kinds = [name.removesuffix("_frequency") for name in features if name.endswith("_frequency")]
    times = {kind: round(features[f"{kind}_frequency"] * features["actions"]) for kind in kinds}
    lines = []
    for kind in sorted(filter(times.get, kinds), key=lambda kind: -times[kind]):
        mean, words = features[f"{kind}_pause_mean"], view.say(action_words(kind))
        pause = "–" if mean is None else view.say(_pause(mean, whole_minutes))
        lines.append((words[:1].upper() + words[1:], view.language.number(times[kind]), pause))
    return lines


def _figure(habit: Row, actions: int, whole_minutes: bool) -> Phrase:
    value = habit["value"]
    if habit["measure"] == "frequency":
        return phrase("%(times)s of %(actions)s actions", times=round(value * actions), actions=actions)
    if habit["measure"] == "pause_mean":
        return phrase("typically %(pause)s", pause=_pause(value, whole_minutes))
    return phrase("they vary by a factor of about %(factor)s", factor=round(exp(value), 1))


def _pause(log_mean: float, whole_minutes: bool) -> Phrase:
    """No finer than the log's own clock."""
    seconds = round(expm1(log_mean))
    if not whole_minutes and seconds < 120:
        return counted("%(num)s second", "%(num)s seconds", seconds)
    if seconds < 60:
        return phrase("under a minute")
    return counted("%(num)s minute", "%(num)s minutes", round(seconds / 60))


@panel({STUDENT_BLOCK: 20})
def hint(view: View) -> dict[str, Any] | None:
    """A study tip, where the block has nothing else for the student to try."""
    if (level_brief(view) or {}).get("has_tip"):
        return None
    return {"hint": tip} if (tip := study_tip(view)) else None
