"""A run on a database: only what changed is read, the stalest course first."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from umplugin.days import DAY
from umplugin.errors import InputError
from umplugin.keys import natural
from umplugin.pipeline.course import Failed, Job, analysed_entries
from umplugin.pipeline.ledger import Ledger, open_ledger
from umplugin.pipeline.ownership import claim
from umplugin.pipeline.purge import purge, retire
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request
from umplugin.pipeline.signature import course_signature, shared_signature
from umplugin.pipeline.workers import Finished, Workers
from umplugin.sources.database.failures import DatabaseFailure, Frozen, Unreachable
from umplugin.sources.sites import Site, open_site
from umplugin.store import Store
from umplugin.store.progress import CHOSEN_COURSES, LAST_RUN
from umplugin.store.records import recorded_erasures


def run_site(source: str, request: Request) -> Report:
    # Dask's workers start in other folders, and must not be able to sign tokens.
    settings = request.settings.model_copy(update={"store": request.settings.store.absolute(), "secret": ""})
    started = time.monotonic()
    erasures = recorded_erasures(Store(settings.store).typed) if Store.exists(settings.store) else ()
    site = open_site(source, settings, erasures=erasures)
    if request.course is not None and request.course not in site.existing_course_ids():
        raise InputError(f"There is no course {request.course}. Give the number after id= in its address.")
    chosen = site.course_ids()
    with open_ledger(settings.store) as ledger:
        claim(ledger, request, "database", site.identifier)
        SiteRun(site, ledger, replace(request, settings=settings), started).run(chosen)
        return ledger.report


class SiteRun:
    def __init__(self, site: Site, ledger: Ledger, request: Request, started: float) -> None:
        self.site, self.ledger, self.request, self.settings = site, ledger, request, request.settings
        self.deadline = started + (60 * self.settings.run.minutes or math.inf)
        now, keep_days = int(time.time()), self.settings.run.keep_days
        moment = request.moment(site.timezone)
        self.as_of = now if moment is None else moment
        self.expires_before = int(min(self.as_of, now) - keep_days * DAY) if keep_days else 0
        self.shared = shared_signature(self.settings)
        self.fingerprints: dict[str, str] = {}
        self.outages = 0

    def run(self, chosen: list[str]) -> None:
        ledger, results = self.ledger, self.ledger.store.results
        ids = chosen if self.request.course is None else [self.request.course]
        if not ids and self.settings.moodle.only_with_block:
            ledger.report.remarks.append("No chosen course has the block yet. Add it to one, and run again.")
        ledger.finish_erasures()
        with self.request.stage("Looking for changes"):
            self.fingerprints = self.site.fingerprints(ids, self.as_of)
        same = {id for id in ids if self._signature(self._job(id)) == ledger.of(id).signature}
        idle = self._idle()
        purge(ledger, self.site, self.request, {*chosen, *ids}, idle)
        earlier = [] if self.request.course is None else results.fact(CHOSEN_COURSES) or []
        results.set_fact(CHOSEN_COURSES, sorted({*earlier, *ids}))

        due = sorted(set(ids) - (idle & same), key=lambda id: (ledger.of(id).tried, natural(id)))
        # A purge takes the signature from the results that it touches.
        changed = {id for id in due if id not in same or not ledger.of(id).signature or ledger.of(id).expired}
        with Workers(self.site, self.settings.run, len(changed)) as workers:
            # Half the time at most, to leave some for analysing. Each course fetches what is missing.
            with suppress(DatabaseFailure), self.request.stage("Copying the log"):
                self.site.prefetch(changed, (time.monotonic() + self.deadline) / 2)
            for id in self.request.track(due):
                out_of_time = id != due[0] and time.monotonic() > self.deadline
                if out_of_time or self.outages >= self.settings.run.outages:
                    ledger.report.left.append(id)
                elif id in changed:
                    self._record(workers.submit(ledger.begin(self._job(id))))
                else:
                    ledger.refresh(self._job(id))
            self._record(workers.drain())
        read = changed.difference(ledger.report.left, ledger.report.failed)
        retire(ledger, self.site, idle & self._idle() & (same | read))
        ledger.finish_erasures()
        results.set_fact(LAST_RUN, {"time": time.time(), "summary": list(ledger.report.summary())})

    def _idle(self) -> set[str]:
        """The courses that were past their retention period when they were last read."""
        progress = self.ledger.store.results.progress()
        return {id for id, known in progress.items() if 0 < known.last_activity < self.expires_before}

    def _job(self, course: str) -> Job:
        entries = analysed_entries(self.ledger.store.typed, course)
        return Job(course, self.as_of, self.settings, entries, expires_before=self.expires_before)

    def _signature(self, job: Job) -> str:
        return course_signature(self.shared, self.fingerprints[job.course], job)

    def _record(self, finished: Finished) -> None:
        for job, outcome in finished:
            self.ledger.record(job, outcome, self._signature(job))
            unreachable = isinstance(outcome, Failed) and issubclass(outcome.kind, Unreachable)
            self.outages = self.outages + 1 if unreachable else 0
            if isinstance(outcome, Failed) and issubclass(outcome.kind, Frozen):
                self.outages = self.settings.run.outages
            if self.ledger.of(job.course).expired:
                self.site.forget([job.course])
