"""The work on one course. It never opens the store's databases, so it can run in any process."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.catalogue import analyses
from umplugin.core.changes import digests
from umplugin.core.course import Course
from umplugin.core.entries import Entry
from umplugin.core.erasures import Erasures
from umplugin.core.errors import InputError
from umplugin.core.faults import summary_of, trace_of
from umplugin.core.phrases import say
from umplugin.pipeline.privacy.redact import redact
from umplugin.pipeline.request import chosen_analyses, timed_analyses
from umplugin.pipeline.signature import bearing_on_results
from umplugin.settings import Settings
from umplugin.sources.packed import pack
from umplugin.sources.sites import Site, Source
from umplugin.store import CourseInfo, Store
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
        return _analyse(redact(_load(source, job), job.erasures, by_name=not isinstance(source, Site)), job)
    except Exception as error:
        return Failed.through(error)


def unchanged_until(inputs: Inputs) -> int:
    """The time until which the results hold, if the course does not change."""
    modules = (import_module(analyses()[name].module) for name in timed_analyses(inputs.settings))
    return int(min([sys.maxsize, *(module.unchanged_until(inputs) for module in modules)]))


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
    if 0 < span[1] < job.expires_before:
        return Done(info, None, span)
    inputs = Inputs(course, job.settings, job.entries)
    results = encode(analyse_course(inputs, chosen_analyses(job.settings)))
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
    )
