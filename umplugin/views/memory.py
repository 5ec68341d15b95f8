"""What is kept between teachers' requests: only of each course's latest results, and only so much in all."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

# In bytes of stored rows, which take about twelve times as much as Python objects.
MOST_BYTES = 12_000_000
_OVERHEAD_BYTES = 10_000


class Shelf(dict[Hashable, Any]):
    """For viewers with the same rights."""

    def __init__(self, run: str) -> None:
        self.run = run
        self.weight = _OVERHEAD_BYTES


_shelves: OrderedDict[tuple[str, Hashable], Shelf] = OrderedDict()
_lock = threading.Lock()


def shelf(course: str, run: str, rights: Hashable) -> Shelf:
    with _lock:
        if (found := _shelves.get((course, rights))) is None or found.run != run:
            for key in [key for key, old in _shelves.items() if key[0] == course and old.run != run]:
                del _shelves[key]
            found = _shelves[course, rights] = Shelf(run)
            _trim()
        _shelves.move_to_end((course, rights))
        return found


def weigh(filled: Shelf, more: int) -> None:
    with _lock:
        filled.weight += more
        _trim()


def _trim() -> None:
    """The one in use stays, however large."""
    total = sum(each.weight for each in _shelves.values())
    while total > MOST_BYTES and len(_shelves) > 1:
        total -= _shelves.popitem(last=False)[1].weight
