"""Puts each course's outcome into the store, which one run at a time may do."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from umplugin.pipeline.course import Done, Failed, Job, clocked_results
from umplugin.pipeline.report import Report
from umplugin.privacy.erase import enforce
from umplugin.privacy.erasures import Erasure, recorded
from umplugin.store import Store
from umplugin.store.encoding import Encoded
from umplugin.store.progress import Progress

_FINISHED_ERASURES = "finished erasures"


class Stopped(Exception):
    """The run cannot go on, through no fault of its input."""


class Ledger:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.report = Report()
        self.of = store.results.progress_of

    def begin(self, job: Job) -> Job:
        """Note the try, so that a course which kills the whole run goes last in the next."""
        self._note(job.course, tried=time.time())
        return replace(job, erasures=recorded(self.store.typed))

    def record(self, job: Job, outcome: Done | Failed, signature: str = "") -> None:
        now = time.time()
        if isinstance(outcome, Failed):
            self.report.failed[job.course] = outcome
            self._note(job.course, tried=now, error=outcome.reason)
            return
        progress = Progress(signature, now, now, "", *outcome.activity, outcome.clocked_until)
        if outcome.results is None:
            self.expire(job.course, progress)
            return
        self.store.results.write(outcome.info, outcome.results, progress=progress)
        self.report.add(outcome)
        # Somebody may have been erased while the course was being analysed.
        enforce(self.store, set(recorded(self.store.typed)).difference(job.erasures))

    def refresh(self, job: Job) -> None:
        """Bring an unchanged course up to the job's time, without loading it."""
        now, results = time.time(), self.store.results
        try:
            with results.reading(job.course) as snapshot:
                if not snapshot:  # Erased since the run began.
                    return
                progress, clocked = self.of(job.course), Encoded()
                until = progress.clocked_until
                if not snapshot.info.as_of <= job.as_of < until:
                    clocked, until = clocked_results(snapshot.info, job, snapshot.rows)
        except Exception as error:
            self.record(job, Failed.through(error))
            return
        progress = replace(progress, tried=now, checked=now, error="", clocked_until=until)
        results.write(replace(snapshot.info, as_of=job.as_of), clocked, keep_others=True, progress=progress)
        self.report.unchanged.append(job.course)

    def expire(self, course: str, progress: Progress) -> None:
        self.store.results.delete(course)
        self.store.results.set_progress(course, replace(progress, expired=True, error=""))

    def finish_erasures(self) -> None:
        """Those made since the last run: one may have been cut short, or overtaken by a worker."""
        erasures = recorded(self.store.typed)
        finished = {Erasure(*each) for each in self.store.results.fact(_FINISHED_ERASURES) or ()}
        if new := set(erasures) - finished:
            enforce(self.store, new)
            self.flush()
            self.store.results.set_fact(_FINISHED_ERASURES, erasures)

    def flush(self) -> None:
        for database in (self.store.typed, self.store.results):
            database.flush(however_large=True)

    def _note(self, course: str, **changes: Any) -> None:
        with self.store.results.transaction():
            self.store.results.set_progress(course, replace(self.of(course), **changes))


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """The system releases the lock when the process ends, however it ends."""
    try:
        store = Store(folder, create=True)
        with FileLock(folder / "run.lock", blocking=False, mode=0o600):
            yield Ledger(store)
    except Timeout:
        raise Stopped(
            f"Another run is using {folder}. Wait for it, or set run.minutes to end runs sooner."
        ) from None
