"""Rules in plain words: what sets a cluster apart, and what a student might try."""

from collections import Counter

import numpy as np

from umplugin.core.arrays import Floats, Mask
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.features.habits import action_words
from umplugin.mining.habits.features import FREQUENCY, PAUSE_MEAN, PAUSE_SD, split_name
from umplugin.mining.habits.placement import Placement
from umplugin.mining.habits.rules import Condition

TRAITS_SHOWN = 3
_TRAITS = {
    (FREQUENCY, ">"): N_("more often %(doing)s"),
    (FREQUENCY, "<="): N_("less often %(doing)s"),
    (PAUSE_MEAN, ">"): N_("longer pauses after %(doing)s"),
    (PAUSE_MEAN, "<="): N_("shorter pauses after %(doing)s"),
    (PAUSE_SD, ">"): N_("more varied pauses after %(doing)s"),
    (PAUSE_SD, "<="): N_("steadier pauses after %(doing)s"),
}
# Only ever more of something, or more time for it: "post less" would be neither kind nor wise.
_HINTS = {
    FREQUENCY: N_("Try %(doing)s a little more often this week."),
    PAUSE_MEAN: N_("Try taking a little more time after %(doing)s, before you move on."),
}
# Nobody learns from doing these more, or more slowly.
_NO_HINT = {"other", "blank", "view_course", "course_view", "check_grades", "view_people", "edit_post"}


def traits(placement: Placement, cluster: int) -> list[Condition]:
    """The conditions that carry most of the cluster's rules, and that its mean bears out.

    The spread of pauses is hard to picture, so it comes last.
    """
    features, edges = Counter[tuple[str, str]](), Counter[Condition]()
    for rule in placement.stage.rules:
        for condition in rule.conditions if rule.cluster == cluster else ():
            features[condition[:2]] += round(1000 * rule.confidence * rule.coverage)
            edges[condition] += 1
    means = np.array(placement.stage.means, dtype=float)
    found = {}
    for feature, sign in sorted(features, key=lambda key: (key[0].endswith(PAUSE_SD), -features[key])):
        column = means[:, placement.model.features.index(feature)]
        ahead = np.nansum(column[cluster] - column)
        if feature not in found and (ahead > 0 if sign == ">" else ahead < 0):
            found[feature] = next(edge for edge, _ in edges.most_common() if edge[:2] == (feature, sign))
    return list(found.values())[:TRAITS_SHOWN]


def trait_words(condition: Condition) -> Phrase:
    action, measure = split_name(condition.feature)
    return phrase(_TRAITS[measure, condition.sign], doing=action_words(action))


def description(conditions: list[Condition]) -> Phrase:
    if not conditions:
        return phrase("No single habit sets these students apart.")
    return phrase("Compared with the others: %(habits)s.", habits=[trait_words(test) for test in conditions])


def own_habits(placement: Placement, by_cluster: list[list[Condition]]) -> list[list[dict[str, object]]]:
    """For each student, those of their cluster's traits that are true of them, with their own number."""
    own: list[list[dict[str, object]]] = [[] for _ in placement.labels]
    for cluster, conditions in enumerate(by_cluster):
        for condition in conditions:
            values, met = _checked(placement, condition)
            habit, measure = trait_words(condition), split_name(condition.feature)[1]
            for row in np.flatnonzero(met & (placement.labels == cluster)):
                own[row].append({"habit": habit, "measure": measure, "value": values[row]})
    return own


def hints(placement: Placement) -> dict[int, tuple[Phrase, str]]:
    """A hint and its action by row, for students of a lower cluster who meet one of its rules.

    The hint undoes a condition of the most confident such rule, if the clusters that did better lie
    beyond it. Where no condition makes a good hint, one from those clusters' rules serves.
    """
    standings, rules = np.array(placement.model.standings), placement.stage.rules
    better = standings == "higher" if "higher" in standings else standings != "lower"
    means = dict(zip(placement.model.features, np.array(placement.stage.means, dtype=float).T, strict=True))
    found: dict[int, tuple[Phrase, str]] = {}
    for cluster in np.flatnonzero((standings == "lower") & better.any()):
        met = (placement.labels == cluster)[:, None] & placement.holds
        met &= np.array([rule.cluster == cluster for rule in rules], dtype=bool)
        offers = [(rule, "<=", met[:, n]) for n, rule in enumerate(rules) if rule.cluster == cluster]
        offers += [(rule, ">", met.any(axis=1)) for rule in rules if better[rule.cluster]]
        waiting = met.any(axis=1)
        for rule, wanted, rows in offers:
            for feature, sign, edge in rule.conditions:
                action, measure = split_name(feature)
                usable = sign == wanted and measure in _HINTS and action.casefold() not in _NO_HINT
                if usable and means[feature][better].mean() > np.fmax(edge, means[feature][cluster]):
                    taken = rows & waiting & _checked(placement, Condition(feature, "<=", edge))[1]
                    hint = phrase(_HINTS[measure], doing=action_words(action))
                    found |= dict.fromkeys(np.flatnonzero(taken).tolist(), (hint, action))
                    waiting &= ~taken
    return found


def _checked(placement: Placement, condition: Condition) -> tuple[Floats, Mask]:
    values = placement.features[:, placement.model.features.index(condition.feature)]
    return values, values > condition.edge if condition.sign == ">" else values <= condition.edge
