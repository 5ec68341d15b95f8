"""What sets a cluster apart, in plain words."""

from collections import Counter

import numpy as np

from umplugin.core.arrays import Floats, Mask
from umplugin.core.phrases import N_, Phrase, phrase
from umplugin.features.habits import action_words
from umplugin.features.habits.wording import STUDY
from umplugin.mining.habits.features import (
    FREQUENCY,
    PAUSE_MEAN,
    PAUSE_SD,
    known_means,
    split_name,
    standardise,
)
from umplugin.mining.habits.placement import Placement
from umplugin.mining.habits.rules import Condition

TRAITS_SHOWN = 3
# A description must be true of this share of a cluster.
MOST = 2 / 3


_TRAITS = {
    (FREQUENCY, ">"): N_("more often %(doing)s"),
    (FREQUENCY, "<="): N_("less often %(doing)s"),
    (PAUSE_MEAN, ">"): N_("longer pauses after %(doing)s"),
    (PAUSE_MEAN, "<="): N_("shorter pauses after %(doing)s"),
    (PAUSE_SD, ">"): N_("more varied pauses after %(doing)s"),
    (PAUSE_SD, "<="): N_("steadier pauses after %(doing)s"),
}


def traits(placement: Placement, cluster: int) -> list[Condition]:
    """What sets the cluster apart and is true of most of its members, the clearest first."""
    members = placement.labels == cluster
    if members.all() or not members.any():
        return []
    found = (
        _against_the_rest(placement, members) if placement.model.study else _from_rules(placement, cluster)
    )
    return [trait for trait in found if checked(placement, trait)[1][members].mean() >= MOST][:TRAITS_SHOWN]


def _against_the_rest(placement: Placement, members: Mask) -> list[Condition]:
    rows = placement.features
    gaps, rest = standardise(rows, rows, np.inf)[members].mean(axis=0), known_means(rows[~members])
    return [
        Condition(placement.model.features[column], ">" if gaps[column] > 0 else "<=", rest[column])
        for column in np.argsort(-np.abs(gaps), kind="stable")
        if gaps[column]
    ]


def _from_rules(placement: Placement, cluster: int) -> list[Condition]:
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
    return list(found.values())


def trait_words(condition: Condition) -> Phrase:
    if words := STUDY.get(condition.feature):
        return phrase(words.more) if condition.sign == ">" else phrase(words.less)
    action, measure = split_name(condition.feature)
    return phrase(_TRAITS[measure, condition.sign], doing=action_words(action))


def names(by_cluster: list[list[Condition]]) -> list[Phrase]:
    """Each cluster's first traits, as many as tell it from the others."""
    keys = [[trait[:2] for trait in own] for own in by_cluster]
    found = []
    for own, key in zip(by_cluster, keys, strict=True):
        size = next(
            (n for n in range(1, len(key)) if sum(other[:n] == key[:n] for other in keys) == 1), len(key)
        )
        found.append(
            phrase("%(habits)s", habits=list(map(trait_words, own[:size])))
            if own
            else phrase("in the middle")
        )
    return found


def description(conditions: list[Condition]) -> Phrase:
    if not conditions:
        return phrase("No single habit sets these students apart.")
    return phrase("Compared with the others: %(habits)s.", habits=[trait_words(test) for test in conditions])


def own_habits(placement: Placement, by_cluster: list[list[Condition]]) -> list[list[dict[str, object]]]:
    """For each student, those of their cluster's traits that are true of them, with their own number."""
    own: list[list[dict[str, object]]] = [[] for _ in placement.labels]
    for cluster, conditions in enumerate(by_cluster):
        for condition in conditions:
            values, met = checked(placement, condition)
            habit, measure = trait_words(condition), split_name(condition.feature)[1]
            for row in np.flatnonzero(met & (placement.labels == cluster)):
                own[row].append({"habit": habit, "measure": measure, "value": values[row]})
    return own


def checked(placement: Placement, condition: Condition) -> tuple[Floats, Mask]:
    values = placement.features[:, placement.model.features.index(condition.feature)]
    return values, values > condition.edge if condition.sign == ">" else values <= condition.edge
