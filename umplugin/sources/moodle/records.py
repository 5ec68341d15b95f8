"""The rows that make up one course, apart from its log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from umplugin.sources.database.connection import Rows
from umplugin.sources.moodle.facts import Facts
from umplugin.sources.moodle.names import plain_name
from umplugin.sources.moodle.queries import Queries

# Each has a `course` column and is watched for changes. A course reads no other but `restrictions`,
# `activity_names` and those of ON_DEMAND.
COURSE_QUERIES = (
    "posts",
    "grades",
    "attempts",
    "submissions",
    "enrolments",
    "roles",
    "members",
    "activities",
    "assignment_overrides",
    "assignments",
    "chapter_tags",
    "chapters",
    "extensions",
    "grade_items",
    "groupings",
    "groups",
    "private_groups",
    "quiz_overrides",
    "quizzes",
    "sections",
    "subsections",
    "tags",
)
# Queries that matter only to a kind of restriction.
ON_DEMAND = {"completions": '"completion"', "grade_ranges": '"grade"'}


@dataclass(frozen=True)
class Records:
    """`records["posts"]` is the answer to posts.sql, sorted so that every database gives the same."""

    queries: Queries
    facts: Facts
    course: Any
    as_of: int
    _read: dict[tuple[str, str], Rows] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Rows:
        if name not in (*COURSE_QUERIES, *ON_DEMAND, "restrictions"):
            raise KeyError(f"{name} is not watched for changes")
        return self._rows(name)

    def activity_names(self, kind: str) -> dict[int, str]:
        return {row.id: self.plain(row.name) for row in self._rows("activity_names", kind)}

    def plain(self, name: str) -> str:
        return plain_name(name, self.course.lang or self.facts.config.get("lang", "en"))

    def _rows(self, name: str, activity: str = "") -> Rows:
        if (name, activity) not in self._read:
            rows = self.queries.rows(name, courses=self.course.id, as_of=self.as_of, activity=activity)
            self._read[name, activity] = sorted(rows, key=tuple)
        return self._read[name, activity]


def frame(columns: str, rows: Iterable[Sequence[Any]]) -> pd.DataFrame | None:
    """One of a Course's frames, or None for an empty one."""
    values = list(zip(*rows, strict=True))
    return pd.DataFrame(dict(zip(columns.split(), values, strict=True))) if values else None
