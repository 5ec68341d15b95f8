"""Analyses a course again from the store's copy of it, without its source."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.catalogue import affected_by, analyses, with_earlier
from umplugin.core.changes import unshown
from umplugin.core.errors import InputError
from umplugin.core.faults import log_fault
from umplugin.core.phrases import Phrase
from umplugin.core.table import Row
from umplugin.pipeline.course import Failed, Job, frames_of, small_tables, unchanged_until, used_tables
from umplugin.pipeline.request import chosen_analyses, timed_analyses
from umplugin.settings import Settings
from umplugin.sources.packed import unpack
from umplugin.store import CourseInfo, Store
from umplugin.store.encoding import Encoded, encode


def stored_inputs(settings: Settings, course: str | None = None) -> Inputs:
    """The course as the last run read it, with no results yet. None means the store's only course."""
    store = Store(settings.store)
    id = store.results.choose(course)
    info, packed = store.results.info(id), store.results.input(id)
    if not (info and packed):
        raise InputError(f"The store has no copy of course {id}. Run `umplugin run` again.")
    return Inputs(unpack(packed).until(info.as_of), settings, store.typed.read_by_analyses(id))


def show_changes(store: Store, course: str) -> None:
    """Run the analyses that read what has been saved since they ran, under the settings that they had.

    It takes no lock. If a run or an erasure lands meanwhile, it writes nothing and starts again.
    """
    while (info := store.results.info(course)) and info.digests:
        entries = store.typed.read_by_analyses(course)
        if not (changed := unshown(info.digests, entries)) or not (packed := store.results.input(course)):
            return
        job = Job(course, info.as_of, Settings.model_validate(info.settings), entries)
        try:
            _analyse_again(store, replace(info, digests=info.digests | changed), job, packed, set(changed))
        except Exception as error:
            failure = Failed.through(error)
            with store.results.transaction():
                store.results.set_progress(
                    course, replace(store.results.progress_of(course), error=failure.reason)
                )
            return log_fault(f"course {course}", failure.trace or failure.reason)


@dataclass(frozen=True, eq=False)
class Renewal:
    """Moves an unchanged course on to the job's time. It opens no database, so it can run in any process."""

    job: Job
    info: CourseInfo
    packed: bytes
    used: Mapping[str, list[Row] | Phrase]

    def __call__(self) -> tuple[Encoded, int] | Failed:
        """The tables that depend on the as-of time, and the time until which they hold."""
        try:
            with small_tables():
                inputs = Inputs(
                    unpack(self.packed).until(self.job.as_of), self.job.settings, self.job.entries
                )
                return _timed_results(inputs, self.used), unchanged_until(inputs)
        except Exception as error:
            return Failed.through(error)


def _timed_results(inputs: Inputs, used: Mapping[str, list[Row] | Phrase]) -> Encoded:
    """What they use of other analyses comes from the store, unless it has just been worked out."""
    timed = timed_analyses(inputs.settings)
    inputs.results |= frames_of(used) | inputs.results
    found = analyse_course(inputs, timed)
    return encode({table: frame for table, frame in found.items() if table.analysis in timed})


def _analyse_again(store: Store, info: CourseInfo, job: Job, packed: bytes, changed: set[str]) -> None:
    results, chosen = store.results, chosen_analyses(job.settings)
    names = set(chosen) if info.redacted else affected_by(changed).intersection(chosen)
    untimed = names.difference(timed_analyses(job.settings))
    inputs = Inputs(unpack(packed).until(info.as_of), job.settings, job.entries, whole_days=bool(info.daily))
    if info.daily and any(analyses()[name].daily for name in names):
        info = replace(info, daily="?")
    found = analyse_course(inputs, with_earlier(untimed, chosen))
    encoded = encode({table: frame for table, frame in found.items() if table.analysis in untimed})
    progress: dict[str, Any] = {}
    if names != untimed:
        with results.reading(job.course) as snapshot:
            if not snapshot:
                return
            encoded.extend(_timed_results(inputs, used_tables(snapshot, job.settings)))
        progress["clocked_until"] = unchanged_until(inputs)
    with results.transaction():
        if results.write(replace(info, redacted=False), encoded, keep_others=True):
            results.set_progress(job.course, replace(results.progress_of(job.course), **progress))
