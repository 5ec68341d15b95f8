"""A checksum of log rows that the server works out along an index, and that can be repeated here.

It is not a plain sum, in which two late rows could make up for two removed ones.
"""

from collections.abc import Iterable
from functools import reduce
from operator import add, xor

import numpy as np
import pyarrow as pa

from umplugin.core.days import DAY
from umplugin.sources.moodle.log_rows import numbers
from umplugin.sources.moodle.queries import Sql

# How many rows there are, and their checksum.
Totals = tuple[int, int]
# Both keep the arithmetic within 64 bits.
_PRIME, _LOW_BITS = 251, 2**30 - 1


class Checksum:
    def __init__(self, dialect: str) -> None:
        # InnoDB and SQLite keep the primary key in every index. PostgreSQL would have to read the table.
        self._column, key = ("time", "timecreated") if dialect == "postgresql" else ("id", "id")
        # MySQL sums in decimal arithmetic, which makes the whole count a quarter slower.
        self._by_xor = dialect == "mysql"
        self.sql = Sql(
            f"BIT_XOR({key} * ({key} & {_LOW_BITS}))"
            if self._by_xor
            else f"SUM({key} * ({key} % {_PRIME} + 1))"
        )

    def by_day(self, log: pa.Table) -> dict[int, Totals]:
        """What log_days.sql would answer for these rows, which are in time order."""
        days, key = numbers(log, "time") // DAY, numbers(log, self._column).view(np.uint64)
        starts = np.flatnonzero(np.diff(days, prepend=-1))
        if self._by_xor:
            sums = np.bitwise_xor.reduceat(key * (key & _LOW_BITS), starts)
        else:
            sums = np.add.reduceat(key * (key % _PRIME + 1), starts)
        totals = zip(np.diff(starts, append=len(days)).tolist(), sums.tolist(), strict=True)
        return dict(zip((days[starts] * DAY).tolist(), totals, strict=True))

    def together(self, parts: Iterable[Totals]) -> Totals:
        counts, sums = zip((0, 0), *parts, strict=True)
        return sum(counts), reduce(xor if self._by_xor else add, sums)

    def without(self, whole: Totals, part: Totals) -> Totals:
        return whole[0] - part[0], whole[1] ^ part[1] if self._by_xor else whole[1] - part[1]
