"""Limits on how often one person may call."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from werkzeug.exceptions import ServiceUnavailable

MINUTE = 60
PLACE_WAIT_SECONDS = 0.2
# For each kind of request that may have to wait.
PLACES = {"downloads": 16, "writes": 32, "privacy": 4}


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


class Lane:
    """So many requests of a kind that may have to wait, so that the other threads stay free for pages."""

    def __init__(self, places: int, refusal: str) -> None:
        self._refusal = refusal
        self._free = threading.BoundedSemaphore(places)

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._free.acquire(timeout=PLACE_WAIT_SECONDS):
            raise ServiceUnavailable(self._refusal, retry_after=MINUTE)
        try:
            yield
        finally:
            self._free.release()
