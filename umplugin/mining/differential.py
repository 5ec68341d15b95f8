"""Differential sequence mining as in Bouchet and others, with guards against chance and sheer volume."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from umplugin.mining.occurrences import COUNT, PER_100_EVENTS, PER_100_PLACES, Pattern, PatternTrie, Usage
from umplugin.mining.sequences import Sequences, mine
from umplugin.mining.significance import Summary, false_discovery_rates, welch
from umplugin.mining.traces import Traces

CATEGORIES = np.array(["only left", "both, more left", "both, more right", "only right"])


@dataclass(frozen=True)
class Group:
    """One side of a comparison, with its frequent patterns; it can serve in several comparisons."""

    traces: Traces
    members: int
    frequent: frozenset[Pattern]
    min_support: float
    max_gap: int


@dataclass(frozen=True)
class Differences:
    """The patterns that differ, by category and then by size of difference, with figures for each.

    `q_worst` is the higher q of the count and of the rate per place, and `strength` their smaller |t|.
    `q_worst` is 1 unless those two and the rate per 100 events all differ, and in the same direction.
    """

    tested: int
    patterns: list[Pattern]
    columns: dict[str, NDArray[Any]]


def mine_group(
    traces: Traces, members: int, min_support: float, max_gap: int, max_length: int, budget: int
) -> Group:
    """Mine one side. Where the patterns exceed `budget`, its minimum support rises until they fit."""
    needed = max(math.ceil(round(min_support * members, 9)), 1)
    sequences = Sequences(traces.items, traces.offsets, traces.owners)
    found = mine(sequences, needed, max_length=max_length, max_gap=max_gap, budget=budget, fit_budget=True)
    used = min_support if found.min_count == needed else found.min_count / members
    return Group(traces, members, frozenset(found.tuples()), used, max_gap)


def compare(left: Group, right: Group, max_p: float, full_weight: int) -> Differences:
    """Test every pattern that is frequent on either side, and keep those with p below `max_p` (1: all)."""
    patterns = sorted(left.frequent | right.frequent)
    trie = PatternTrie(patterns)
    one, other = (trie.usage(side.traces, side.members, side.max_gap, full_weight) for side in (left, right))
    t, p = welch(_summary(one, other), _summary(other, one))
    q = false_discovery_rates(p)
    difference = one.means[COUNT] - other.means[COUNT]
    more_left = difference > 0
    on_left = np.array([pattern in left.frequent for pattern in patterns], dtype=bool)
    on_right = np.array([pattern in right.frequent for pattern in patterns], dtype=bool)
    category = np.where(on_left & on_right, 2 - more_left, 3 * on_right)
    lead = np.where(category < 2, difference, -difference).round(9)
    order = np.lexsort((-trie.lengths[1:], -lead, category))
    kept = order[(p[COUNT, order] < max_p) | (max_p >= 1)]
    agree = np.abs(np.sign(t).sum(axis=0)) == len(t)
    columns = {
        "category": CATEGORIES[category],
        "s_support_left": one.share,
        "s_support_right": other.share,
        "i_support_left": one.means[COUNT],
        "i_support_right": other.means[COUNT],
        "p": p[COUNT],
        "q": q[COUNT],
        "per_100_left": one.means[PER_100_EVENTS],
        "per_100_right": other.means[PER_100_EVENTS],
        "p_per_100": p[PER_100_EVENTS],
        "q_per_100": q[PER_100_EVENTS],
        "q_per_place": q[PER_100_PLACES],
        "q_worst": np.where(agree & (p[PER_100_EVENTS] < max_p), q[[COUNT, PER_100_PLACES]].max(axis=0), 1.0),
        "strength": np.abs(t[[COUNT, PER_100_PLACES]]).min(axis=0),
    }
    columns = {name: values[kept] for name, values in columns.items()}
    positions = np.where(more_left[kept, None], *(side.median_positions(kept) for side in (one, other)))
    columns["session_position"], columns["course_position"] = positions.T
    return Differences(len(patterns), [patterns[row] for row in kept], columns)


def _summary(side: Usage, other: Usage) -> Summary:
    """A side's figures, with the variance per place no less than it would be at the other side's rate.

    A quiet group may lack a rare pattern by chance, and its row of zeros would then pass for certainty.
    """
    rate, spread = other.means[PER_100_PLACES], other.variances[PER_100_PLACES]
    # Where the other side is more regular than chance, as with one hand-in a week, so may this one be.
    dispersion = np.minimum(rate, spread / np.where(other.noise > 0, other.noise, 1))
    variances = side.variances.copy()
    floor = np.where(side.means[PER_100_PLACES] < rate, dispersion * side.noise, 0)
    variances[PER_100_PLACES] = np.maximum(variances[PER_100_PLACES], floor)
    return side.means, variances, side.sizes
