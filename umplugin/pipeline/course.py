"""The work on one course. It never opens the store's databases, so it can run in any process."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from umplugin.analyses import ENTRY_KINDS, analyse_course, run_analysis
from umplugin.analyses.attention import unchanged_until
from umplugin.analyses.study import Clock, Study
from umplugin.course import Course
from umplugin.entries import Entry
from umplugin.erasures import Erasures
from umplugin.errors import InputError
from umplugin.faults import summary_of, trace_of
from umplugin.phrases import say
from umplugin.pipeline.request import chosen_analyses
from umplugin.privacy.redact import redact
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.packed import pack
from umplugin.sources.sites import Site
from umplugin.store import CourseInfo, Store
from umplugin.store.encoding import Encoded, encode
from umplugin.store.typed import TypedStore
from umplugin.tables import Row, Table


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


def analysed_entries(typed: TypedStore, course: str) -> list[Entry]:
    """Only what analyses read, and unsigned, since a job may travel to another machine."""
    entries = (entry for kind in ENTRY_KINDS for entry in typed.entries(course=course, kind=kind))
    return [replace(entry, author="") for entry in entries]


def attempt(source: Site | Course, job: Job) -> Done | Failed:
    """Load and analyse a course. Whatever goes wrong is this course's failure alone."""
    try:
        course = source if isinstance(source, Course) else _load(source, job)
        return _analyse(redact(course, job.erasures, by_name=isinstance(source, Course)), job)
    except Exception as error:
        return Failed.through(error)


def clocked_results(info: CourseInfo, job: Job, rows: Callable[[Table], list[Row]]) -> tuple[Encoded, int]:
    """The tables that depend on the as-of time, and the time until which they hold."""
    clock = Clock(job.as_of, info.timezone, job.settings, job.entries, cache(rows))
    if "attention" not in chosen_analyses(job.settings):
        return Encoded(), sys.maxsize
    return encode(run_analysis("attention", clock)), int(min(unchanged_until(clock), sys.maxsize))


def activity_span(course: Course) -> tuple[int, int]:
    """Staff open old courses for years, so their doings do not count."""
    users = course.events["user"].cat.codes.to_numpy()
    by_students = np.append((course.people["role"] != "staff").to_numpy(), False)[users]
    posts = course.posts["time"].to_numpy()[course.posts["user"].isin(course.students)]
    times = np.append(course.events["time"].to_numpy()[by_students], posts)
    return (int(times.min()), int(times.max())) if len(times) else (0, 0)


def _load(site: Site, job: Job) -> Course:
    if not isinstance(site, MoodleSite) or Store.exists(job.settings.store):
        return site.load(job.course, job.as_of)
    # A Dask worker on a machine without the store must leave no personal data behind.
    with TemporaryDirectory() as folder:
        site.mirror = replace(site.mirror, folder=Path(folder))
        return site.load(job.course, job.as_of)


def _analyse(course: Course, job: Job) -> Done:
    shared = [each.name for each in fields(CourseInfo) if hasattr(course, each.name)]
    info, span = CourseInfo(**{name: getattr(course, name) for name in shared}), activity_span(course)
    if 0 < span[1] < job.expires_before:
        return Done(info, None, span)
    results = encode(analyse_course(Study(course, job.settings, job.entries), chosen_analyses(job.settings)))
    clocked, until = clocked_results(info, job, results.rows)
    results.extend(clocked)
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
        until,
        counts,
        dict(course.dropped),
        [say(note) for note in (*course.notes, course.why_no_students) if note],
    )
