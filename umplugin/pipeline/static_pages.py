"""Writes courses' pages and their index as files, in several processes where a class is large."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from umplugin.core.errors import Stopped
from umplugin.core.processes import process_pool
from umplugin.features.campus.pages import render_tables
from umplugin.pipeline.crawl import Address, Crawl, FileLinks, file_name, subject_of
from umplugin.pipeline.report_folder import Files, ReportFolder
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Snapshot, Store
from umplugin.views.campus import Campus
from umplugin.views.language import language
from umplugin.views.links import Links
from umplugin.views.render import environment, render_document, styles
from umplugin.views.view import student_path
from umplugin.views.viewer import owner

# Students or groups in one job, and the fewest jobs that are worth starting other processes for.
BATCH, FEWEST_JOBS = 25, 8


class Job(NamedTuple):
    """With neither students nor groups, it is the pages about the whole class."""

    students: Sequence[str] = ()
    groups: Sequence[str] = ()


def render_site(store: Store, settings: Settings, out: Path, courses: Iterable[str]) -> Path:
    """Write the courses' pages under `out`, and return the page to open."""
    settings = settings.model_copy(update={"store": store.folder.absolute()})
    with ReportFolder(out, store.folder) as report, _staying_alive():
        workers = cache(lambda: report.enter_context(process_pool(settings.run.workers)))
        for course in courses:
            with store.results.reading(course) as snapshot:
                if snapshot:
                    report.replace(_folder(course), _course_files(store, snapshot, settings, workers))
        stored = {_folder(course): course for course in store.results.course_ids()}
        for name in report.parts() - stored.keys():
            report.remove(name)
        written, words = report.parts(), language(settings.pages.language)
        listed = {name: course for name, course in stored.items() if name in written}
        with owners_campus(store, settings, listed.values()) as campus:
            tables = render_tables(campus, "courses", "students") if len(listed) > 1 else ""
            template = environment(words).get_template("index.html")
            body = template.render(tables=tables, folders=listed, courses=campus.courses, styles=styles())
        return report.write_index(
            render_document(words, words.gettext("Course insights"), Markup(body)).encode()
        )


@contextmanager
def _staying_alive() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise Stopped(
            "A process that wrote pages was killed, perhaps for want of memory. Lower run.workers."
        ) from None


@contextmanager
def owners_campus(store: Store, settings: Settings, courses: Iterable[str]) -> Iterator[Campus]:
    """With links from the index of the static pages."""
    viewer = owner(settings.pages.language)

    def links(course: CourseInfo) -> Links:
        return FileLinks(course, folder=f"{_folder(course.id)}/")

    with store.results.transaction(write=False):
        yield Campus(store, settings, dict.fromkeys(courses, viewer), viewer.lang, links)


def _folder(course: str) -> str:
    return f"course-{file_name(course)}"


def _course_files(
    store: Store, snapshot: Snapshot, settings: Settings, workers: Callable[[], Executor]
) -> Files:
    view = Crawl(store, snapshot, settings).view()
    students, groups = view.students, [row["group"] for row in view.groups]
    jobs = [
        Job(),
        *(Job(groups=groups[start : start + BATCH]) for start in range(0, len(groups), BATCH)),
        *(Job(students[start : start + BATCH]) for start in range(0, len(students), BATCH)),
    ]
    shared = settings.run.workers > 1 and len(jobs) >= FEWEST_JOBS
    running: deque[tuple[Job, Future[list[tuple[str, bytes]] | None]]] = deque()
    # The whole class's pages are many, so this process writes them as they come, while others begin.
    waiting = deque(jobs[1:] if shared else ())

    def keep_busy() -> None:
        while waiting and sum(not future.done() for _, future in running) < settings.run.workers:
            job = waiting.popleft()
            running.append(
                (job, workers().submit(_elsewhere, settings, snapshot.info.id, snapshot.info.run, job))
            )

    def finished() -> Files:
        job, future = running.popleft()
        files = future.result()
        keep_busy()
        # Once a run has landed, only this process can still see the results that the other pages show.
        yield from _files(store, snapshot, settings, job) if files is None else files

    for job in jobs[:1] if shared else jobs:
        keep_busy()
        for file in _files(store, snapshot, settings, job):
            yield file
            keep_busy()
            while running and running[0][1].done():
                yield from finished()
    while running:
        yield from finished()


def _elsewhere(settings: Settings, course: str, run: str, job: Job) -> list[tuple[str, bytes]] | None:
    store = Store(settings.store)
    with store.results.reading(course) as snapshot:
        return list(_files(store, snapshot, settings, job)) if snapshot and snapshot.info.run == run else None


def _files(store: Store, snapshot: Snapshot, settings: Settings, job: Job) -> Files:
    def belongs(address: Address) -> bool:
        subject, group = subject_of(address[1]), address[2].get("group")
        return subject in job.students if subject else group in job.groups if group else job == Job()

    starts = [
        *((student_path(user), {}) for user in job.students),
        *(("overview", {"group": group}) for group in job.groups),
    ]
    yield from Crawl(store, snapshot, settings).files(starts or [("portlet", {})], belongs)
    for user in job.students:
        for name, content in Crawl(store, snapshot, settings, user).files([("portlet", {})], bool):
            yield f"for-students/{file_name(user)}/{name}", content
