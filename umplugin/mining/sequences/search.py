"""The depth-first search that builds a trie of every frequent pattern."""

from typing import Any

import numpy as np

from umplugin.core.arrays import Ints
from umplugin.mining.jit import kernel
from umplugin.mining.sequences.growth import ITEM, STOP, SUPPORT, TALLY_COLUMNS, grow_by_masks, grow_by_scan

# A row of the trie is a pattern: ITEM is its last item, and row 0 is the empty pattern.
# A pattern's children are adjacent rows, in ascending order of item.
PARENT, LENGTH, FIRST_CHILD, CHILDREN = range(2, 6)
_COLUMNS = 6
NO_GAP_LIMIT = -1


@kernel
def _with_room(array: Ints, used: int, needed: int) -> Ints:
    """The array, or a larger one that starts with the same `used` values."""
    if needed <= len(array):
        return array
    larger = np.empty(2 * needed, array.dtype)
    for at in range(used):
        larger[at] = array[at]
    return larger


@kernel
def search(
    events: Ints,
    owner_at: Ints,
    starts: Ints,
    to_come: Ints,
    places: Ints,
    shared_owners: bool,
    alphabet: int,
    min_count: int,
    max_length: int,
    max_gap: int,
    budget: int,
    fit_budget: bool,
) -> tuple[Ints, int]:
    """The trie and the lowest count that fits the budget; unless `fit_budget`, stop once that rises."""
    words, gapped = len(to_come), max_gap != NO_GAP_LIMIT
    tally = np.zeros((alphabet, TALLY_COLUMNS), np.int64)
    touched = np.zeros(alphabet // 64 + 1, np.int64)
    found = np.zeros((alphabet, 3), np.int64)
    masks = np.zeros((2, len(starts)), np.int64)
    counts = np.zeros(64, np.int64)
    # What cannot follow a pattern cannot follow its children: row n holds what is left at length n.
    candidates = np.zeros((max_length + 1 if words else 0, words), np.int64)
    by_support = np.zeros(len(starts) + 1, np.int64)
    grown = np.empty(len(events) + 1, np.uint32)
    # The stack holds, for each waiting pattern: its entries, their number, and its row.
    stack = _with_room(starts, len(starts), len(starts) + 2)
    stack[len(starts)], stack[len(starts) + 1] = len(starts), 0
    top: Any = len(starts) + 2
    trie = np.zeros(_COLUMNS, np.int32)
    rows, held = 1, 0
    while top:
        row, stop = np.int64(stack[top - 1]), top - 2
        top = stop - np.int64(stack[stop])
        length = trie[row * _COLUMNS + LENGTH]
        if length == max_length or (row and trie[row * _COLUMNS + SUPPORT] < min_count):
            continue
        if row and words:
            for word in range(words):
                candidates[length, word] = candidates[length - 1, word]
            count = grow_by_masks(
                stack[top:stop], to_come, places, owner_at, shared_owners, candidates[length],
                min_count, masks, counts, found, grown,
            )  # fmt: skip
        else:
            window = max_gap + 1 if row and gapped else len(events)
            count = grow_by_scan(
                stack[top:stop], events, owner_at, window, gapped, min_count, row, tally, touched,
                found, grown,
            )  # fmt: skip
            for child in range(count if words else 0):
                candidates[0, found[child, ITEM] >> 6] |= 1 << (found[child, ITEM] & 63)
        if count == 0:
            continue
        trie = _with_room(trie, rows * _COLUMNS, (rows + count) * _COLUMNS)
        stack = _with_room(stack, top, top + found[count - 1, STOP] + 2 * count)
        trie[row * _COLUMNS + FIRST_CHILD], trie[row * _COLUMNS + CHILDREN] = rows, count
        for child in range(count - 1, -1, -1):
            cell = (rows + child) * _COLUMNS
            trie[cell + ITEM], trie[cell + SUPPORT] = found[child, ITEM], found[child, SUPPORT]
            trie[cell + PARENT], trie[cell + LENGTH], trie[cell + CHILDREN] = row, length + 1, 0
            by_support[found[child, SUPPORT]] += 1
            start = found[child - 1, STOP] if child else 0
            size = found[child, STOP] - start
            for entry in range(size):
                stack[np.uint64(top + entry)] = grown[np.uint64(start + entry)]
            top += size + 2
            stack[top - 2], stack[top - 1] = size, rows + child
        rows += count
        held += count
        while held > budget:
            held -= by_support[min_count]
            min_count += 1
            if not fit_budget:
                top = 0
    return trie[: rows * _COLUMNS].reshape(rows, _COLUMNS), min_count
