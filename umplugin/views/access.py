"""The one place that decides who sees what. Pages, charts and downloads all read through it."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property, partial
from typing import Any, TypeVar

from umplugin.core.catalogue import summed
from umplugin.core.entries import Entry
from umplugin.core.options import OPTIONS, CourseOptions, options_from
from umplugin.core.phrases import N_, Explained, Phrase, is_phrase, phrase
from umplugin.core.roster import FULL_NAMES, GROUPS, HIDDEN_MEMBERS, MEMBERS, PEOPLE
from umplugin.core.table import Audience, Reader, Row, Table
from umplugin.store import Snapshot
from umplugin.store.records import MISSING, noted
from umplugin.store.typed import TypedStore
from umplugin.views import memory
from umplugin.views.dates import dates_in
from umplugin.views.language import language
from umplugin.views.outline import VisibleNames
from umplugin.views.translations import Translator
from umplugin.views.viewer import Viewer

Value = TypeVar("Value")
HIDDEN_NAME = N_("No longer available")


class Forbidden(Explained):
    """The viewer may not see or do this. It never tells whether the thing exists."""


class Access:
    """One viewer's window on one run of a course, narrowed to the group and dates that `query` chooses.

    `subject` is the student whom a page is about; for a student it is always themselves.
    Rows may be shared between requests: never change them.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        typed: TypedStore,
        viewer: Viewer,
        query: Mapping[str, str] | None = None,
        subject: str = "",
    ) -> None:
        self._snapshot, self._typed, self.query = snapshot, typed, query or {}
        group = self.query.get("group", "")
        self._shelves: dict[Hashable, memory.Shelf] = {}
        self._weighed = snapshot.bytes_read
        self.course, self.viewer, self.group = snapshot.info, viewer, group
        self.dates = None if subject else dates_in(self.query, self.course)
        self.is_teacher = viewer.role == "teacher"
        self.may_see_class = self.is_teacher and viewer.groups is None
        # Whether the page covers everyone, so that class-wide figures describe what it shows.
        self.whole_class = self.may_see_class and not group
        self.may_configure = self.may_see_class and viewer.configure
        self.subject = subject if self.is_teacher else viewer.user
        if group and group not in {row["group"] for row in self.groups}:
            raise Forbidden("You cannot see this group.")
        if subject and (subject != self.subject or (self.is_teacher and not self.is_student(subject))):
            raise Forbidden("You cannot see this student.")

    def rows(self, table: Table) -> list[Row]:
        """The rows that the viewer may see; none where `why` gives a reason."""
        compute = partial(self._rows, table, self.people)
        return compute() if table.typed else self.remember(("rows", table.name), compute)

    def own(self, table: Table) -> list[Row]:
        """The rows about the subject."""
        return self.about(table, self.subject)

    def about(self, table: Table, user: str) -> list[Row]:
        return self._rows(table, [user])

    def select(
        self, table: Table, query: str, users: Collection[str] | None = None, dated: bool = False
    ) -> list[Row]:
        """The query's `facts` are those that the viewer may see, or as many as are about `users`."""
        if self.why(table):
            return []
        people = self.people if users is None else list(filter(self._sees, users))
        compute = partial(self._snapshot.select, table, query, people, self.dates if dated else None)
        return self.remember((table.name, query, dated), compute) if users is None else compute()

    def why(self, table: Table) -> Phrase | None:
        """Why the viewer gets no rows of this table, if that is so."""
        table = self._source(table) or self._allowed(table)
        if not self.is_teacher:
            if (
                table.grades
                or table.covers_class
                or table.audience not in (Audience.OWNER, Audience.EVERYONE)
            ):
                return phrase("This is for teachers.")
        elif (table.grades or table.drawn_from_grades) and not self.viewer.grades:
            return phrase("This is drawn from grades, which you may not see in this course.")
        elif table.covers_class and not self.may_see_class:
            return phrase("This covers the whole class, and you are limited to your own groups.")
        return self._snapshot.why(table)

    def stored_bytes(self, table: Table) -> int:
        return self._snapshot.size(self._source(table) or self._allowed(table))

    def remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Keep what is worked out from `rows` alone, for teachers with the same rights until the next run."""
        if not self.is_teacher:
            return compute()
        viewer = self.viewer
        return self._kept(
            (viewer.groups, viewer.grades, viewer.full_names, viewer.names_in, self.group, self.dates),
            key,
            compute,
        )

    def is_student(self, user: str) -> bool:
        """Whether this is a student of the course whom the viewer may see."""
        return self._sees(user) and any(row["role"] == "student" for row in self._rows(PEOPLE, [user]))

    @property
    def groups(self) -> list[Row]:
        """The groups that a teacher may choose from."""
        if not self.is_teacher:
            return []
        allowed = self.viewer.groups
        return self.remember(
            "allowed groups",
            lambda: [
                row | {"name": self.translate(row["name"])}
                for row in self._snapshot.rows(GROUPS)
                if allowed is None or row["group"] in allowed
            ],
        )

    @cached_property
    def translate(self) -> Translator:
        lang = self.viewer.names_in
        return self._kept(None, ("translator", lang), lambda: Translator(self._snapshot, lang))

    @cached_property
    def options(self) -> CourseOptions:
        return options_from(self._typed.entries(course=self.course.id, kind=OPTIONS))

    def entries(self, kind: str | None, user: str | None = None) -> list[Entry]:
        """What was typed about the course (user "") or about people, that the viewer may read."""
        user = user if self.is_teacher else self.viewer.user
        where = {name: value for name, value in (("kind", kind), ("user", user)) if value is not None}
        return list(filter(self._may_read, self._typed.entries(0, course=self.course.id, **where)))

    def version_of(self, kind: str, key: str, user: str = "") -> int:
        """Changes whenever the entry does; 0 where there is none."""
        return next((entry.updated for entry in self.entries(kind, user) if entry.key == key), 0)

    def authored(self, kind: str) -> list[Entry]:
        """What a teacher saved in any course."""
        if not (self.is_teacher and self.viewer.user) or self.viewer.logged_in_as:
            return []
        missing = noted(self._typed, MISSING)
        own = self._typed.entries(kind=kind, user="", author=self.viewer.user)
        return [entry for entry in own if entry.course not in missing]

    def author_of(self, entry: Entry) -> str:
        """The name of the teacher who wrote an entry, if the course still lists them."""
        rows = self._in_full(self._snapshot.rows(PEOPLE, [entry.author]))
        return next((row["name"] for row in rows if row["role"] == "staff"), "")

    def teammates(self) -> dict[str, str]:
        """A student's teammates' names, by id. Name one only beside something shared with the team."""
        if self.is_teacher or self.viewer.logged_in_as:
            return {}
        teams = {row["group"] for row in self._snapshot.rows(MEMBERS, [self.subject]) if row["is_team"]}
        if self.viewer.groups is not None:
            # The LMS knows of a move to another team before the next run does.
            teams &= self.viewer.groups
        users = {user for team in teams for user in self._members[team]}
        people = self._in_full(self._snapshot.rows(PEOPLE, users - {self.subject}))
        return {row["user"]: row["name"] for row in people if row["role"] == "student"}

    def team_entries(self, kind: str) -> list[Entry]:
        """What a student's teammates chose to share with the team."""
        shared = [e for e in self._typed.entries(course=self.course.id, kind=kind) if "team" in e.readers]
        teammates = self.teammates() if shared else {}
        return [entry for entry in shared if entry.user in teammates]

    def about_team(self, table: Table) -> list[Row]:
        """The teammates' `team_columns`, where the teacher lets teams see them."""
        rows = self._snapshot.rows(table, self.teammates()) if self.options.team_levels else []
        return [
            {name: row[name] for name in ("user", *table.team_columns)}
            for row in self._for_student(table, rows)
        ]

    def _may_read(self, entry: Entry) -> bool:
        for_teachers = "teachers" in entry.readers
        if self.is_teacher:
            return for_teachers and (not entry.user or self._sees(entry.user))
        is_theirs = entry.author == self.viewer.user or "student" in entry.readers
        return is_theirs and (for_teachers or not self.viewer.logged_in_as)

    def _allowed(self, table: Table) -> Table:
        return table.without_grades if table.without_grades and not self.viewer.grades else table

    def _source(self, table: Table) -> Table | None:
        """What the table is summed from for this viewer, if it is."""
        source, stored = table.summed_from, self.course.columns
        is_summed = source and (table.name not in stored or (self.dates and source.name in stored))
        return source if is_summed else None

    def _for_student(self, table: Table, rows: list[Row]) -> list[Row]:
        return [table.for_student(row, self.options) for row in rows] if table.for_student else rows

    def _sees_group(self, group: str) -> bool:
        """One whose students the viewer all sees, whether or not it is their own."""
        people = self._kept(
            None, "roles", lambda: {row["user"]: row["role"] for row in self._snapshot.rows(PEOPLE)}
        )
        students = [user for user in self._members.get(group, ()) if people.get(user) == "student"]
        return all(map(self._sees, students)) and bool(
            students or group in (self.viewer.groups or ()) or group == self.group
        )

    def _sees(self, user: str) -> bool:
        return self.people is None or user in self.people

    @cached_property
    def people(self) -> frozenset[str] | None:
        """Everyone whom the viewer may see; None for all."""
        if not self.is_teacher:
            return frozenset([self.viewer.user])
        if self.whole_class:
            return None
        groups = {self.group} if self.group else self.viewer.groups or set()
        return frozenset().union(*(self._members.get(group, ()) for group in groups))

    @property
    def _members(self) -> dict[str, list[str]]:
        def by_group() -> dict[str, list[str]]:
            members: dict[str, list[str]] = {}
            for row in (*self._snapshot.rows(MEMBERS), *self._snapshot.rows(HIDDEN_MEMBERS)):
                members.setdefault(row["group"], []).append(row["user"])
            return members

        return self._kept(None, "members", by_group)

    def _kept(self, rights: Hashable, key: Hashable, compute: Callable[[], Value]) -> Value:
        if rights not in self._shelves:
            self._shelves[rights] = memory.shelf(self.course.id, self.course.run, rights)
        shelf = self._shelves[rights]
        if key not in shelf:
            shelf[key] = compute()
            memory.weigh(shelf, self._snapshot.bytes_read - self._weighed)
            self._weighed = self._snapshot.bytes_read
        return shelf[key]

    @cached_property
    def _visible_names(self) -> VisibleNames:
        return VisibleNames(self._snapshot, self.viewer, language(self.viewer.lang).gettext(HIDDEN_NAME))

    def _in_full(self, rows: list[Row]) -> list[Row]:
        if not (self.viewer.full_names and rows):
            return rows
        full = {
            row["user"]: row["name"] for row in self._snapshot.rows(FULL_NAMES, {row["user"] for row in rows})
        }
        return [row | {"name": full[row["user"]]} if row["user"] in full else row for row in rows]

    def _rows(self, table: Table, users: Collection[str] | None) -> list[Row]:
        if self.why(table):
            return []
        if self._source(table):
            read = self.rows if users is self.people else partial(self._rows, users=users)
            rows = summed(table, Reader(read, partial(self.select, users=users, dated=True), self.entries))
            return [row for row in rows if users is None or "user" not in row or row["user"] in users]
        table = self._allowed(table)
        rows = self._snapshot.rows(table, users if table.people else None)
        if self.people is not None:
            rows = [row for row in rows if all(self._sees(row[column]) for column in table.people)]
        if table.group and not self.whole_class:
            seen = set(filter(self._sees_group, {row[table.group] for row in rows}))
            rows = [row for row in rows if row[table.group] in seen]
        if table.openable and not self.is_teacher and self.viewer.openable is not None:
            rows = [row for row in rows if row[table.openable] in self.viewer.openable]
        if not self.is_teacher:
            rows = self._for_student(table, rows)
        if table.grade_columns and not (self.is_teacher and self.viewer.grades):
            rows = [row | dict.fromkeys(table.grade_columns) for row in rows]
        if table.outline_names and not self.is_teacher:
            rows = _changed(rows, table.outline_names, self._visible_names.shown)
        if table.translated and self.translate:
            rows = _changed(rows, table.translated, self.translate)
        if self.is_teacher and not self.may_see_class:
            rows = _changed(rows, table.class_columns, _without_class_figures)
            if table.rank:
                rows = [row | {table.rank: place} for place, row in enumerate(rows, 1)]
        return self._in_full(rows) if table.named else rows


def _changed(rows: list[Row], columns: tuple[str, ...], change: Callable[[Any], Any]) -> list[Row]:
    return [row | {column: change(row[column]) for column in columns} for row in rows] if columns else rows


def _without_class_figures(cell: Any) -> Any:
    return [said.get("narrow", said) for said in cell] if is_phrase(cell) else None
