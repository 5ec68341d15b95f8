"""Limits on how often one person may call."""

import math
import time
from collections import Counter
from collections.abc import Callable
from threading import Lock

MINUTE = 60


class RateLimit:
    """Counts each caller's requests in the current minute, and forgets everyone when it ends."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._lock = Lock()
        self._ends = -math.inf
        self._counts: Counter[str] = Counter()

    def wait(self, caller: str) -> int:
        """Count a request, and return the seconds until it would be allowed: 0 if it is."""
        with self._lock:
            now = self._clock()
            if now >= self._ends:
                self._ends = now + MINUTE
                self._counts.clear()
            self._counts[caller] += 1
            return math.ceil(self._ends - now) if self._counts[caller] > self._per_minute else 0
