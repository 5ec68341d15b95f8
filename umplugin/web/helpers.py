"""The service's processes for long work. They start when first needed."""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import TypeVar

from umplugin.core.processes import process_pool

Answer = TypeVar("Answer")


class Helpers:
    def __init__(self, size: int, niceness: int) -> None:
        self._shape = size, niceness
        self._pool: Executor | None = None
        self._lock = threading.Lock()

    def submit(self, work: Callable[..., Answer], *arguments: object) -> Future[Answer]:
        with self._lock:
            try:
                return (self._pool or self._start()).submit(work, *arguments)
            except BrokenExecutor:  # One was killed.
                return self._start().submit(work, *arguments)

    def _start(self) -> Executor:
        self._pool = process_pool(*self._shape)
        return self._pool
