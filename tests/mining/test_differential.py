import warnings
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from umplugin.mining.differential import compare, mine_group
from umplugin.mining.occurrences import PER_100_PLACES, PatternTrie
from umplugin.mining.significance import anova
from umplugin.mining.traces import Traces

students = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=8), min_size=1, max_size=3)
groups = st.builds(list.__add__, st.lists(students, min_size=2, max_size=5), st.sampled_from([[], [[]]]))


def traces(group):
    sessions = [session for student in group for session in student]
    owners = [number for number, student in enumerate(group) for _ in student]
    items = np.concatenate(sessions).astype(np.int32)
    offsets = np.cumsum([0, *map(len, sessions)])
    return Traces(items, offsets, np.array(owners, np.int32), (items * 10).astype(np.uint8))


def differences(left, right, gap=0, max_p=1, length=3, budget=10_000):
    sides = [mine_group(traces(group), len(group), 0.5, gap, length, budget) for group in (left, right)]
    return compare(*sides, max_p, 1)


def spans(session, gap):
    """Every way to pick up to three positions, as pattern -> (first, last) positions."""
    found = {}
    for length in (1, 2, 3):
        for picked in combinations(range(len(session)), length):
            if all(after - before - 1 <= gap for before, after in pairwise(picked)):
                found.setdefault(tuple(session[at] for at in picked), []).append((picked[0], picked[-1]))
    return found


def most_that_fit(intervals):
    @cache
    def after(position):
        return max((1 + after(last) for first, last in intervals if first > position), default=0)

    return after(-1)


def counts(group, pattern, gap):
    return np.array(
        [sum(most_that_fit(spans(session, gap).get(pattern, [])) for session in student) for student in group]
    )


def scipy_p(left, right):
    if np.isclose(left.mean(), right.mean()):
        return 1.0
    with warnings.catch_warnings(action="ignore"):
        return stats.ttest_ind(left, right, equal_var=False).pvalue


@given(groups, groups, st.integers(0, 2))
def test_every_figure_agrees_with_brute_force_and_scipy(left, right, gap):
    found = differences(left, right, gap)
    seen = {pattern for student in left + right for session in student for pattern in spans(session, gap)}
    expected = {}
    for pattern in seen:
        sides = counts(left, pattern, gap), counts(right, pattern, gap)
        shares = [np.mean(side > 0) for side in sides]
        if max(shares) < 0.5:
            continue
        sizes = [np.array([sum(map(len, student)) for student in group]) for group in (left, right)]
        rates = [100 * side[size > 0] / size[size > 0] for side, size in zip(sides, sizes, strict=True)]
        expected[pattern] = {
            "s_support_left": shares[0],
            "s_support_right": shares[1],
            "i_support_left": sides[0].mean(),
            "i_support_right": sides[1].mean(),
            "per_100_left": rates[0].mean(),
            "per_100_right": rates[1].mean(),
            "p": scipy_p(*sides),
            "p_per_100": scipy_p(*rates),
        }
    assert sorted(found.patterns) == sorted(expected)
    for row, pattern in enumerate(found.patterns):
        wanted = expected[pattern]
        assert {name: found.columns[name][row] for name in wanted} == pytest.approx(wanted, abs=1e-9)
        more = "left" if wanted["i_support_left"] > wanted["i_support_right"] else "right"
        if wanted["s_support_right"] < 0.5:
            assert found.columns["category"][row] == "only left"
        elif wanted["s_support_left"] < 0.5:
            assert found.columns["category"][row] == "only right"
        elif wanted["p"] < 1:
            assert found.columns["category"][row] == f"both, more {more}"
    if expected:
        for p, q in [("p", "q"), ("p_per_100", "q_per_100")]:
            wanted_q = stats.false_discovery_control([expected[pattern][p] for pattern in found.patterns])
            assert found.columns[q] == pytest.approx(wanted_q, abs=1e-9)


@given(groups, groups)
def test_q_counts_the_patterns_that_the_filter_on_p_removes(left, right):
    everything, kept = differences(left, right), differences(left, right, max_p=0.3)
    assert kept.columns["q"].tolist() == everything.columns["q"][everything.columns["p"] < 0.3].tolist()


def test_median_positions_are_those_of_the_side_that_does_it_more():
    left = [[[0, 0, 0, 7, 1], [0, 0, 0, 7, 1], [7, 1, 0, 0, 0]]] * 3
    found = differences(left, [[[7, 1, 0]]] * 3)
    row = found.patterns.index((7, 1))
    assert (found.columns["session_position"][row], found.columns["course_position"][row]) == (0.75, 0.7)


def test_over_the_budget_the_support_rises():
    group = [[[0, 1, 2]], [[0, 1, 2]], [[0]], [[0]]]
    mined = mine_group(traces(group), len(group), 0.5, 0, 3, budget=2)
    assert (mined.frequent, mined.min_support) == ({(0,)}, 0.75)


def test_anova_agrees_with_scipy_and_skips_unknown_values():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=40)
    rows = random.normal(labels[:, None] * [0, 1], 1)
    rows[:5, 1] = np.nan
    f, p, share = anova(rows, labels)
    peer = stats.f_oneway(*(rows[labels == label] for label in range(3)), nan_policy="omit")
    assert f == pytest.approx(peer.statistic)
    assert p == pytest.approx(peer.pvalue)
    assert share == pytest.approx(2 * f / (2 * f + np.array([37, 32])))


def test_the_rate_per_place_weighs_small_logs_less():
    # Two occurrences in 4 places at full weight, and one in 1 place at half weight.
    usage = PatternTrie([(0,), (0, 1)]).usage(
        traces([[[0, 1, 2, 0, 1]], [[0, 1]], [[0]]]), 3, 0, full_weight=2
    )
    mean, size = (50 + 100 / 2) / 1.5, 1.5**2 / 1.25
    assert usage.means[PER_100_PLACES, 1] == pytest.approx(mean)
    assert usage.sizes[PER_100_PLACES, 1] == pytest.approx(size)
    assert usage.variances[PER_100_PLACES, 1:] == pytest.approx(
        [((50 - mean) ** 2 + (100 - mean) ** 2 / 4) / 1.25 * size / (size - 1)]
    )
