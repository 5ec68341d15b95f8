"""The work on one course. It never opens the store's databases, so it can run in any process."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.analysis.whole_days import daily_digest
from umplugin.core.catalogue import analyses, catalogue
from umplugin.core.changes import digests
from umplugin.core.course import Course, last_deed
from umplugin.core.entries import Entry
from umplugin.core.erasures import Erasures
from umplugin.core.errors import InputError
from umplugin.core.faults import summary_of, trace_of
from umplugin.core.keys import digest
from umplugin.core.phrases import Phrase, say
from umplugin.core.table import Row, Table
from umplugin.pipeline.privacy.redact import redact
from umplugin.pipeline.request import chosen_analyses, timed_analyses
from umplugin.pipeline.signature import bearing_on_results
from umplugin.settings import Settings
from umplugin.sources.packed import pack
from umplugin.sources.sites import Site, Source
from umplugin.store import CourseInfo, Snapshot, Store
from umplugin.store.encoding import Encoded, encode


@dataclass(frozen=True)
class Job:
    course: str
    as_of: int
    settings: Settings
    entries: Sequence[Entry] = ()
    erasures: Erasures = field(default_factory=Erasures)
    # A course whose students were last active before this is not analysed.
    expires_before: int = 0
    # On a site: a digest of the code and the settings, and what is stored of the daily analyses.
    shared: str = ""
    kept: "Kept | None" = None


class Kept(NamedTuple):
    digest: str
    # Only those that other analyses use.
    tables: Mapping[str, list[Row] | Phrase]


@dataclass(frozen=True)
class Done:
    info: CourseInfo
    # None for a course past its retention period.
    results: Encoded | None
    activity: tuple[int, int]
    clocked_until: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)
    dropped: Mapping[str, int] = field(default_factory=dict)
    notes: Sequence[str] = ()
    last_deed: int = 0
    # Whether `results` lack the daily analyses' tables, since the stored ones still hold.
    partial: bool = False


@dataclass(frozen=True)
class Failed:
    reason: str
    kind: type[BaseException]
    # For a fault in umplugin itself.
    trace: str = ""

    @classmethod
    def through(cls, error: BaseException) -> "Failed":
        if isinstance(error, InputError):
            return cls(str(error), type(error))
        if isinstance(error, OSError):
            return cls(f"{error.strerror or error}. Check the store's disk and its owner.", OSError)
        if isinstance(error, MemoryError):
            return cls("Out of memory. Lower run.workers.", MemoryError)
        return cls(summary_of(error), Exception, trace_of(error))


def attempt(source: Source, job: Job) -> Done | Failed:
    """Load and analyse a course. Whatever goes wrong is this course's failure alone."""
    try:
        if not isinstance(source, Site):
            return _analyse(redact(_load(source, job), job.erasures, by_name=True), job)
        with small_tables():
            return _analyse(redact(_load(source, job), job.erasures, by_name=False), job)
    except Exception as error:
        return Failed.through(error)


def small_tables() -> AbstractContextManager[None]:
    """A site's courses have small tables, and each call on Arrow's strings has a price."""
    return pd.option_context("mode.string_storage", "python")


def unchanged_until(inputs: Inputs) -> int:
    """The time until which the results hold, if the course does not change."""
    modules = (import_module(analyses()[name].module) for name in timed_analyses(inputs.settings))
    return int(min([sys.maxsize, *(module.unchanged_until(inputs) for module in modules)]))


def used_tables(snapshot: Snapshot, settings: Settings) -> dict[str, list[Row] | Phrase]:
    """What the timed analyses use of the others, as it is stored."""
    timed = timed_analyses(settings)
    used = {name for each in timed for name in analyses()[each].uses}.difference(timed)
    return {
        name: snapshot.why(table) or snapshot.rows(table)
        for name, table in catalogue().items()
        if table.analysis in used and table.used
    }


def frames_of(tables: Mapping[str, list[Row] | Phrase]) -> dict[Table, pd.DataFrame | Phrase]:
    return {
        catalogue()[name]: pd.DataFrame(rows, columns=catalogue()[name].columns)
        if isinstance(rows, list)
        else rows
        for name, rows in tables.items()
    }


def activity_span(course: Course) -> tuple[int, int]:
    """Staff open old courses for years, so their doings do not count."""
    users = course.events["user"].cat.codes.to_numpy()
    by_students = np.append((course.people["role"] != "staff").to_numpy(), False)[users]
    posts = course.posts["time"].to_numpy()[course.posts["user"].isin(course.students)]
    times = np.append(course.events["time"].to_numpy()[by_students], posts)
    return (int(times.min()), int(times.max())) if len(times) else (0, 0)


def _load(source: Source, job: Job) -> Course:
    if not isinstance(source, Site) or Store.exists(job.settings.store):
        return source.load(job.course, job.as_of)
    # A Dask worker on a machine without the store must leave no personal data behind.
    with TemporaryDirectory() as folder:
        source.keep_copies_in(Path(folder))
        return source.load(job.course, job.as_of)


def _analyse(course: Course, job: Job) -> Done:
    shared = [each.name for each in fields(CourseInfo) if hasattr(course, each.name)]
    info, span = CourseInfo(**{name: getattr(course, name) for name in shared}), activity_span(course)
    info.settings, info.digests = bearing_on_results(job.settings), digests(job.entries)
    last = last_deed(vars(course))
    if 0 < span[1] < job.expires_before:
        return Done(info, None, span, last_deed=last)
    inputs = Inputs(course, job.settings, job.entries, whole_days=bool(job.shared))
    names = chosen_analyses(job.settings)
    info.daily = job.shared and digest(job.shared, daily_digest(inputs))
    kept = job.kept if job.kept and job.kept.digest == info.daily else None
    if kept:
        names = [name for name in names if not analyses()[name].daily]
        inputs.results |= frames_of(kept.tables)
    results = encode(
        {table: frame for table, frame in analyse_course(inputs, names).items() if table.analysis in names}
    )
    results.input = pack(course)
    counts = {
        "students": len(course.students),
        "staff": int((course.people["role"] == "staff").sum()),
        "events": len(course.events),
        "posts": len(course.posts),
    }
    return Done(
        info,
        results,
        span,
        unchanged_until(inputs),
        counts,
        dict(course.dropped),
        [say(note) for note in (*course.notes, course.why_no_students) if note],
        last,
        partial=bool(kept),
    )
