"""Whether a grouping would come out the same from other students like these."""

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.habits.genetic import Search, genetic_kmeans
from umplugin.mining.habits.lloyd import nearest

RESAMPLES = 12
# Of the adjusted Rand index: the mean with resampled classes, and with the class a week earlier.
FIRM, LASTING = 0.75, 0.6


def agreement(one: Ints, other: Ints) -> float:
    """Hubert and Arabie's adjusted Rand index."""
    table = np.zeros((one.max() + 1, other.max() + 1))
    np.add.at(table, (one, other), 1)
    both, rows, columns, every = (
        (counts * (counts - 1)).sum() for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    chance, most = rows * columns / max(every, 1), (rows + columns) / 2
    return float((both - chance) / (most - chance)) if most > chance else 1.0


def firmness(rows: Floats, centres: Floats, seed: int) -> float:
    """The mean agreement with the clusters of classes drawn from these rows with replacement."""
    random, labels = np.random.default_rng(seed), nearest(rows, centres)
    quick = Search(population=10, max_generations=1, seed=seed)
    drawn = (rows[random.integers(len(rows), size=len(rows))] for _ in range(RESAMPLES))
    found = (genetic_kmeans(sample, len(centres), quick).centres for sample in drawn)
    return float(np.mean([agreement(labels, nearest(rows, other)) for other in found]))
