import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from umplugin import RuleClassifier
from umplugin.mining.habits.discretise import bin_tests, shortest_edge
from umplugin.mining.habits.hotspot import Growth, grow_tree, pack
from umplugin.mining.habits.outcome import link_outcome
from umplugin.mining.habits.rules import Condition, Rule, Scorer
from umplugin.mining.significance import welch_anova

seeds = st.integers(0, 10_000)


def table(seed, size=70):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(size, 4)).round(1)
    labels = (rows[:, 0] + rows[:, 1] + random.normal(size=size) > 0).astype(int)
    return np.where(random.random(rows.shape) < 0.1, np.nan, rows), labels


def test_bins_are_equally_full_and_ties_share_one():
    rows = np.array([[1, 2, 3, 4, 5, 6], [0, 0, 0, 0, 0, 8], [7] * 6, [np.nan] * 6], dtype=float).T
    tests = bin_tests(rows, 3)
    assert list(zip(tests.features[::2], tests.edges[::2], strict=True)) == [(0, 2.5), (0, 4.5), (1, 4)]


def test_an_edge_is_short_and_clear_of_the_values():
    assert shortest_edge(np.array([0.1234, 0.2871, np.nan]), 0.20525) == 0.2
    assert shortest_edge(np.array([0.2, 0.21]), 0.205) == 0.205


def plain_hotspot(passed, features, members, growth):
    def quality(path):
        covered = passed[list(path)].all(axis=0)
        return members[covered].mean() if covered.any() else 0, members[covered].sum()

    tree = [()]
    for path in tree:
        parent, offers = quality(path)[0], []
        for feature in np.unique(features) if len(path) < growth.depth else ():
            fit = [
                child
                for child in ((*path, test) for test in np.flatnonzero(features == feature))
                if quality(child)[1] >= growth.min_coverage * members.sum() - 1e-9
                and quality(child)[0] >= parent * (1 + growth.min_improvement)
            ]
            offers += [max(fit, key=quality)] if fit else []
        new = [
            child for child in sorted(offers, key=quality, reverse=True) if set(child) not in map(set, tree)
        ]
        tree += new[: growth.branching]
    return tree[1:]


@given(seeds, st.sampled_from([0.1, 0.33]), st.sampled_from([0.01, 0.2]), st.integers(1, 3))
def test_hotspot_against_a_plain_version(seed, coverage, improvement, branching):
    rows, labels = table(seed)
    tests, growth = bin_tests(rows, 4), Growth(coverage, improvement, branching)
    tree = grow_tree(pack(tests.passed(rows)), tests.features, labels == 1, growth)
    expected = plain_hotspot(tests.passed(rows), tests.features, labels == 1, growth)
    assert [tuple(path[path >= 0]) for path in tree.paths] == expected


@given(seeds)
def test_printed_rules_have_their_confidence_and_coverage(seed):
    rows, labels = table(seed)
    frame = pd.DataFrame(rows, columns=["a", "b c", "d", "class"])
    rules = RuleClassifier(bins=(4,), depth=2).fit(frame, labels).rules_
    assert {rule.cluster for rule in rules} == {0, 1}
    for rule in rules[::3]:
        covered, members = frame.eval(str(rule)).to_numpy(), labels == rule.cluster
        assert (rule.confidence, rule.coverage) == (members[covered].mean(), covered[members].mean())


def test_weak_rules_near_the_root_are_dropped():
    corners = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 5, axis=0)
    labels = corners.all(axis=1)

    def rules(min_confidence):
        fitted = RuleClassifier(min_confidence=min_confidence).fit(corners, labels)
        return {str(rule) for rule in fitted.rules_ if rule.cluster == 1}

    assert rules(0.7) == {"x0 > 0.5 and x1 > 0.5"}
    assert rules(0) == {"x0 > 0.5 and x1 > 0.5", "x0 > 0.5", "x1 > 0.5"}


def test_scores_by_hand():
    a, b, low = Condition("a", ">", 0), Condition("b", ">", 0), Condition("a", "<=", -5)
    rules = [Rule(0, (low,), 0.8, 1), Rule(1, (a,), 0.6, 1), Rule(1, (a, b), 0.9, 1)]
    rows = np.array([[1, 1], [1, np.nan], [-9, 1], [-1, 1]])
    clusters, scores = Scorer(rules, ["a", "b"], 2).classify(rows)
    np.testing.assert_allclose(scores, [[0, 1], [0, 0.4], [1, 0], [0, 0]])
    # The last row meets no rule, but half of one of cluster 1.
    assert clusters.tolist() == [1, 1, 0, 1]


@given(seeds, st.integers(2, 5))
def test_welch_against_scipy(seed, count):
    random = np.random.default_rng(seed)
    groups = [random.normal(random.random(), 1 + group, 5 + 3 * group) for group in range(count)]
    peer = stats.ttest_ind if count == 2 else stats.f_oneway
    assert welch_anova(groups) == pytest.approx(peer(*groups, equal_var=False).pvalue)


@pytest.mark.parametrize(
    ("outcomes", "standings"),
    [
        ([8, 9, 10, 11, 12, 3, 4, 5, 6, 7], ["higher", "lower"]),
        ([8, 9, 10, 11, 12, 7, 8, 9, 10, 11], ["", ""]),
        ([1] * 5 + [9] * 5, ["lower", "higher"]),
        ([7] * 10, ["", ""]),
        ([8, 9, 10, 11, 12, 0, 1, np.nan, np.nan, np.nan], ["", ""]),
    ],
)
def test_a_standing_needs_significance(outcomes, standings):
    link = link_outcome(np.repeat([0, 1], 5), np.array(outcomes, dtype=float), 0.05, 5)
    assert [contrast.standing for contrast in link.clusters] == standings


def test_cohens_d_by_hand():
    link = link_outcome(np.repeat([0, 1], 3), np.array([4.0, 6, 8, 1, 3, 5]), 0.05, 3)
    assert [contrast.cohen_d for contrast in link.clusters] == pytest.approx([1.5, -1.5])
