"""The rows that make up one course, apart from its log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from umplugin.sources.database.connection import Rows
from umplugin.sources.moodle.facts import Facts
from umplugin.sources.moodle.names import languages_in, plain_name
from umplugin.sources.moodle.queries import Queries
from umplugin.sources.moodle.routines import guarded_course_rows

# The kinds of activity that have a query in each of three folders.
DATED = ("assign", "choice", "data", "feedback", "forum", "lesson", "quiz", "scorm", "workshop")
OVERRIDDEN = ("assign", "lesson", "quiz")
HANDED_IN = ("choice", "data", "lesson", "scorm", "workshop")
# Each has a `course` column and is watched for changes. A course reads no other but `restrictions`,
# `activity_names`, and those of the next three lists.
COURSE_QUERIES = (
    "posts",
    "grades",
    "attempts",
    "submissions",
    "enrolments",
    "roles",
    "members",
    "activities",
    "assignments",
    "chapter_tags",
    "chapters",
    "completed",
    "exclusions",
    "finished",
    "grade_items",
    "groupings",
    "groups",
    "last_access",
    "private_groups",
    "quizzes",
    "sections",
    "subsections",
    "tags",
    *(f"hand_ins/{kind}" for kind in HANDED_IN),
)
# These hold times that pass, so their rows are watched one by one.
DATED_QUERIES = (
    *(f"dates/{kind}" for kind in DATED),
    *(f"overrides/{kind}" for kind in OVERRIDDEN),
    "extensions",
)
# Queries that matter only to a kind of restriction.
ON_DEMAND = {"completions": '"completion"', "grade_ranges": '"grade"'}
PROFILE_QUERIES = {"standard_profiles": '"sf"', "custom_profiles": '"cf"'}


@dataclass(frozen=True)
class Records:
    """`records["posts"]` is the answer to posts.sql, sorted so that every database gives the same."""

    queries: Queries
    facts: Facts
    course: Any
    as_of: int
    # The zone of the course's days, if it is known.
    timezone: str = ""
    # For each name that `plain` has given, its text in other languages; under "" for all the rest.
    translations: dict[str, dict[str, str]] = field(default_factory=dict)
    _read: dict[tuple[str, str], Rows] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Rows:
        if name not in (*COURSE_QUERIES, *DATED_QUERIES, *ON_DEMAND, "restrictions"):
            raise KeyError(f"{name} is not watched for changes")
        return self._rows(name)

    def activity_names(self, kind: str) -> dict[int, str]:
        return {row.id: self.plain(row.name) for row in self._rows("activity_names", kind)}

    def plain(self, name: str) -> str:
        shown = plain_name(name, self.course.lang or self.facts.config.get("lang", "en"))
        if languages := languages_in(name):
            self.translations[shown] = {code: plain_name(name, code) for code in ("", *languages)}
        return shown

    def guarded(self, name: str) -> Rows:
        return guarded_course_rows(self.queries, name, self.course.id)

    def _rows(self, name: str, activity: str = "") -> Rows:
        if (name, activity) not in self._read:
            rows = self.queries.rows(
                name, courses=self.course.id, activity=activity, **self.facts.times(self.as_of)
            )
            self._read[name, activity] = sorted(rows, key=tuple)
        return self._read[name, activity]


def frame(columns: str, rows: Iterable[Sequence[Any]]) -> pd.DataFrame | None:
    """One of a Course's frames, or None for an empty one."""
    values = list(zip(*rows, strict=True))
    return pd.DataFrame(dict(zip(columns.split(), values, strict=True))) if values else None
