"""How often each owner has each of many patterns, in one pass over the events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.occurrence_scan import scan
from umplugin.mining.traces import Traces

Pattern = tuple[int, ...]

COUNT, PER_100_EVENTS, PER_100_PLACES = range(3)
"""The measures of one owner's use. A place is a spot in a sequence where the pattern would fit."""

_PERCENTS = 101
_NEARLY_NONE = 1e-30  # stands for zero weight, where no sequence is long enough for a pattern


@dataclass(frozen=True)
class Usage:
    """One group's use of some patterns. `means`, `variances` and `sizes` have a row for each measure.

    `noise` times a rate per 100 places is the variance that chance alone would give that rate.
    """

    sizes: Floats
    share: Floats
    means: Floats
    variances: Floats
    noise: Floats
    percents: Ints

    def median_positions(self, rows: Ints) -> Floats:
        """For the patterns in `rows`, the lower median position in the sequence and in the period, 0 to 1."""
        running = self.percents[rows].cumsum(axis=2, dtype=np.int32)
        return np.asarray((running >= (running[..., -1:] + 1) // 2).argmax(axis=2) / 100)


class PatternTrie:
    """Patterns prepared for counting. Node 0 is the empty pattern, and also means "no child"."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        """Every prefix of a pattern must be among the patterns, as it is among frequent ones."""
        node = {pattern: number for number, pattern in enumerate([(), *patterns])}
        self.lengths = np.fromiter(map(len, node), np.int32)
        lasts = [pattern[-1] for pattern in patterns]
        self.symbols = np.array(sorted(set(lasts)), dtype=np.intp)
        # The last column stands for every item that is in no pattern.
        self.children = np.zeros((len(node), len(self.symbols) + 1), dtype=np.int32)
        parents = [node[pattern[:-1]] for pattern in patterns]
        self.children[parents, self.symbols.searchsorted(lasts)] = np.arange(1, len(node))

    def usage(self, traces: Traces, members: int, max_gap: int, full_weight: int) -> Usage:
        """Count occurrences that do not overlap and skip at most `max_gap` events at each step.

        Those of the group's `members` who own no sequence have counts of zero, and no rates. In the
        rate per place, an owner with fewer places than `full_weight` weighs less, in proportion.
        """
        nodes, longest = len(self.lengths), self.lengths.max()
        alphabet = max(traces.items.max(initial=0), self.symbols.max(initial=0)) + 1
        columns = np.full(alphabet, len(self.symbols), dtype=np.int32)
        columns[self.symbols] = np.arange(len(self.symbols))
        sums, exposure = np.zeros((nodes, 8)), np.zeros((longest + 1, 3))
        percents = np.zeros((nodes, 2, _PERCENTS), dtype=np.int32)
        scan(
            *(traces.items, traces.offsets, traces.owners, traces.progress),
            *(columns, self.children, self.lengths, max_gap, full_weight),
            np.full((7, nodes + 1), -1, dtype=np.int64),
            np.zeros(longest + 1, dtype=np.int64),
            *(exposure, np.zeros(nodes, dtype=np.int64), sums, percents),
        )
        users, count, count2, rate, rate2, wx, w2x, w2x2 = sums[1:].T
        w, w2, w2_over_places = np.maximum(exposure[self.lengths[1:]].T, _NEARLY_NONE)
        sizes = np.empty((3, len(users)))
        sizes[COUNT], sizes[PER_100_EVENTS], sizes[PER_100_PLACES] = members, traces.owner_count, w**2 / w2
        means = np.array([count / sizes[COUNT], rate / sizes[PER_100_EVENTS], wx / w])
        squares = np.array([count2 / sizes[COUNT], rate2 / sizes[PER_100_EVENTS], w2x2 / w2])
        crossed = np.array([means[COUNT], means[PER_100_EVENTS], w2x / w2])
        spread = np.maximum(squares - 2 * means * crossed + means**2, 0)
        variances = spread * sizes / np.maximum(sizes - 1, _NEARLY_NONE)
        return Usage(sizes, users / members, means, variances, 100 * w2_over_places / w2, percents[1:])
