"""The service's processes for long work. They start when first needed, and yield the processor to pages."""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from typing import TypeVar

from umplugin.processes import process_pool

Answer = TypeVar("Answer")

PROCESSES = 2
NICENESS = 10


class Helpers:
    def __init__(self) -> None:
        self._pool: Executor | None = None
        self._lock = threading.Lock()

    def do(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        with self._lock:
            try:
                future = (self._pool or self._start()).submit(work, *arguments)
            except BrokenExecutor:  # One was killed.
                future = self._start().submit(work, *arguments)
        return future.result()

    def _start(self) -> Executor:
        self._pool = process_pool(PROCESSES, NICENESS)
        return self._pool
