"""Arrange the input for the search: frequent items only, commonest first, one owner after another."""

import numpy as np

from umplugin.core.arrays import Ints
from umplugin.mining.jit import kernel

END = -1  # closes every sequence
RARE = -2  # an infrequent item, kept only where it uses up some of a gap
WORD_BITS = 64


@kernel
def item_support(items: Ints, offsets: Ints, owners: Ints, order: Ints, alphabet: int) -> Ints:
    """How many owners have each item."""
    support = np.zeros(alphabet, np.int64)
    last_owner = np.zeros(alphabet, np.int64)
    for sequence in order:
        owner = owners[sequence] + 1
        for at in range(offsets[sequence], offsets[sequence + 1]):
            support[items[at]] += last_owner[items[at]] != owner
            last_owner[items[at]] = owner
    return support


@kernel
def arrange(
    items: Ints, offsets: Ints, owners: Ints, order: Ints, codes: Ints, keep_rare: bool
) -> tuple[Ints, Ints, Ints]:
    """The coded events with an END after each sequence, each one's owner, and the sequences' starts."""
    events = np.empty(len(items) + len(order), np.int32)
    owner_at = np.empty(len(events), np.int32)
    starts = np.empty(len(order), np.uint32)
    size = 0
    for number in range(len(order)):
        sequence = order[number]
        starts[number] = size
        for at in range(offsets[sequence], offsets[sequence + 1]):
            events[size] = codes[items[at]]
            owner_at[size] = owners[sequence]
            size += keep_rare | (events[size] != RARE)
        events[size] = END
        owner_at[size] = owners[sequence]
        size += 1
    return events[:size], owner_at[:size], starts


@kernel
def fill_masks(events: Ints, to_come: Ints, places: Ints) -> None:
    """Set the bits of the items still to come at each position, and of the positions of each item."""
    for word in range(len(to_come)):
        mask = 0
        for at in range(len(events) - 1, -1, -1):
            item = events[at]
            mask |= np.int64(item >> 6 == word) << (item & 63)
            mask *= item != END
            to_come[word, at] = mask
    for at in range(len(events)):
        if events[at] >= 0:
            places[events[at], at >> 6] |= 1 << (at & 63)
