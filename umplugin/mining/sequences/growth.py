"""Two ways to find the items that can follow a pattern, and where each longer pattern then stands.

Both take `entries`, the positions just after the pattern's occurrences, grouped by owner. Both write
a row of `found` for each frequent next item, in ascending order, and that item's entries into `grown`.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers

from umplugin.core.arrays import Ints
from umplugin.mining.jit import kernel
from umplugin.mining.sequences.layout import END

ITEM, SUPPORT, STOP = range(3)  # columns of `found`; STOP is where the item's entries end in `grown`
_OWNERS, _SIZE, _LAST_OWNER, _LAST_ENTRY = range(4)  # columns of `tally`
TALLY_COLUMNS = 4
_LANES = 0x0101010101010101
_LANE_CAPACITY = 127
trailing_zeros: Any = numbers.trailing_zeros


@kernel
def grow_by_scan(
    entries: Ints,
    events: Ints,
    owner_at: Ints,
    window: int,
    every: bool,
    min_count: int,
    visit: int,
    tally: Ints,
    touched: Ints,
    found: Ints,
    grown: Ints,
) -> int:
    """Read up to `window` events after each entry, taking `every` occurrence or each item's first.

    `visit` differs from call to call, so that `tally` need not be wiped.
    """
    for delivering in range(2):
        at: Any = 0
        for number in range(len(entries)):
            owner = owner_at[entries[number]] + 1
            stamp = visit << 32 | 2 * number + delivering + 1
            at = max(at, np.int64(entries[number]))
            stop = entries[number] + window
            while at < stop and events[at] != END:
                item = events[at]
                at += 1
                if item < 0:
                    continue
                fresh = every | (tally[item, _LAST_ENTRY] != stamp)
                tally[item, _LAST_ENTRY] = stamp
                if not delivering:
                    tally[item, _OWNERS] += tally[item, _LAST_OWNER] != owner
                    tally[item, _LAST_OWNER] = owner
                    tally[item, _SIZE] += fresh
                    touched[item >> 6] |= 1 << (item & 63)
                elif fresh & (tally[item, _OWNERS] >= min_count):
                    grown[tally[item, _SIZE]] = at
                    tally[item, _SIZE] += 1
        if not delivering:
            count = _reserve(tally, touched, min_count, found)
            if count == 0:
                break
    for child in range(count):
        tally[found[child, ITEM], _OWNERS] = tally[found[child, ITEM], _SIZE] = 0
    return count


@kernel
def _reserve(tally: Ints, touched: Ints, min_count: int, found: Ints) -> int:
    """List the frequent items, turning the size of each into the start of its entries; forget the rest."""
    count = size = 0
    for word in range(len(touched)):
        while touched[word]:
            item = word * 64 + trailing_zeros(touched[word])
            touched[word] &= touched[word] - 1
            tally[item, _LAST_OWNER] = 0
            if tally[item, _OWNERS] < min_count:
                tally[item, _OWNERS] = tally[item, _SIZE] = 0
                continue
            start = size
            size += tally[item, _SIZE]
            tally[item, _SIZE] = start
            found[count, ITEM], found[count, SUPPORT] = item, tally[item, _OWNERS]
            found[count, STOP] = size
            count += 1
    return count


@kernel
def grow_by_masks(
    entries: Ints,
    to_come: Ints,
    places: Ints,
    owner_at: Ints,
    shared_owners: bool,
    candidates: Ints,
    min_count: int,
    masks: Ints,
    counts: Ints,
    found: Ints,
    grown: Ints,
) -> int:
    """Count 64 items at a time in the masks of what is to come; leave the frequent in `candidates`."""
    count = size = 0
    for word in range(len(candidates)):
        untried = candidates[word]
        if untried == 0:
            continue
        for number in range(len(entries)):
            masks[0, number] = to_come[word, entries[number]]
        if shared_owners:
            _count_bits(masks[1], _merge_owners(entries, owner_at, masks), untried, counts)
        else:
            _count_bits(masks[0], len(entries), untried, counts)
        while untried:
            bit = trailing_zeros(untried)
            untried ^= 1 << bit
            support = counts[bit]
            counts[bit] = 0
            if support < min_count:
                candidates[word] ^= 1 << bit
                continue
            item, start = word * 64 + bit, size
            for number in range(len(entries)):
                grown[np.uint64(size)] = entries[number]
                size += masks[0, number] >> bit & 1
            for number in range(start, size):
                at = np.int64(grown[np.uint64(number)])
                ahead = places[item, at >> 6] >> (at & 63)
                while ahead == 0:
                    at = (at | 63) + 1
                    ahead = places[item, at >> 6]
                grown[np.uint64(number)] = at + trailing_zeros(ahead) + 1
            found[count, ITEM], found[count, SUPPORT], found[count, STOP] = item, support, size
            count += 1
    return count


@kernel
def _merge_owners(entries: Ints, owner_at: Ints, masks: Ints) -> int:
    """OR each owner's masks in row 0 into one mask in row 1, and return the number of owners."""
    slot, last_owner, merged = -1, -1, 0
    for number in range(len(entries)):
        owner = owner_at[entries[number]]
        merged = merged * (owner == last_owner) | masks[0, number]
        slot += owner != last_owner
        last_owner = owner
        masks[1, np.uint64(slot)] = merged
    return slot + 1


@kernel
def _count_bits(masks: Ints, size: int, wanted: int, counts: Ints) -> None:
    """Add up each wanted bit over the masks, eight bits at once in the bytes of one integer."""
    for shift in range(8):
        lanes = wanted >> shift & _LANES
        if lanes == 0:
            continue
        for start in range(0, size, _LANE_CAPACITY):
            total = 0
            for number in range(start, min(size, start + _LANE_CAPACITY)):
                total += masks[np.uint64(number)] >> shift & _LANES
            rest = lanes
            while rest:
                lane = trailing_zeros(rest)
                rest &= rest - 1
                counts[lane + shift] += total >> lane & 255
