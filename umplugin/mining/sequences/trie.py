"""Read the trie: which patterns a longer one absorbs, and what each one spells."""

import numpy as np

from umplugin.core.arrays import Ints
from umplugin.mining.jit import kernel
from umplugin.mining.sequences.growth import ITEM, SUPPORT
from umplugin.mining.sequences.search import CHILDREN, FIRST_CHILD, LENGTH, PARENT

# A pattern has one distinct deletion for each run of equal items. With this many runs it would have
# more subsequences, all of them frequent, than the trie can number.
_MOST_DELETIONS = 64


@kernel
def best_extension(trie: Ints, min_count: int, gapped: bool) -> Ints:
    """For each pattern, the highest support among the frequent patterns that are one item longer.

    Every pattern tells its one-item deletions. Under a gap limit only its two ends may go, since a
    pattern that loses an inner step may stop fitting the limit.
    """
    best = np.zeros(len(trie), np.int64)
    longest = 0
    for row in range(len(trie)):
        longest = max(longest, trie[row, LENGTH])
    deletions = np.zeros((longest + 1, _MOST_DELETIONS), np.int64)
    sizes = np.zeros(longest + 1, np.int64)
    waiting = np.zeros(len(trie), np.int64)
    top = 1
    while top:
        top -= 1
        row = waiting[top]
        for child in range(trie[row, FIRST_CHILD], trie[row, FIRST_CHILD] + trie[row, CHILDREN]):
            if trie[child, SUPPORT] >= min_count:
                waiting[top] = child
                top += 1
        if row == 0:
            continue
        length = trie[row, LENGTH]
        size = min(sizes[length - 1], 1) if gapped else sizes[length - 1]
        for number in range(size):
            shorter = deletions[length - 1, number]
            low, span = trie[shorter, FIRST_CHILD], trie[shorter, CHILDREN]
            while span > 1:
                half = span >> 1
                low += half * (trie[low + half, ITEM] <= trie[row, ITEM])
                span -= half
            deletions[length, number] = low
        if size == 0 or deletions[length, size - 1] != trie[row, PARENT]:
            deletions[length, size] = trie[row, PARENT]
            size += 1
        sizes[length] = size
        for number in range(size):
            shorter = deletions[length, number]
            best[shorter] = max(best[shorter], trie[row, SUPPORT])
    return best


@kernel
def spell(trie: Ints, rows: Ints, offsets: Ints, labels: Ints) -> Ints:
    """The items of the given rows, end to end."""
    items = np.empty(offsets[-1], np.int64)
    for number in range(len(rows)):
        row = rows[number]
        for at in range(offsets[number + 1] - 1, offsets[number] - 1, -1):
            items[at] = labels[trie[row, ITEM]]
            row = trie[row, PARENT]
    return items
