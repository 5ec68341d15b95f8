"""What goes into the miner and what comes out: lists of integers, laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from umplugin.core.arrays import Ints


@dataclass(frozen=True)
class Sequences:
    """Sequence i is `items[offsets[i]:offsets[i + 1]]`. Items and owners are not negative."""

    items: Ints
    offsets: Ints
    owners: Ints | None = None

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]], owners: Sequence[int] | None = None) -> "Sequences":
        """Lay ordinary lists end to end."""
        return cls(
            np.fromiter(chain.from_iterable(lists), np.int64),
            np.cumsum([0, *map(len, lists)]),
            None if owners is None else np.array(owners, np.int64),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def tuples(self) -> list[tuple[int, ...]]:
        """Each sequence on its own."""
        items = self.items.tolist()
        return [tuple(items[start:end]) for start, end in pairwise(self.offsets.tolist())]


@dataclass(frozen=True, kw_only=True)
class Patterns(Sequences):
    """Mined sequences, with how many owners (or sequences) have each, and the minimum that was used."""

    support: Ints
    min_count: int
