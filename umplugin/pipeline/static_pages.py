"""Writes the pages as files, following every link so that none is dead."""

import re
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from markupsafe import Markup

from umplugin.core.catalogue import catalogue
from umplugin.features.campus.pages import render_tables
from umplugin.features.open_model.files import model_file
from umplugin.pipeline.report_folder import Files, ReportFolder
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Snapshot, Store
from umplugin.views.campus import Campus
from umplugin.views.export import export_table, exported_table
from umplugin.views.language import language
from umplugin.views.links import Links
from umplugin.views.pages import STUDENT_PATH, find_page
from umplugin.views.render import environment, page_title, render_document, render_page, styles
from umplugin.views.view import View
from umplugin.views.viewer import Viewer, owner


class FileLinks(Links):
    """Names a file for each address, and queues it for writing."""

    def __init__(self, course: CourseInfo, student: str = "", folder: str = "") -> None:
        super().__init__(course.id, course.site_url, course.person_links)
        self.student, self._folder = student, folder
        self.current = ""
        self.queue: deque[tuple[str, str, Mapping[str, str]]] = deque()
        self._files: dict[tuple[object, ...], str] = {}

    def to(self, path: str, query: Mapping[str, str]) -> str:
        table = catalogue().get(path.partition("export/")[2])
        if table and not (table.people or table.group or table.summed_from):
            # A group filter leaves it as it is, so one file serves every group's page.
            query = {}
        elif "group" in query:
            # Every group for every choice of dates would be too many files.
            query = {key: value for key, value in query.items() if key != "dates"}
        key = (path, *sorted(query.items()))
        if key not in self._files:
            self._files[key] = self._file(path, query)
            self.queue.append((self._files[key], path, query))
        return "../" * self.current.count("/") + self._folder + self._files[key]

    def _file(self, path: str, query: Mapping[str, str]) -> str:
        suffix = "".join(f"-{key}-{file_name(value)}" for key, value in sorted(query.items()))
        match path.split("/"):
            case ["students", _] if self.student:
                return "model.html"
            case ["students", _, file] if self.student:
                return file
            case ["students", user]:
                return f"students/{file_name(unquote(user))}{suffix}.html"
            case ["students", user, file]:
                return f"students/{file_name(unquote(user))}-{file}"
            case ["export", table]:
                return f"tables/{table}{suffix}.csv"
        return f"views/{path}{suffix}.html" if suffix else f"{path}.html"


def file_name(id: str) -> str:
    """Safe on any file system, and different for different ids even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9_-]{1,40}", id):
        return id
    return re.sub(r"[^a-z0-9]+", "-", id.lower())[:40].strip("-") + "~" + sha256(id.encode()).hexdigest()[:10]


def render_site(store: Store, settings: Settings, out: Path, courses: Iterable[str]) -> Path:
    """Write the courses' pages under `out`, and return the page to open."""
    with ReportFolder(out, store.folder) as report:
        for course in courses:
            with store.results.reading(course) as snapshot:
                if snapshot:
                    report.replace(_folder(course), _course_files(store, snapshot, settings))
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
def owners_campus(store: Store, settings: Settings, courses: Iterable[str]) -> Iterator[Campus]:
    """With links from the index of the static pages."""
    viewer = owner(settings.pages.language)

    def links(course: CourseInfo) -> Links:
        return FileLinks(course, folder=f"{_folder(course.id)}/")

    with store.results.transaction(write=False):
        yield Campus(store, settings, dict.fromkeys(courses, viewer), viewer.lang, links)


def _folder(course: str) -> str:
    return f"course-{file_name(course)}"


def _course_files(store: Store, snapshot: Snapshot, settings: Settings) -> Files:
    teacher = owner(settings.pages.language)
    yield from _crawl(store, snapshot, settings, teacher, "")
    for user in View(snapshot, store.typed, teacher, settings, FileLinks(snapshot.info)).students:
        # Whoever renders is not the student, so private answers stay out.
        student = Viewer(user, "student", logged_in_as=True, lang=teacher.lang, names_in=teacher.names_in)
        yield from _crawl(store, snapshot, settings, student, f"for-students/{file_name(user)}/")


def _crawl(store: Store, snapshot: Snapshot, settings: Settings, viewer: Viewer, folder: str) -> Files:
    links = FileLinks(snapshot.info, viewer.user)
    links.to("portlet", {})
    while links.queue:
        links.current, path, query = links.queue.popleft()
        parts = path.split("/")
        subject = unquote(parts[1]) if parts[0] == "students" and len(parts) > 1 else ""
        view = View(snapshot, store.typed, viewer, settings, links, query, subject)
        if parts[0] == "export":
            content = BOM_UTF8 + export_table(view, exported_table(parts[1]), names=True)
        elif len(parts) == 3:
            content = model_file(view, parts[2])
        else:
            page = find_page(STUDENT_PATH if subject else path, viewer.role)
            assert page, path
            body = render_page(view, page)
            content = render_document(view.language, page_title(view, page), body, view.course.name).encode()
        yield folder + links.current, content
