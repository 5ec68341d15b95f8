"""EM clusters whose number is chosen by cross-validation, as in Bouchet and others."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.mixture import Mixture, fit_mixture

Labels = Ints

_RIDGE = 0.01  # keeps the covariance invertible where a column is constant within clusters


@dataclass(frozen=True)
class Clustering:
    """The commonest partition among the seeds that chose the commonest count, and every seed's count."""

    labels: Labels
    counts: list[int]


@dataclass(frozen=True)
class ClusterSearch:
    """The search's limits; `settings.profiles` describes each."""

    seeds: int
    folds: int
    starts: int
    max_clusters: int
    min_size: int
    min_separation: float
    variance_floor: float
    sample: int

    def run(self, rows: Floats, seed: int) -> Clustering:
        """Cluster standardised rows."""
        partitions = [
            self._partition(rows, random) for random in np.random.default_rng(seed).spawn(self.seeds)
        ]
        counts = [int(labels.max()) + 1 for labels in partitions]
        count = int(np.bincount(counts).argmax())
        candidates = [labels for labels in partitions if labels.max() + 1 == count]
        votes = Counter(labels.tobytes() for labels in candidates)
        return Clustering(max(candidates, key=lambda labels: votes[labels.tobytes()]), counts)

    def _partition(self, rows: Floats, random: np.random.Generator) -> Labels:
        """The last distinct partition met while the held-out likelihood rises."""
        labels = np.zeros(len(rows), dtype=np.intp)
        sample = rows[random.permutation(len(rows))[: self.sample]]
        fold = np.arange(len(sample)) % self.folds
        splits = [(sample[fold != held], sample[fold == held]) for held in np.unique(fold)]
        best = sum(self._fit(train, 1, 1, random).score(test) for train, test in splits)
        for clusters in range(2, min(self.max_clusters, len(rows) // self.min_size) + 1):
            held_out = sum(
                self._fit(train, clusters, self.starts, random).score(test) for train, test in splits
            )
            if held_out <= best:
                break
            best = held_out
            found = self._fit(rows, clusters, self.starts * self.folds, random).labels
            if self._distinct(rows, found, clusters):
                # Numbered by first member, so that equal partitions have equal labels.
                labels = np.unique(found, return_index=True)[1].argsort().argsort()[found]
        return labels

    def _fit(self, rows: Floats, clusters: int, starts: int, random: np.random.Generator) -> Mixture:
        return fit_mixture(
            rows, clusters, starts=starts, seed=random, variance_floor=self.variance_floor, tolerance=1e-3
        )

    def _distinct(self, rows: Floats, labels: Labels, clusters: int) -> bool:
        """Whether every cluster is large enough, and lies apart from every other by Mahalanobis distance.

        Held-out likelihood also rises when diagonal Gaussians merely slice one slanted or skewed cloud.
        """
        sizes = np.bincount(labels, minlength=clusters)
        if sizes.min() < self.min_size:
            return False
        means = np.array([rows[labels == cluster].mean(axis=0) for cluster in range(clusters)])
        within = rows - means[labels]
        spread = within.T @ within / (len(rows) - clusters)
        precision = np.linalg.inv(spread + _RIDGE * np.eye(len(spread)))
        # Few rows in many columns look further apart than they are; this is the unbiased estimate.
        freedom, width = len(rows) - clusters, rows.shape[1]
        for one, other in combinations(range(clusters), 2):
            gap = means[one] - means[other]
            squared = gap @ precision @ gap * (freedom - width - 1) / freedom
            if max(squared - width * (1 / sizes[one] + 1 / sizes[other]), 0) < self.min_separation**2:
                return False
        return True
