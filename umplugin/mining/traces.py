"""Students' sessions as flat arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from umplugin.core.arrays import Ints, Mask


@dataclass(frozen=True)
class Traces:
    """Sequences laid end to end, those of one owner together. Every owner has an event.

    Sequence s is `items[offsets[s]:offsets[s + 1]]`. `progress` says, in whole percent, how far
    through the whole period each event lies.
    """

    items: Ints
    offsets: Ints
    owners: Ints
    progress: NDArray[np.uint8]

    def of(self, chosen: Mask) -> "Traces":
        """The sequences of the owners that are true in `chosen`."""
        kept, lengths = chosen[self.owners], np.diff(self.offsets)
        events = np.repeat(kept, lengths)
        offsets = np.concatenate(([0], np.cumsum(lengths[kept])))
        return Traces(self.items[events], offsets, self.owners[kept], self.progress[events])

    @property
    def owner_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.owners)))
