"""A run on a database: only what changed is read, the stalest course first."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version

from umplugin.core.changes import digests
from umplugin.core.days import DAY, last_midnight
from umplugin.core.errors import InputError
from umplugin.core.keys import digest, natural
from umplugin.pipeline.course import Done, Failed, Job, Kept, attempt, used_tables
from umplugin.pipeline.ownership import claim
from umplugin.pipeline.purge import purge, retire
from umplugin.pipeline.recorder import RunRecorder, open_recorder
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request
from umplugin.pipeline.signature import shared_signature
from umplugin.pipeline.workers import Workers
from umplugin.sources.database.failures import DatabaseFailure, Frozen, Unreachable
from umplugin.sources.sites import Site, open_site
from umplugin.store import Store
from umplugin.store.progress import CHOSEN_COURSES, LAST_RUN
from umplugin.store.records import recorded_erasures

# Moving so many unchanged courses on in time is worth starting a worker for.
RENEWALS_IN_A_JOB = 20


def run_site(source: str, request: Request) -> Report:
    # Dask's workers start in other folders, and must not be able to sign tokens.
    settings = request.settings.model_copy(update={"store": request.settings.store.absolute(), "secret": ""})
    started = time.monotonic()
    erasures = recorded_erasures(Store(settings.store).typed) if Store.exists(settings.store) else ()
    site = open_site(source, settings, erasures=erasures)
    if request.course is not None and request.course not in site.existing_course_ids():
        raise InputError(f"There is no course {request.course}. Give the number after id= in its address.")
    chosen = site.course_ids()
    with open_recorder(settings.store) as recorder:
        claim(recorder, request, "database", site.identifier)
        SiteRun(site, recorder, replace(request, settings=settings), started).run(chosen)
        return recorder.report


class SiteRun:
    def __init__(self, site: Site, recorder: RunRecorder, request: Request, started: float) -> None:
        self.site, self.recorder, self.request, self.settings = site, recorder, request, request.settings
        self.deadline = started + (60 * self.settings.run.minutes or math.inf)
        now, keep_days = int(time.time()), self.settings.run.keep_days
        moment = request.moment(site.timezone)
        self.as_of = now if moment is None else moment
        self.expires_before = int(min(self.as_of, now) - keep_days * DAY) if keep_days else 0
        self.shared = shared_signature(self.settings)
        self.fingerprints: dict[str, str] = {}
        self.outages = 0

    def run(self, chosen: list[str]) -> None:
        recorder, results = self.recorder, self.recorder.store.results
        ids = chosen if self.request.course is None else [self.request.course]
        if not ids and self.settings.moodle.only_with_block:
            recorder.report.remarks.append(
                "No course is chosen yet. Choose categories in the block's settings in "
                "Moodle, or add the block "
                "to a course, and run again."
            )
        recorder.finish_erasures()
        with self.request.stage("Looking for changes"):
            self.fingerprints = self.site.fingerprints(ids, self.as_of)
        same = {
            id
            for id in ids
            if self._signature(id, recorder.of(id).last_deed) == recorder.of(id).signature
            and self._has_entries(id)
        }
        idle = self._idle()
        purge(recorder, self.site, self.request, {*chosen, *ids}, idle)
        earlier = [] if self.request.course is None else results.state(CHOSEN_COURSES) or []
        results.set_state(CHOSEN_COURSES, sorted({*earlier, *ids}))

        due = sorted(set(ids) - (idle & same), key=lambda id: (recorder.of(id).tried, natural(id)))
        # A purge takes the signature from the results that it touches.
        changed = {
            id for id in due if id not in same or not recorder.of(id).signature or recorder.of(id).expired
        }
        outdated = {id for id in due if recorder.of(id).clocked_until <= self.as_of}
        with Workers(
            self.settings.run, len(changed) + len(outdated - changed) // RENEWALS_IN_A_JOB
        ) as workers:
            # Half the time at most, to leave some for analysing. Each course fetches what is missing.
            with suppress(DatabaseFailure), self.request.stage("Copying the log"):
                self.site.prefetch(changed, (time.monotonic() + self.deadline) / 2)
            for id in self.request.track(due):
                out_of_time = id != due[0] and time.monotonic() > self.deadline
                if out_of_time or self.outages >= self.settings.run.outages:
                    recorder.report.left.append(id)
                elif id in changed:
                    job = recorder.begin(replace(self._job(id), kept=self._kept(id)))
                    workers.submit(partial(attempt, self.site, job), partial(self._record, job))
                elif renewal := recorder.renewal(self._job(id)):
                    workers.submit(renewal, partial(recorder.record_renewal, renewal))
            workers.drain()
        read = changed.difference(recorder.report.left, recorder.report.failed)
        retire(recorder, self.site, idle & self._idle() & (same | read))
        recorder.finish_erasures()
        summary = list(recorder.report.summary())
        results.set_state(LAST_RUN, {"time": time.time(), "summary": summary, "version": version("umplugin")})

    def _idle(self) -> set[str]:
        """The courses that were past their retention period when they were last read."""
        progress = self.recorder.store.results.progress()
        return {id for id, known in progress.items() if 0 < known.last_activity < self.expires_before}

    def _job(self, course: str) -> Job:
        entries = self.recorder.store.typed.read_by_analyses(course)
        return Job(
            course, self.as_of, self.settings, entries, expires_before=self.expires_before, shared=self.shared
        )

    def _kept(self, course: str) -> Kept | None:
        with self.recorder.store.results.reading(course) as snapshot:
            # An erasure or a fault has cleared the signature of results that must not be kept.
            if not (snapshot and self.recorder.of(course).signature):
                return None
            return Kept(snapshot.info.daily, used_tables(snapshot, self.settings))

    def _signature(self, course: str, last_deed: int) -> str:
        """The daily analyses have yet to take in what was done today, so tomorrow it is another."""
        today = last_midnight(self.as_of, self.site.timezone)
        return digest(self.shared, self.fingerprints[course], today * (last_deed >= today))

    def _has_entries(self, course: str) -> bool:
        info = self.recorder.store.results.info(course)
        return not info or info.digests == digests(self._job(course).entries)

    def _record(self, job: Job, outcome: Done | Failed) -> None:
        last_deed = 0 if isinstance(outcome, Failed) else outcome.last_deed
        self.recorder.record(job, outcome, self._signature(job.course, last_deed))
        unreachable = isinstance(outcome, Failed) and issubclass(outcome.kind, Unreachable)
        self.outages = self.outages + 1 if unreachable else 0
        if isinstance(outcome, Failed) and issubclass(outcome.kind, Frozen):
            self.outages = self.settings.run.outages
        if self.recorder.of(job.course).expired:
            self.site.forget([job.course])
