"""The fewest changes that make three ranks agree with a partial order."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from umplugin.mining.jit import kernel


def restore_order(rows: NDArray[np.float64], ranks: NDArray[np.intp]) -> NDArray[np.intp]:
    """Ranks (0, 1 or 2) in which no row is below one that it matches or beats in every column.

    Conflicts are transitive, so the largest set without any is a maximum antichain, which a bipartite
    matching finds (Dilworth, König). The other rows move to the nearest rank that this set allows.
    """
    starts, betters = _conflicts(np.ascontiguousarray(rows, dtype=np.float64), ranks)
    if not len(betters):
        return ranks
    graph = csr_array((np.ones(len(betters), np.int8), betters, starts), shape=(len(rows),) * 2)
    partner = maximum_bipartite_matching(graph, perm_type="row")
    lessers = np.repeat(np.arange(len(rows)), np.diff(starts))

    # König's walk from the unmatched rows: out along any conflict, back along the matching.
    reached_as_lesser = ~np.isin(np.arange(len(rows)), partner)
    reached_as_better = np.zeros(len(rows), bool)
    while len(found := betters[reached_as_lesser[lessers] & ~reached_as_better[betters]]):
        reached_as_better[found] = reached_as_lesser[partner[found]] = True
    kept = reached_as_lesser & ~reached_as_better

    restored = ranks.copy()
    np.maximum.at(restored, betters[kept[lessers]], ranks[lessers[kept[lessers]]])
    np.minimum.at(restored, lessers[kept[betters]], ranks[betters[kept[betters]]])
    return restored


@kernel
def _conflicts(rows: NDArray[np.float64], ranks: NDArray[np.intp]) -> tuple[NDArray, NDArray]:
    """For each row, those of lower rank that match or beat it, in compressed sparse form."""
    starts = np.zeros(len(rows) + 1, np.int32)
    betters = []
    for lesser in range(len(rows)):
        for better in range(len(rows)):
            if ranks[better] < ranks[lesser]:
                for column in range(rows.shape[1]):
                    if rows[better, column] < rows[lesser, column]:
                        break
                else:
                    betters.append(better)
        starts[lesser + 1] = len(betters)
    return starts, np.array(betters, np.int32)
