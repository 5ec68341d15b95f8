"""How often each owner has each of many patterns, in one pass over the events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from umplugin.mining.jit import kernel

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Pattern = tuple[int, ...]

COUNT, PER_100_EVENTS, PER_100_PLACES = range(3)
"""The measures of one owner's use. A place is a spot in a sequence where the pattern would fit."""

_PERCENTS = 101


@dataclass(frozen=True)
class Traces:
    """Sequences laid end to end, those of one owner together. Every owner has an event.

    Sequence s is `items[offsets[s]:offsets[s + 1]]`. `progress` says, in whole percent, how far
    through the whole period each event lies.
    """

    items: Codes
    offsets: NDArray[np.int64]
    owners: Codes
    progress: NDArray[np.uint8]

    def of(self, chosen: NDArray[np.bool_]) -> "Traces":
        """The sequences of the owners that are true in `chosen`."""
        kept, lengths = chosen[self.owners], np.diff(self.offsets)
        events = np.repeat(kept, lengths)
        offsets = np.concatenate(([0], np.cumsum(lengths[kept])))
        return Traces(self.items[events], offsets, self.owners[kept], self.progress[events])

    @property
    def owner_count(self) -> int:
        return int(np.count_nonzero(np.diff(self.owners, prepend=-1)))


@dataclass(frozen=True)
class Usage:
    """One group's use of some patterns. `means`, `variances` and `sizes` have a row for each measure."""

    sizes: NDArray[np.int64]
    share: Floats
    means: Floats
    variances: Floats
    sequence_percents: Codes
    progress_percents: Codes


class PatternTrie:
    """Patterns prepared for counting. Node 0 is the empty pattern, and also means "no child"."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        nodes: dict[Pattern, int] = {(): 0}
        for pattern in patterns:
            while pattern not in nodes:
                nodes[pattern] = len(nodes)
                pattern = pattern[:-1]
        prefixes = list(nodes)[1:]
        self.ends = np.array([nodes[pattern] for pattern in patterns], dtype=np.intp)
        self.lengths = np.array([len(prefix) for prefix in nodes], dtype=np.int32)
        parents = np.array([nodes[prefix[:-1]] for prefix in prefixes], dtype=np.intp)
        lasts = np.array([prefix[-1] for prefix in prefixes], dtype=np.intp)
        self.symbols, columns = np.unique(lasts, return_inverse=True)
        # The last column stands for every item that is in no pattern.
        self.children = np.zeros((len(nodes), len(self.symbols) + 1), dtype=np.int32)
        self.children[parents, columns] = np.arange(1, len(nodes))

    def usage(self, traces: Traces, members: int, max_gap: int) -> Usage:
        """Count occurrences that do not overlap and skip at most `max_gap` events at each step.

        Those of the group's `members` who own no sequence have counts of zero, and no rates.
        """
        nodes = len(self.lengths)
        alphabet = max(traces.items.max(initial=0), self.symbols.max(initial=0)) + 1
        columns = np.full(alphabet, len(self.symbols), dtype=np.int32)
        columns[self.symbols] = np.arange(len(self.symbols))
        moments, users = np.zeros((nodes, 3, 2)), np.zeros(nodes)
        percents = np.zeros((nodes, 2, _PERCENTS), dtype=np.int32)
        _count(
            traces.items,
            traces.offsets,
            traces.owners,
            traces.progress,
            columns,
            self.children,
            self.lengths,
            max_gap,
            np.full((7, nodes + 1), -1, dtype=np.int64),
            np.zeros(self.lengths.max() + 1, dtype=np.int64),
            np.zeros(nodes, dtype=np.int64),
            users,
            moments,
            percents,
        )
        sizes = np.array([[members], [traces.owner_count], [traces.owner_count]])
        share = users[self.ends] / sizes
        means, squares = moments[self.ends].transpose(2, 1, 0)
        # The kernel saw only the owners who have a pattern; the others join as zeros.
        variances = (squares + means**2 * sizes * share * (1 - share)) / (sizes - 1)
        in_sequence, in_period = percents[self.ends].transpose(1, 0, 2)
        return Usage(sizes, share[COUNT], means * share, variances, in_sequence, in_period)


def median_share(percents: Codes) -> Floats:
    """The lower median, from 0 to 1, of each row of counts by whole percent."""
    running = percents.cumsum(axis=1)
    return np.asarray((2 * running >= running[:, -1:]).argmax(axis=1) / 100)


@kernel
def _count(
    items: Codes,
    offsets: NDArray[np.int64],
    owners: Codes,
    progress: NDArray[np.uint8],
    columns: Codes,
    children: Codes,
    lengths: Codes,
    max_gap: int,
    scratch: NDArray[np.int64],
    places: NDArray[np.int64],
    counts: NDArray[np.int64],
    users: Floats,
    moments: Floats,
    percents: Codes,
) -> None:
    """Follow every partial match at once, keeping for each trie node only its latest start.

    Taking each occurrence as soon as it ends gives the most that fit without overlap.
    """
    live, live_start, grown, grown_start = scratch[0], scratch[1], scratch[2], scratch[3]
    ended_at, counted_at, touched = scratch[4], scratch[5], scratch[6]
    touched_count = 0
    for sequence in range(len(owners)):
        first, stop = offsets[sequence], offsets[sequence + 1]
        for length in range(1, min(len(places), stop - first + 1)):
            places[length] += stop - first - length + 1
        places[0] += stop - first
        percent_a_step = 100.0 / max(stop - first - 1, 1)
        live_count = 0
        for position in range(first, stop):
            column = columns[items[position]]
            live[live_count], live_start[live_count] = 0, position
            grown_count = 0
            for match in range(live_count + 1):
                node, start = children[live[match], column], live_start[match]
                if node == 0:
                    continue
                grown[grown_count], grown_start[grown_count] = node, start
                grown_count += 1
                ended_at[node] = position
                if start > counted_at[node]:
                    counted_at[node] = position
                    touched[touched_count] = node
                    touched_count += counts[node] == 0
                    counts[node] += 1
                    percents[node, 0, int((start - first) * percent_a_step + 0.5)] += 1
                    percents[node, 1, progress[start]] += 1
            for match in range(live_count if max_gap else 0):
                if 0 < position - ended_at[live[match]] <= max_gap:
                    grown[grown_count], grown_start[grown_count] = live[match], live_start[match]
                    grown_count += 1
            live, grown, live_start, grown_start = grown, live, grown_start, live_start
            live_count = grown_count
        if sequence + 1 == len(owners) or owners[sequence + 1] != owners[sequence]:
            _close_owner(touched[:touched_count], lengths, places, counts, users, moments)
            touched_count = 0


@kernel
def _close_owner(
    touched: NDArray[np.int64],
    lengths: Codes,
    places: NDArray[np.int64],
    counts: NDArray[np.int64],
    users: Floats,
    moments: Floats,
) -> None:
    """Fold one owner's counts into running means and squared deviations (Welford), and reset."""
    for node in touched:
        count = float(counts[node])
        values = (count, 100 * count / places[0], 100 * count / places[lengths[node]])
        users[node] += 1
        for measure in range(3):
            step = values[measure] - moments[node, measure, 0]
            moments[node, measure, 0] += step / users[node]
            moments[node, measure, 1] += step * (values[measure] - moments[node, measure, 0])
        counts[node] = 0
    for length in range(len(places)):
        places[length] = 0
