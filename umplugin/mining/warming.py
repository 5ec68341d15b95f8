"""Compiles the kernels that a course's analyses reach last, while another process compiles the first."""

import numpy as np

from umplugin.mining.habits.genetic import Search, genetic_kmeans
from umplugin.mining.habits.hotspot import Growth, grow_tree, pack
from umplugin.mining.mixture import fit_mixture
from umplugin.mining.neighbours import cosine, nearest
from umplugin.mining.occurrences import PatternTrie
from umplugin.mining.traces import Traces


def compile_kernels() -> None:
    """With arrays of the types that the analyses give them."""
    rows, numbers = np.eye(4), np.arange(4)
    fit_mixture(rows, 2, starts=1)
    genetic_kmeans(rows, 2, Search(population=2))
    grow_tree(pack(rows > 0), numbers, numbers > 1, Growth())
    traces = Traces(np.zeros(4, np.int32), np.arange(5), numbers.astype(np.int32), np.zeros(4, np.uint8))
    PatternTrie([(0,)]).usage(traces, 4, 0, 1)
    nearest(cosine(rows > 0, numbers), 4, numbers, 2).total(rows)


if __name__ == "__main__":
    compile_kernels()
