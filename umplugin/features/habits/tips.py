"""One thing to try for a student of a lower cluster, with their own number.

Each comes with its kind of action.
"""

from math import expm1

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints, Mask
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.features.habits import ASSESSED, action_words
from umplugin.features.habits.traits import checked
from umplugin.features.habits.wording import STUDY, own_figure
from umplugin.mining.habits.features import FREQUENCY, PAUSE_MEAN, known_means, split_name, standardise
from umplugin.mining.habits.placement import Placement
from umplugin.mining.habits.rules import Condition
from umplugin.mining.habits.study import COVERS, EARLY, GOES_BACK, HABITS, KEEPS_UP, WEEKLY

Tips = dict[int, tuple[Phrase, str]]
_STUDY_TIPS = {
    WEEKLY: (N_("So far you %(figure)s. Try picking one fixed day each week to look in."), "view_course"),
    COVERS: (
        N_("So far you %(figure)s that the class uses. Try opening one of the others this week."),
        "read",
    ),
    KEEPS_UP: (
        N_("So far you %(figure)s. Try opening new material in the week that it appears."),
        "read",
    ),
    GOES_BACK: (
        N_("So far you %(figure)s. Try reading one again this week, a few days after the first time."),
        "read",
    ),
    EARLY: (
        N_("So far you %(figure)s. Try starting the next task a day or two earlier."),
        "submit",
    ),
}
# There is room to change where a student is behind the better clusters by this many weeks, items or tasks.
ROOM = 1
# Nobody learns from doing these more, or more slowly.
_NO_TIP = {"other", "blank", "view_course", "course_view", "check_grades", "view_people", "edit_post"}


def _better(placement: Placement) -> Mask:
    standings = np.array(placement.model.standings)
    return standings == "higher" if "higher" in standings else standings != "lower"


def study_tips(placement: Placement, study: pd.DataFrame) -> Tips:
    """By row. Of the habits that go with results, the one in which the student is furthest behind."""
    model, rows, better = placement.model, placement.features, _better(placement)
    lower = np.flatnonzero(np.array(model.standings)[placement.labels] == "lower")
    if not (len(lower) and better.any()):
        return {}
    aims = known_means(np.array(placement.stage.means, dtype=float)[better])
    gaps = standardise(rows, rows, np.inf) - standardise(aims, rows, np.inf)
    found: Tips = {}
    for row, own in zip(lower.tolist(), study.loc[placement.students[lower]].to_dict("records"), strict=True):
        for column in np.argsort(gaps[row], kind="stable"):
            habit, words = HABITS[column], STUDY[HABITS[column]]
            room = aims[column] * own[words.whole] - (
                own[words.whole] if own[words.part] is None else own[words.part]
            )
            if habit in model.linked and gaps[row, column] < 0 and room >= ROOM:
                text, action = _STUDY_TIPS[habit]
                found[row] = phrase(text, figure=own_figure(habit, own)), action
                break
    return found


def action_tips(placement: Placement, totals: Ints) -> Tips:
    """By row, for students who meet one of their cluster's rules.

    The tip undoes a condition of the most confident such rule, if the clusters that did better lie
    beyond it. Where no condition makes a good tip, one from those clusters' rules serves.
    """
    standings, rules, better = np.array(placement.model.standings), placement.stage.rules, _better(placement)
    means = dict(zip(placement.model.features, np.array(placement.stage.means, dtype=float).T, strict=True))
    found: Tips = {}
    for cluster in np.flatnonzero((standings == "lower") & better.any()):
        met = (placement.labels == cluster)[:, None] & placement.holds
        met &= np.array([rule.cluster == cluster for rule in rules], dtype=bool)
        offers = [(rule, "<=", met[:, n]) for n, rule in enumerate(rules) if rule.cluster == cluster]
        offers += [(rule, ">", met.any(axis=1)) for rule in rules if better[rule.cluster]]
        waiting = met.any(axis=1)
        for rule, wanted, rows in offers:
            for feature, sign, edge in rule.conditions:
                action, measure = split_name(feature)
                usable = sign == wanted and measure in (FREQUENCY, PAUSE_MEAN)
                usable &= action.casefold() not in _NO_TIP and not ASSESSED.search(action)
                if usable and means[feature][better].mean() > np.fmax(edge, means[feature][cluster]):
                    values, below = checked(placement, Condition(feature, "<=", edge))
                    for row in np.flatnonzero(rows & waiting & below).tolist():
                        found[row] = _action_tip(action, measure, values[row], int(totals[row])), action
                    waiting &= ~(rows & below)
    return found


def _action_tip(action: str, measure: str, value: float, actions: int) -> Phrase:
    """Only ever more of something, or more time for it: "post less" would be neither kind nor wise."""
    if measure == FREQUENCY:
        return phrase(
            "Try %(doing)s a little more often this week. So far that is %(times)s of your "
            "%(actions)s actions.",
            doing=action_words(action),
            times=round(value * actions),
            actions=actions,
        )
    return phrase(
        "Try taking a little more time after %(doing)s. So far you move on after about %(seconds)s s.",
        doing=action_words(action),
        seconds=round(expm1(value)),
    )
