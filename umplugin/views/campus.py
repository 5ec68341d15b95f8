"""One viewer's window on many courses. In each, it shows no more than `Access` does."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from umplugin.core.table import Row, Table
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Snapshot, Store
from umplugin.store.facts import Portion, select_across
from umplugin.store.records import ORIGIN, noted
from umplugin.views.language import language
from umplugin.views.links import Links
from umplugin.views.view import View
from umplugin.views.viewer import Viewer


class Campus:
    """Use it within one read transaction of the results. `viewers` has the viewer's rights in each course.

    `links` gives a course's addresses. `own_link` gives those of these pages, and is absent on static ones.
    """

    path = group = ""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        viewers: Mapping[str, Viewer],
        lang: str,
        links: Callable[[CourseInfo], Links],
        own_link: Callable[[str, Mapping[str, str]], str] | None = None,
        query: Mapping[str, str] | None = None,
    ) -> None:
        self._store, self._viewers, self._links, self._own_link = store, viewers, links, own_link
        self.settings, self.language, self.query = settings, language(lang), query or {}
        self.is_live = own_link is not None
        self._views: dict[str, View] = {}

    def view(self, course: str) -> View | None:
        """None for a course without results."""
        if course not in self._views:
            results = self._store.results
            info = results.info(course)
            if not info:
                return None
            self._views[course] = View(
                Snapshot(info, results.connection),
                self._store.typed,
                self._viewers[course],
                self.settings,
                self._links(info),
            )
        return self._views[course]

    def views(self) -> list[View]:
        return list(filter(None, map(self.view, self._viewers)))

    @cached_property
    def courses(self) -> dict[str, Row]:
        """The headings of those in which the viewer is a teacher, and is not shut out by having no group."""
        return {
            id: heading
            for id, heading in self._store.results.headings().items()
            if (viewer := self._viewers.get(id)) and viewer.role == "teacher" and viewer.groups != frozenset()
        }

    @cached_property
    def from_files(self) -> bool:
        return noted(self._store.typed, ORIGIN).get("", {}).get("kind") == "files"

    def select(
        self,
        table: Table,
        query: str,
        functions: Mapping[str, Any] = {},
        by_course: bool = False,
        **values: Any,
    ) -> Iterator[Row]:
        """The query's `facts` are those that the viewer may see, and it may call the `functions`.

        One that is `by_course` never sets courses side by side, and is then spared a sort.
        """
        connection, by_rights = self._store.results.connection, dict[tuple[bool, ...], list[str]]()
        for name, function in functions.items():
            connection.create_function(name, -1, function)
        for id in self.courses:
            viewer = self._viewers[id]
            by_rights.setdefault((viewer.grades, viewer.full_names, viewer.groups is None), []).append(id)
        portions = [
            Portion(
                ids,
                (*(() if grades else table.grade_columns), *(() if full_names else ["full_name"])),
                None if whole else {id: view.people or () for id in ids if (view := self.view(id))},
            )
            for (grades, full_names, whole), ids in by_rights.items()
        ]
        for together in ([portion] for portion in portions) if by_course else [portions]:
            yield from select_across(connection, table, together, query, **values)

    def select_entries(self, kind: str, query: str) -> Iterator[tuple[Any, ...]]:
        """The query's `chosen` are the entries that teachers may read.

        Its rows begin with course and user.
        """
        for row in self._store.typed.select_across(self.courses, kind, query):
            view = None if self._viewers[row[0]].groups is None else self.view(row[0])
            if not view or row[1] in (view.people or ()):
                yield row

    def link(self, path: str, **query: str) -> str:
        chosen = {key: value for key, value in query.items() if value}
        return self._own_link(path, chosen) if self._own_link else ""

    def link_as_form(self, **query: str) -> tuple[str, list[tuple[str, str]]]:
        action, _, query_string = self.link(self.path, **query).partition("?")
        return action, parse_qsl(query_string)
