"""Class association rules: mining them with HotSpot, and scoring rows by them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from keyword import iskeyword
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field, FiniteFloat

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.mining.habits.discretise import Tests, bin_tests, shortest_edge
from umplugin.mining.habits.hotspot import Growth, Tree, grow_tree, pack, unpack
from umplugin.mining.habits.settings import RuleSettings, Share


class Condition(NamedTuple):
    feature: str
    sign: Literal[">", "<="]
    edge: FiniteFloat

    def __str__(self) -> str:
        name = (
            self.feature
            if self.feature.isidentifier() and not iskeyword(self.feature)
            else f"`{self.feature}`"
        )
        return f"{name} {self.sign} {self.edge!r}"


@dataclass(frozen=True)
class Rule:
    """`confidence` is the cluster's share of the rows covered; `coverage`, their share of the cluster."""

    cluster: int
    conditions: Annotated[tuple[Condition, ...], Field(min_length=1)]
    confidence: Share
    coverage: Share

    def __str__(self) -> str:
        """An expression that `DataFrame.query` accepts."""
        return " and ".join(map(str, self.conditions))


class Choice(NamedTuple):
    bins: int
    growth: Growth


class RuleMiner:
    """Mines one table, in which NaN is a value that passes no test. Labels run from 0."""

    def __init__(self, rows: Floats, labels: Ints, search: RuleSettings) -> None:
        self._rows, self._labels, self._search = rows, labels, search
        self._tests = cache(lambda bins: bin_tests(rows, bins))
        self._passed = cache(lambda bins: pack(self._tests(bins).passed(rows)))

    def choose(self) -> list[Choice]:
        """For each cluster, the parameters whose score comes closest to 1 inside it and 0 outside."""
        search = self._search
        grid = product(search.bins, search.min_coverage, search.min_improvement, search.branching)
        choices = [
            Choice(bins, Growth(cover, gain, width, search.depth)) for bins, cover, gain, width in grid
        ]
        # Of equally good choices, more and wider rules stand up better to new students.
        choices.sort(key=lambda choice: (-choice.growth.branching, -choice.growth.min_coverage, -choice.bins))
        return [
            min(choices, key=lambda choice: self._loss(cluster, choice))
            for cluster in range(self._labels.max() + 1)
        ]

    def mine(self, choices: Sequence[Choice], names: Sequence[str]) -> tuple[Rule, ...]:
        """Each cluster's rules, the most confident and then the widest first."""

        @cache
        def condition(bins: int, test: int) -> Condition:
            tests = self._tests(bins)
            column = tests.features[test]
            edge = shortest_edge(self._rows[:, column], tests.edges[test])
            return Condition(names[column], ">" if tests.above[test] else "<=", edge)

        rules = []
        for cluster, choice in enumerate(choices):
            tree, kept = self._pruned(cluster, choice)
            for node in kept[np.lexsort((-tree.coverage[kept], -tree.confidence[kept]))]:
                path = (condition(choice.bins, test) for test in tree.paths[node].tolist() if test >= 0)
                quality = float(tree.confidence[node]), float(tree.coverage[node])
                rules.append(Rule(cluster, _tightest(path), *quality))
        return tuple(rules)

    def _pruned(self, cluster: int, choice: Choice) -> tuple[Tree, Ints]:
        features = self._tests(choice.bins).features
        tree = grow_tree(self._passed(choice.bins), features, self._labels == cluster, choice.growth)
        return tree, np.flatnonzero(tree.is_leaf | (tree.confidence >= self._search.min_confidence))

    def _loss(self, cluster: int, choice: Choice) -> float:
        """The Brier score, with members and others weighing the same however many they are."""
        tree, kept = self._pruned(cluster, choice)
        if not len(kept):
            return np.inf
        weights = tree.confidence[kept]
        scores = weights @ unpack(tree.covers[kept], len(self._rows)) / weights.sum()
        members = self._labels == cluster
        return round(float(((1 - scores[members]) ** 2).mean() + (scores[~members] ** 2).mean()), 9)


def _tightest(path: Iterable[Condition]) -> tuple[Condition, ...]:
    """A later test on the same side of a feature is stricter, and replaces the earlier one."""
    return tuple({(test.feature, test.sign): test for test in path}.values())


class Scorer:
    """Rules laid out as arrays, to be applied to tables whose columns are `names`."""

    def __init__(self, rules: Sequence[Rule], names: Sequence[str], clusters: int) -> None:
        column = {name: index for index, name in enumerate(names)}
        distinct = list(dict.fromkeys(test for rule in rules for test in rule.conditions))
        self._tests = Tests(
            np.array([column[test.feature] for test in distinct], dtype=np.int64),
            np.array([test.sign == ">" for test in distinct], dtype=bool),
            np.array([test.edge for test in distinct]),
        )
        number = {test: index for index, test in enumerate(distinct)}
        self._uses = np.zeros((len(distinct), len(rules)))
        self._weights = np.zeros((len(rules), clusters))
        for index, rule in enumerate(rules):
            self._uses[[number[test] for test in rule.conditions], index] = 1
            self._weights[index, rule.cluster] = rule.confidence
        self._lengths = self._uses.sum(axis=0)
        self._weights /= np.maximum(self._weights.sum(axis=0), np.finfo(float).tiny)

    def holds(self, rows: Floats) -> Mask:
        """Whether each row meets each rule."""
        return self._shares_met(rows) == 1

    def classify(self, rows: Floats) -> tuple[Ints, Floats]:
        """Each row's cluster, and its score for every cluster.

        A score is the confidence of the cluster's rules that hold, over that of all its rules.
        A tie goes to the cluster whose rules come nearest to holding.
        """
        met = self._shares_met(rows)
        scores = ((met == 1) @ self._weights).round(12)
        nearness = np.where(scores == scores.max(axis=1, keepdims=True), met @ self._weights, -1)
        return nearness.round(12).argmax(axis=1), scores

    def counts(self, rows: Floats) -> Floats:
        """How many of each cluster's rules hold: the paper's earlier classifier."""
        return self.holds(rows).astype(float) @ np.sign(self._weights)

    def _shares_met(self, rows: Floats) -> Floats:
        return self._tests.passed(rows).T @ self._uses / self._lengths
