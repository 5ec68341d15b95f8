"""Has a course's results brought up to date after a form, by a process that holds the analyses ready."""

from concurrent.futures import Future, wait
from importlib import import_module
from pathlib import Path
from threading import Semaphore

from umplugin.core.catalogue import analyses
from umplugin.core.faults import log_fault, trace_of
from umplugin.mining.cache import keep_compiled_code_in
from umplugin.store import Store
from umplugin.web.helpers import Helpers

WAIT_SECONDS = 10
_analyst = Helpers(1, niceness=0)
# Beyond so many, senders do not wait, so that a slow course cannot take every thread that forms have.
_waiting = Semaphore(8)


def update(folder: Path, course: str, waiting: bool = True) -> None:
    """Returns once the results are there, or goes on without the caller."""
    future = _analyst.submit(_work, folder.absolute(), course)
    future.add_done_callback(_report)
    if waiting and _waiting.acquire(blocking=False):
        wait([future], WAIT_SECONDS)
        _waiting.release()


def _report(done: Future[None]) -> None:
    if error := done.exception():
        log_fault("an update after a form", trace_of(error))


def _work(folder: Path, course: str) -> None:
    keep_compiled_code_in(folder / "compiled")
    from umplugin.pipeline.stored import show_changes

    # The first save pays for the imports of all.
    for module in (*(each.module for each in analyses().values()), "umplugin.mining.tree_votes"):
        import_module(module)
    show_changes(Store(folder), course)
