"""The miner's entry point."""

from typing import Literal, get_args

import numpy as np

from umplugin.core.errors import InputError
from umplugin.mining.sequences.data import Ints, Patterns, Sequences
from umplugin.mining.sequences.growth import SUPPORT
from umplugin.mining.sequences.layout import RARE, WORD_BITS, arrange, fill_masks, item_support
from umplugin.mining.sequences.search import LENGTH, NO_GAP_LIMIT, search
from umplugin.mining.sequences.trie import best_extension, spell

Kind = Literal["frequent", "closed", "maximal"]

DEFAULT_BUDGET = 5_000_000
_MOST_BUDGET = 2**30  # rows of the trie are 32-bit
_ITEMS_A_PATTERN = 50  # a few very long patterns can outweigh millions of ordinary ones
_MASK_BYTES = 400_000_000  # beyond this the masks give way to a plain scan


class TooManyPatterns(InputError):
    """The frequent patterns do not fit the budget."""

    def __init__(self, budget: int) -> None:
        super().__init__(
            f"The frequent patterns do not fit the budget of {budget:,}. "
            "Raise the minimum count, limit the length, or raise the budget."
        )


def mine(
    sequences: Sequences,
    min_count: int,
    kind: Kind = "frequent",
    *,
    max_length: int | None = None,
    max_gap: int | None = None,
    budget: int = DEFAULT_BUDGET,
    fit_budget: bool = False,
) -> Patterns:
    """Find the patterns that at least `min_count` owners have, or sequences where there are no owners.

    A pattern is closed if no longer one that contains it has its support, and maximal if no longer one
    is frequent; only patterns up to `max_length` count. `max_gap` is how many events may lie between
    two steps, and under it one pattern contains another only as an unbroken stretch. `budget` limits
    the frequent patterns, whatever the kind: past it, `fit_budget` raises `min_count` as little as it
    must, and otherwise `TooManyPatterns` is raised.
    """
    _check(min_count, kind, max_length, max_gap, budget)
    labels, items = _dense(sequences.items)
    offsets = np.array(sequences.offsets, np.int64)
    owners = np.arange(len(sequences)) if sequences.owners is None else _dense(sequences.owners)[1]
    order = np.argsort(owners, kind="stable")
    support = item_support(items, offsets, owners, order, len(labels))
    frequent = np.flatnonzero(support >= min_count)
    if len(frequent) == 0:
        return Patterns(frequent, np.zeros(1, np.int64), support=frequent, min_count=min_count)
    frequent = frequent[np.argsort(-support[frequent], kind="stable")]
    codes = np.full(len(labels), RARE)
    codes[frequent] = np.arange(len(frequent))
    gapped = max_gap is not None
    events, owner_at, starts = arrange(items, offsets, owners, order, codes, gapped)
    longest = int(np.diff(offsets).max())
    trie, fitting = search(
        events,
        owner_at,
        starts,
        *_masks(events, 0 if gapped else len(frequent)),
        sequences.owners is not None,
        len(frequent),
        int(min_count),
        int(min(max_length or longest, longest)),
        NO_GAP_LIMIT if max_gap is None else int(min(max_gap, longest)),
        int(min(budget, _MOST_BUDGET)),
        fit_budget,
    )
    if fitting > min_count and not fit_budget:
        raise TooManyPatterns(budget)
    kept = trie[:, SUPPORT] >= fitting
    if kind != "frequent":
        absorbed_at = trie[:, SUPPORT] if kind == "closed" else fitting
        kept &= best_extension(trie, fitting, gapped) < absorbed_at
    rows = np.flatnonzero(kept)
    ends = np.concatenate([[0], np.cumsum(trie[rows, LENGTH], dtype=np.int64)])
    if ends[-1] > _ITEMS_A_PATTERN * max(budget, DEFAULT_BUDGET):
        raise TooManyPatterns(budget)
    spelt = spell(trie, rows, ends, labels[frequent])
    return Patterns(spelt, ends, support=trie[rows, SUPPORT].astype(np.int64), min_count=fitting)


def _check(min_count: int, kind: str, max_length: int | None, max_gap: int | None, budget: int) -> None:
    if kind not in get_args(Kind):
        raise InputError(f"There are no {kind!r} patterns. Use frequent, closed or maximal.")
    for name, value, least in [
        ("minimum count", min_count, 1),
        ("maximum length", max_length, 1),
        ("maximum gap", max_gap, 0),
        ("pattern budget", budget, 1),
    ]:
        if value is not None and (value < least or value % 1):
            raise InputError(f"The {name} is {value}. Give a whole number of {least} or more.")


def _dense(values: Ints) -> tuple[Ints, Ints]:
    """Labels, and each value's place among them; small values serve as they are, which saves a sort."""
    values = np.require(values, np.int64, ["C", "W"])
    highest = int(values.max(initial=0))
    if highest <= len(values):
        return np.arange(highest + 1), values
    return np.unique(values, return_inverse=True)


def _masks(events: Ints, alphabet: int) -> tuple[Ints, Ints]:
    """The two bit tables, left empty where they would take too much memory."""
    words = -(-alphabet // WORD_BITS)
    if 2 * 8 * words * len(events) > _MASK_BYTES:
        words = alphabet = 0
    to_come = np.empty((words, len(events)), np.int64)
    places = np.zeros((alphabet, len(events) // WORD_BITS + 1), np.int64)
    if words:
        fill_masks(events, to_come, places)
    return to_come, places
