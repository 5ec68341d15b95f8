"""Puts each course's outcome into the store, which one run at a time may do."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from umplugin.core.erasures import Erasures
from umplugin.core.errors import Stopped
from umplugin.core.faults import log_fault
from umplugin.pipeline.course import Done, Failed, Job, used_tables
from umplugin.pipeline.privacy.erase import enforce
from umplugin.pipeline.report import Report
from umplugin.pipeline.stored import Renewal, show_changes
from umplugin.store import CourseInfo, Store
from umplugin.store.database import StillRead
from umplugin.store.encoding import Encoded
from umplugin.store.progress import Progress
from umplugin.store.records import erasures_state, recorded_erasures

_FINISHED_ERASURES = "finished erasures"
_FLUSH_OWED = "flush owed"


class RunRecorder:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.report = Report()
        self.of = store.results.progress_of
        self._version: object = None
        self._state: object = None
        self.erasures = recorded_erasures(store.typed)

    def begin(self, job: Job) -> Job:
        """Note the try, so that a course which kills the whole run goes last in the next."""
        self._note(job.course, tried=time.time())
        return replace(job, erasures=self._current_erasures().within(job.course))

    def record(self, job: Job, outcome: Done | Failed, signature: str = "") -> None:
        now = time.time()
        if isinstance(outcome, Failed):
            self.report.failed[job.course] = outcome
            if outcome.trace:
                log_fault(f"course {job.course}", outcome.trace)
            self._note(job.course, tried=now, error=outcome.reason)
            return
        progress = Progress(
            signature, now, now, "", *outcome.activity, outcome.clocked_until, outcome.last_deed
        )
        if outcome.results is None:
            self.expire(job.course, progress)
            return
        info = outcome.info
        if outcome.partial and getattr(self.store.results.info(job.course), "daily", "") != info.daily:
            # What was to be kept has changed meanwhile, so the next run makes it again.
            info, progress = replace(info, daily="?"), replace(progress, signature="")
        self.store.results.write(info, outcome.results, keep_others=outcome.partial, progress=progress)
        self.report.add(outcome)
        # Somebody may have been erased while the course was being analysed.
        if (erasures := self._current_erasures().within(job.course)) != job.erasures:
            self.enforce(erasures.beyond(job.erasures))
        # Or a form may have been saved, and its results just written over.
        show_changes(self.store, job.course)

    def renewal(self, job: Job) -> Renewal | None:
        """What it takes to bring an unchanged course up to the job's time; None if that is done already."""
        results, until = self.store.results, self.of(job.course).clocked_until
        try:
            with results.reading(job.course) as snapshot:
                if not snapshot:  # Erased since the run began.
                    return None
                if not snapshot.info.as_of <= job.as_of < until:
                    used = used_tables(snapshot, job.settings)
                    return Renewal(job, snapshot.info, results.input(job.course) or b"", used)
        except sqlite3.DatabaseError:
            raise
        except Exception as error:
            self._distrust(job, Failed.through(error))
        else:
            self._move_on(job, snapshot.info, Encoded(), until)
        return None

    def record_renewal(self, renewal: Renewal, outcome: tuple[Encoded, int] | Failed) -> None:
        if isinstance(outcome, Failed):
            self._distrust(renewal.job, outcome)
        else:
            self._move_on(renewal.job, renewal.info, *outcome)

    def _distrust(self, job: Job, failure: Failed) -> None:
        """The stored rows may be at fault, so the next run makes them again."""
        self.store.results.invalidate(job.course)
        self.record(job, failure)

    def _move_on(self, job: Job, info: CourseInfo, timed: Encoded, until: int) -> None:
        now = time.time()
        progress = replace(self.of(job.course), tried=now, checked=now, error="", clocked_until=until)
        moved = replace(info, as_of=job.as_of)
        # A form or an erasure may have landed meanwhile, and the next run then moves the course on.
        written = self.store.results.write(moved, timed, keep_others=True, progress=progress)
        (self.report.unchanged if written else self.report.left).append(job.course)

    def expire(self, course: str, progress: Progress) -> None:
        self.store.results.delete(course)
        self.store.results.set_progress(course, replace(progress, expired=True, error=""))

    def finish_erasures(self) -> None:
        """Those made since the last run: one may have been cut short, or overtaken by a worker."""
        results, self.erasures = self.store.results, recorded_erasures(self.store.typed)
        if new := self.erasures.beyond(Erasures(results.state(_FINISHED_ERASURES) or ())):
            self.enforce(new)
            results.set_state(_FINISHED_ERASURES, list(self.erasures))
        elif results.state(_FLUSH_OWED) and not self.report.still_read:
            self.flush()
        self.store.copy_records()

    def enforce(self, erasures: Erasures) -> None:
        if erasures:
            with self._flushing():
                enforce(self.store, erasures, however_large=True)

    def flush(self) -> None:
        with self._flushing():
            self.store.flush(however_large=True)

    @contextmanager
    def _flushing(self) -> Iterator[None]:
        """A reader that will not let go must not stop the analyses. Each run tries again, and says so."""
        self.store.results.set_state(_FLUSH_OWED, True)
        try:
            yield
        except StillRead as refusal:
            self.report.still_read = str(refusal)
        else:
            self.store.results.set_state(_FLUSH_OWED, False)
            self.report.still_read = ""

    def _current_erasures(self) -> Erasures:
        """Read again only after somebody else has written, and then only if the record has changed."""
        typed = self.store.typed
        if (version := typed.connection.execute("PRAGMA data_version").fetchone()) != self._version:
            self._version, before, self._state = version, self._state, erasures_state(typed)
            if before != self._state:
                self.erasures = recorded_erasures(typed)
        return self.erasures

    def _note(self, course: str, **changes: Any) -> None:
        with self.store.results.transaction():
            self.store.results.set_progress(course, replace(self.of(course), **changes))


@contextmanager
def open_recorder(folder: Path) -> Iterator[RunRecorder]:
    """The system releases the lock when the process ends, however it ends."""
    try:
        store = Store(folder, create=True)
        with FileLock(folder / "run.lock", blocking=False, mode=0o600):
            yield RunRecorder(store)
    except Timeout:
        raise Stopped(
            f"Another run is using {folder}. Wait for it, or set run.minutes to end runs sooner."
        ) from None
