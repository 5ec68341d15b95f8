"""Equal-frequency bins, and the tests that their edges offer to a rule."""

import math
from dataclasses import dataclass

import numpy as np

from umplugin.core.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Tests:
    """Parallel arrays: feature `> edge` where `above`, else `<= edge`. NaN passes neither."""

    __test__ = False

    features: Ints
    above: Mask
    edges: Floats

    def passed(self, rows: Floats) -> Mask:
        """Whether each row passes each test, as (test, row)."""
        values, edges = rows.T[self.features], self.edges[:, None]
        return np.where(self.above[:, None], values > edges, values <= edges)


def bin_tests(rows: Floats, bins: int) -> Tests:
    """Both tests at each edge of up to `bins` equally full bins a feature; ties share a bin."""
    ordered = np.sort(rows, axis=0)
    known = (~np.isnan(rows)).sum(axis=0)
    ranks = np.maximum(known * np.arange(1, bins)[:, None] // bins - 1, 0)
    below = np.take_along_axis(ordered, ranks, axis=0)
    # Values that differ by rounding alone are a tie.
    reach = below + 1e-9 * np.abs(below)
    following = np.stack([(ordered <= limit).sum(axis=0) for limit in reach])
    usable = following < known
    usable[1:] &= following[1:] != following[:-1]
    features, cuts = np.nonzero(usable.T)
    first_above = following[cuts, features]
    edges = (ordered[first_above - 1, features] + ordered[first_above, features]) / 2
    return Tests(np.repeat(features, 2), np.tile([False, True], len(edges)), np.repeat(edges, 2))


def shortest_edge(values: Floats, edge: float) -> float:
    """The number with the fewest digits that splits the values as `edge` does.

    It keeps clear of the values on both sides, so that a printed rule can be checked on them.
    """
    low, high = values[values <= edge].max(), values[values > edge].min()
    margin = (high - low) / 4
    places = -math.floor(math.log10(high - low)) - 1
    while not low + margin <= (rounded := round(float(edge), places)) <= high - margin:
        places += 1
    return rounded
