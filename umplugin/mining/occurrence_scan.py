"""The compiled scan behind `occurrences.PatternTrie`."""

import numpy as np
from numpy.typing import NDArray

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.jit import kernel


@kernel
def scan(
    items: Ints,
    offsets: Ints,
    owners: Ints,
    progress: NDArray[np.uint8],
    columns: Ints,
    children: Ints,
    lengths: Ints,
    max_gap: int,
    full_weight: int,
    scratch: Ints,
    places: Ints,
    exposure: Floats,
    counts: Ints,
    sums: Floats,
    percents: Ints,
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
            _close_owner(touched[:touched_count], lengths, full_weight, places, exposure, counts, sums)
            touched_count = 0


@kernel
def _close_owner(
    touched: Ints, lengths: Ints, full_weight: int, places: Ints, exposure: Floats, counts: Ints, sums: Floats
) -> None:
    """Add one owner's counts to the sums, and reset them.

    With w the owner's weight, `sums` gathers 1, count, count², rate, rate², and w x, w² x and w² x² for
    the rate x per place. By pattern length, `exposure` gathers w, w² and w² / places.
    """
    for node in touched:
        count, fitting = float(counts[node]), places[lengths[node]]
        rate, weight = 100 * count / places[0], min(fitting / full_weight, 1.0)
        weighted = 100 * count / fitting * weight
        terms = (1.0, count, count**2, rate, rate**2, weighted, weighted * weight, weighted**2)
        for term in range(len(terms)):
            sums[node, term] += terms[term]
        counts[node] = 0
    for length in range(len(places)):
        weight = min(places[length] / full_weight, 1.0)
        exposure[length, 0] += weight
        exposure[length, 1] += weight**2
        exposure[length, 2] += weight**2 / max(places[length], 1)
        places[length] = 0
