"""A short text for each course that changes whenever reading it would give something else.

The server sums up the very queries that read a course, many courses at a time. Those queries hold the
as-of time, so a date that passes changes their answers; only those in restrictions and of activities are
counted here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from umplugin.core.keys import digest
from umplugin.sources.moodle.availability import dates_passed
from umplugin.sources.moodle.checksum import Checksum, Totals
from umplugin.sources.moodle.facts import Facts
from umplugin.sources.moodle.queries import Queries, Sql
from umplugin.sources.moodle.records import COURSE_QUERIES, DATED_QUERIES, ON_DEMAND, PROFILE_QUERIES
from umplugin.sources.moodle.routines import guarded_course_rows

_ROW_CHECKSUM = {
    "mysql": "CRC32(CONCAT_WS('|', {}))",
    "postgresql": "hashtext(CONCAT_WS('|', {}))",
    "sqlite": "row_checksum({})",
}
# A course's id, and something that was seen of it.
Sign = tuple[int, tuple[Any, ...]]


class Survey:
    def __init__(self, queries: Queries, log: Queries, facts: Facts, as_of: int, with_messages: bool) -> None:
        self.watched = (*COURSE_QUERIES, "message_edits") if with_messages else COURSE_QUERIES
        self.queries, self.facts, self.as_of = queries, facts, as_of
        self.database, self.log = queries.database, log
        self.census: dict[int, Totals] = {}
        self._columns: dict[str, str] = {}

    def fingerprints(self, courses: Sequence[Any], local: dict[int, object]) -> dict[str, str]:
        """`local` holds whatever else should count for each course."""
        facts, settings = self.facts, self.database.settings
        ids = [course.id for course in courses]
        pieces = [
            ids[start : start + settings.piece_courses]
            for start in range(0, len(ids), settings.piece_courses)
        ]
        signs: dict[int, list[object]] = defaultdict(list)
        for course, author in self.queries.rows("deleted_authors"):
            signs[course].append(author)
        with ThreadPoolExecutor(settings.connections) as pool:
            jobs = (look(piece) for look in (self._log, self._tables) for piece in pieces)
            for seen in pool.map(list[Sign], jobs):
                for course, sign in seen:
                    signs[course].append(sign)
        config = {name: value for name, value in facts.config.items() if name not in ("version", "release")}
        site = config, facts.log_enabled, facts.external_log, facts.kinds, facts.administrators
        return {
            str(course.id): digest(
                site,
                tuple(course),
                facts.holders_above(course),
                facts.rules_in(course),
                signs[course.id],
                local[course.id],
            )
            for course in courses
        }

    def _log(self, courses: list[int]) -> Iterator[Sign]:
        checksum = Checksum(self.log.database.dialect)
        counts = [self.log.sql("log_census", course=course, checksum=checksum.sql) for course in courses]
        if not all(counts):
            return
        coming = self.log.rows("log_later", courses=courses, as_of=self.as_of, checksum=checksum.sql)
        later = {course: (rows, int(total)) for course, rows, total in coming}
        for course, rows, total in self.log.database.rows("\nUNION ALL ".join(map(str, counts))):
            self.census[course] = rows, int(total)
            yield course, checksum.without(self.census[course], later.get(course, (0, 0)))

    def _tables(self, courses: list[int]) -> Iterator[Sign]:
        for name in self.watched:
            yield from self._summed(name, courses)
        for kind in self.facts.kinds.values():
            yield from self._summed("activity_names", courses, kind)
        for name in DATED_QUERIES:
            for course, *row in sorted(
                map(tuple, self.queries.rows(name, courses=courses, as_of=self.as_of))
            ):
                yield course, (name, *row, sum(value <= self.as_of for value in row[-3:]))
        restrictions = sorted(map(tuple, self.queries.rows("restrictions", courses=courses)))
        for course, *place, text in restrictions:
            yield course, (*place, text, dates_passed(text, self.as_of))
        for name, word in ON_DEMAND.items():
            if asking := sorted({course for course, *_, text in restrictions if word in text}):
                yield from self._summed(name, asking)
        for name, word in PROFILE_QUERIES.items():
            for course in sorted({course for course, *_, text in restrictions if word in text}):
                yield course, (digest(*map(tuple, guarded_course_rows(self.queries, name, course))),)

    def _summed(self, name: str, courses: list[int], activity: str = "") -> Iterator[Sign]:
        query = self.queries.sql(name, courses=courses, activity=activity, **self.facts.times(self.as_of))
        if query is None:
            return
        if name not in self._columns:
            self._columns[name] = ", ".join(self.database.result(f"{query} LIMIT 0")[0][1:])
        checksum = Sql(_ROW_CHECKSUM[self.database.dialect].format(self._columns[name]))
        for course, rows, total in self.queries.rows("digest", query=query, checksum=checksum):
            yield course, (name, activity, rows, int(total))
