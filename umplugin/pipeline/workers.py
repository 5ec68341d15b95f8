"""Where courses are analysed: in this process, in local processes, or on Dask."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from typing import Any, TypeVar

from umplugin.core.errors import InputError
from umplugin.core.processes import process_pool
from umplugin.pipeline.course import Failed
from umplugin.settings.common import RunSettings

Outcome = TypeVar("Outcome")
_DIED = Failed("Its process was killed, perhaps for want of memory. Lower run.workers.", MemoryError)
_CONNECT_SECONDS = 10


class Workers(ExitStack):
    """Each worker has a process to itself, so that a course which kills one takes no other along."""

    def __init__(self, settings: RunSettings, jobs: int) -> None:
        super().__init__()
        self.running: dict[Future[Any], tuple[Callable[[Any], None], Executor]] = {}
        self.idle: list[Executor] = []
        if settings.scheduler:
            self.idle = self._dask(settings.scheduler)
        elif (count := min(settings.workers, jobs)) > 1:
            self.idle = [self._process() for _ in range(count)]
        self.inline = not self.idle

    def submit(self, work: Callable[[], Outcome], record: Callable[[Outcome | Failed], None]) -> None:
        """Returns once a worker is free for the next. Outcomes are recorded in this thread."""
        if self.inline:
            return record(work())
        worker = self.idle.pop()
        try:
            future = worker.submit(work)
        except BrokenExecutor:
            worker = self._process()
            future = worker.submit(work)
        self.running[future] = record, worker
        if not self.idle:
            self._collect()

    def drain(self) -> None:
        while self.running:
            self._collect()

    def _collect(self) -> None:
        for future in wait(self.running, return_when=FIRST_COMPLETED).done:
            record, worker = self.running.pop(future)
            self.idle.append(worker)
            record(_outcome(future))

    def _process(self) -> Executor:
        return self.enter_context(process_pool(1))

    def _dask(self, address: str) -> list[Executor]:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "--scheduler needs Dask. Install umplugin with its extra: umplugin[dask]."
            ) from None
        try:
            client = self.enter_context(Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError):
            raise InputError(
                f"No Dask scheduler with workers answers at {address}. Start them first."
            ) from None
        return [client.get_executor(pure=False)] * sum(client.nthreads().values())


def _outcome(future: Future[Outcome]) -> Outcome | Failed:
    if future.cancelled():
        return _DIED
    if (error := future.exception()) is None:
        return future.result()
    died = isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"
    return _DIED if died else Failed.through(error)
