"""One viewer's pages of a course as files, following every link so that none is dead."""

import re
from codecs import BOM_UTF8
from collections import UserDict, deque
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from urllib.parse import unquote

from markupsafe import Markup

from umplugin.core.catalogue import catalogue
from umplugin.features.open_model.files import model_file
from umplugin.pipeline.report_folder import Files
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Snapshot, Store
from umplugin.views.dates import KEYS
from umplugin.views.export import export_table, exported_table
from umplugin.views.links import Links
from umplugin.views.pages import STUDENT_PATH, Panel, find_page
from umplugin.views.render import page_title, render_document, render_page, render_panel
from umplugin.views.view import View
from umplugin.views.viewer import Viewer, owner

# A file's name, and the path and query of what it holds.
Address = tuple[str, str, Mapping[str, str]]
PANELS_KEPT = 500


class FileLinks(Links):
    """Names a file for each address, and queues it for writing."""

    def __init__(self, course: CourseInfo, student: str = "", folder: str = "") -> None:
        super().__init__(course.id, course.site_url, course.person_links)
        self.student, self._folder = student, folder
        self.current = ""
        self.queue: deque[Address] = deque()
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


class Crawl:
    def __init__(self, store: Store, snapshot: Snapshot, settings: Settings, student: str = "") -> None:
        self._store, self._snapshot, self._settings = store, snapshot, settings
        self.links, self._viewer = FileLinks(snapshot.info, student), owner(settings.pages.language)
        if student:
            # Whoever renders is not the student, so private answers stay out.
            lang, names_in = self._viewer.lang, self._viewer.names_in
            self._viewer = Viewer(student, "student", logged_in_as=True, lang=lang, names_in=names_in)
        self._panels: dict[tuple[object, ...], Markup] = {}
        self._reads: dict[tuple[object, ...], list[str]] = {}

    def view(self, query: Mapping[str, str] | None = None, subject: str = "") -> View:
        return View(
            self._snapshot, self._store.typed, self._viewer, self._settings, self.links, query, subject
        )

    def files(
        self, starts: Iterable[tuple[str, Mapping[str, str]]], wanted: Callable[[Address], bool]
    ) -> Files:
        """Those at the starts, and the wanted ones that they lead to."""
        for start in starts:
            self.links.to(*start)
            while self.links.queue:
                if wanted(address := self.links.queue.popleft()):
                    self.links.current = address[0]
                    yield address[0], self._content(*address[1:])

    def _content(self, path: str, query: Mapping[str, str]) -> bytes:
        parts = path.split("/")
        view = self.view(query, subject := subject_of(path))
        if parts[0] == "export":
            return BOM_UTF8 + export_table(view, exported_table(parts[1]), names=True)
        if len(parts) == 3:
            return model_file(view, parts[2])
        page = find_page(STUDENT_PATH if subject else path, view.viewer.role)
        assert page, path
        body = render_page(view, page, render_panel if subject or view.group else self._panel)
        return render_document(view.language, page_title(view, page), body, view.course.name).encode()

    def _panel(self, view: View, panel: Panel) -> Markup:
        """Another order or page of one table leaves the other panels as they are."""
        page = panel.name, view.path, self.links.current.count("/")
        if page in self._reads and (key := self._key(page, view.query)) in self._panels:
            return self._panels[key]
        query = view.query = _Watched(view.query)
        html = render_panel(view, panel)
        # What the view itself has read counts too.
        self._reads[page] = sorted({*query.read, *self._reads.get(page, KEYS)})
        if len(self._panels) > PANELS_KEPT:
            self._panels.clear()
        self._panels[self._key(page, query)] = html
        return html

    def _key(self, page: tuple[object, ...], query: Mapping[str, str]) -> tuple[object, ...]:
        return page, *((name, query.get(name)) for name in self._reads[page])


class _Watched(UserDict[str, str]):
    """Notes which keys are asked for."""

    def __init__(self, query: Mapping[str, str]) -> None:
        super().__init__(query)
        self.read: set[str] = set()

    def __getitem__(self, key: str) -> str:
        self.read.add(key)
        return self.data[key]

    def __contains__(self, key: object) -> bool:
        self.read.add(str(key))
        return key in self.data


def subject_of(path: str) -> str:
    folder, _, rest = path.partition("/")
    return unquote(rest.partition("/")[0]) if folder == "students" else ""
