"""Any SQL database, through a folder with one query for each frame of a Course."""

import uuid
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from umplugin.core.course import COLUMNS, Course, build_course
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.current_run import current_run
from umplugin.sources.database.address import database_url, describe
from umplugin.sources.database.connection import Database
from umplugin.sources.database.failures import DatabaseFailure
from umplugin.sources.database.values import typed_frame

_FRAMES = {"courses": {"course": "", "name": "", "start": 0, "end": 0}} | {
    name: columns for name, columns in COLUMNS.items() if name != "mentions"
}
# Where a query needs more than its first column.
_NEEDED = {
    "events": "user time",
    "posts": "post parent thread user time",
    "grades": "user grade",
    "members": "group user",
    "hidden_members": "group user",
    "translations": "name language text",
    "groupings": "grouping group",
    "access": "item user",
    "tags": "item tag",
    "deadlines": "item time",
    "submissions": "item user time",
    "marks": "item user time points",
}
_ROLES = ("student", "staff", "other")


class QueryFolderSite:
    """Answers as `MoodleSite` does, but keeps no mirror: each run reads every course again."""

    identifier = ""

    def __init__(self, source: str, settings: Settings, folder: Path) -> None:
        self.timezone = settings.timezone or "UTC"
        self.url = settings.moodle.url.rstrip("/")
        self.queries = _read_queries(folder)
        self.database = Database(database_url(source, settings.moodle), settings.moodle)
        self._courses = {row["course"]: row for row in self._frame("courses", None).to_dict("records")}
        # The queries get each id back in the database's own type.
        names, rows = self.database.result(self.queries["courses"], {})
        position = [name.lower() for name in names].index("course")
        self._keys = {str(row[position]): row[position] for row in rows}

    def course_ids(self) -> list[str]:
        return list(self._courses)

    existing_course_ids = course_ids

    def deleted_users(self) -> set[str]:
        return set()

    def fingerprints(self, ids: Iterable[str], as_of: int) -> dict[str, str]:
        return {self._known(id): uuid.uuid4().hex for id in ids}

    def prefetch(self, ids: Iterable[str], deadline: float | None = None) -> None:
        """There is no mirror to fill."""

    def keep_copies_in(self, folder: Path) -> None:
        """It keeps none."""

    def forget(self, ids: Iterable[str]) -> None:
        """There is no mirror to empty."""

    def load(self, id: str, as_of: int) -> Course:
        row = self._courses[self._known(id)]
        frames = {name: self._frame(name, self._keys[id]) for name in self.queries.keys() - {"courses"}}
        if "people" in frames:
            frames["people"] = _each_person_once(frames["people"])
        course = build_course(
            id,
            row.get("name", ""),
            self.timezone,
            as_of,
            start=row.get("start", 0),
            end=row.get("end", 0),
            site_url=self.url,
            has_log="events" in frames,
            **frames,
        )
        return current_run(course)

    def report(self) -> Iterator[str]:
        yield f"-- Connected to {describe(self.database.url)}. Courses: {len(self._courses)}."
        for id in self.course_ids()[:1]:
            for name in sorted(self.queries.keys() - {"courses"}):
                yield f"-- {name}.sql gives {len(self._frame(name, self._keys[id]))} rows for course {id}."

    def _known(self, id: str) -> str:
        if id not in self._courses:
            raise InputError(f"There is no course {id}. Give one of the ids that courses.sql returns.")
        return id

    def _frame(self, name: str, course: Any) -> pd.DataFrame:
        try:
            columns, rows = self.database.result(self.queries[name], {"course": course})
        except DatabaseFailure as failure:
            raise type(failure)(f"{name}.sql: {failure}") from None
        columns, allowed = [column.lower() for column in columns], _FRAMES[name]
        needed = _NEEDED.get(name, next(iter(allowed))).split()
        if not set(needed) <= set(columns) <= allowed.keys():
            raise InputError(
                f"{name}.sql returns {', '.join(columns)}. It must return {', '.join(needed)}, "
                f"and may return only {', '.join(allowed)}."
            )
        return typed_frame(
            f"{name}.sql", rows, {column: allowed[column] for column in columns}, self.timezone
        )


def _read_queries(folder: Path) -> dict[str, str]:
    supplied = files("umplugin.sql") / folder.name
    place = folder if folder.is_dir() or len(folder.parts) > 1 else supplied
    found = [file for file in place.iterdir() if file.name.endswith(".sql")] if place.is_dir() else []
    queries = {
        file.name.removesuffix(".sql"): file.read_bytes().decode("utf-8-sig", "replace") for file in found
    }
    if "courses" not in queries or not queries.keys() & {"events", "posts"}:
        raise InputError(f"{folder} is not a folder with courses.sql, and events.sql or posts.sql. Add them.")
    if unknown := sorted(queries.keys() - _FRAMES.keys()):
        raise InputError(f"{folder} holds {unknown[0]}.sql. Name each query one of: {', '.join(_FRAMES)}.")
    return queries


def _each_person_once(people: pd.DataFrame) -> pd.DataFrame:
    """Whoever is both staff and a student is staff."""
    if "role" in people:
        if unknown := sorted(set(people["role"]) - set(_ROLES)):
            raise InputError(f"people.sql returns the role {unknown[0]!r}. Use one of: {', '.join(_ROLES)}.")
        rank = {"staff": 0, "student": 1, "other": 2}
        people = people.sort_values("role", key=lambda roles: roles.map(rank), kind="stable")
    return people.drop_duplicates("user")
