"""The C-index of Hubert and Levin (1976), and the number of clusters that it prefers."""

from collections.abc import Iterable

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.habits.genetic import Clustering, Search, genetic_kmeans


class CIndex:
    """Scores clusterings of one set of rows, from 0 (the closest pairs are together) to 1.

    Pairs grow with the square of the rows, so at most `max_rows`, evenly spaced, are used.
    """

    def __init__(self, rows: Floats, max_rows: int = 1500) -> None:
        self._sample = np.linspace(0, len(rows) - 1, min(len(rows), max_rows)).round().astype(int)
        sample = rows[self._sample] - rows.mean(axis=0)
        norms = (sample**2).sum(axis=1)
        self._pairs = np.triu(np.ones((len(sample), len(sample)), dtype=bool), 1)
        squares = (norms[:, None] + norms - 2 * sample @ sample.T)[self._pairs]
        self._distances = np.sqrt(np.maximum(squares, 0.0))
        self._ascending = np.sort(self._distances)

    def of(self, labels: Ints) -> float:
        sampled = labels[self._sample]
        within = self._distances[(sampled[:, None] == sampled)[self._pairs]]
        least = self._ascending[: len(within)].sum()
        most = self._ascending[len(self._ascending) - len(within) :].sum()
        return float((within.sum() - least) / (most - least)) if most > least else 1.0


def ranked_clusterings(
    rows: Floats, counts: Iterable[int], search: Search, min_size: int, max_rows: int = 1500
) -> list[Clustering]:
    """A clustering for each count that is possible, the lowest C-index first.

    A count is not possible if its best clustering has a cluster under `min_size` rows.
    """
    tried = [genetic_kmeans(rows, k, search) for k in counts if k * min_size <= len(rows)]
    possible = [found for found in tried if found.sizes.min() >= min_size]
    if len(possible) < 2:
        return possible
    index = CIndex(rows, max_rows)
    return sorted(possible, key=lambda found: index.of(found.labels))
