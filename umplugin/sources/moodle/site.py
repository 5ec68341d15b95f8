"""A Moodle site: which courses it has, which of them changed, and each as a Course."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from umplugin.core.course import Course, build_course
from umplugin.core.erasures import Erasure, Erasures
from umplugin.core.errors import InputError
from umplugin.core.phrases import Phrase, phrase
from umplugin.settings import Settings
from umplugin.settings.moodle import MoodleSettings
from umplugin.sources.current_run import current_run
from umplugin.sources.database.address import database_url, describe
from umplugin.sources.database.connection import Database, Rows
from umplugin.sources.moodle.checksum import Totals
from umplugin.sources.moodle.config_php import read_config_php
from umplugin.sources.moodle.facts import contexts, machine_timezone, read_facts
from umplugin.sources.moodle.fingerprints import Survey
from umplugin.sources.moodle.log_scan import Scan
from umplugin.sources.moodle.log_sync import current_log
from umplugin.sources.moodle.mirror import MIRROR_FOLDER, Mirror
from umplugin.sources.moodle.queries import ExternalLog, Queries
from umplugin.sources.moodle.reading import course_parts, mentions
from umplugin.sources.moodle.records import Records
from umplugin.sources.moodle.report import report
from umplugin.sources.moodle.schema import MOODLE_4_2, ROUTINES_SUFFIX
from umplugin.sources.moodle_pages import PERSON_LINKS, without_automatic_views


class MoodleSite:
    """Open one for each run, since it reads the site's own settings and roles only once.

    It can be pickled, and `load` can run in any process. Only `prefetch`, `load` and `forget` write,
    and only to the mirror in the store.
    """

    def __init__(
        self, source: str, settings: Settings, mirror: Path | None = None, erasures: Iterable[Erasure] = ()
    ) -> None:
        self.settings = settings
        moodle = settings.moodle
        address: str | sa.URL = source
        forced: dict[str, str] = {}
        if "://" not in source:
            config = read_config_php(Path(source), account_given=bool(moodle.user))
            address, forced = config.url, config.values
        if "prefix" in forced and "prefix" not in moodle.model_fields_set:
            moodle = moodle.model_copy(update={"prefix": forced["prefix"]})
        self.queries = _connect(database_url(address, moodle), moodle)
        self.database = self.queries.database
        facts, self.log = read_facts(self.queries, forced), self.queries
        if moodle.log_url:
            # The account in the settings is for Moodle's own database.
            url = database_url(moodle.log_url, MoodleSettings())
            self.log = ExternalLog(Database(url, moodle), facts.external_log or "")
        oldest = next((time for (time,) in self.log.rows("log_oldest")), None)
        self.facts = replace(
            facts, log_begins=oldest or 0, log_enabled=facts.log_enabled or bool(moodle.log_url)
        )
        if self.facts.is_older_than(MOODLE_4_2):
            self.queries.too_new.add("private_groups")
        self.mirror = Mirror(
            mirror or settings.store / MIRROR_FOLDER, Erasures(erasures), self.facts.deleted_users
        )
        self.url = (moodle.url or forced.get("wwwroot", "")).rstrip("/")
        self.timezone = settings.timezone or self.facts.timezone or machine_timezone()
        self._census: dict[int, Totals] = {}

    @property
    def identifier(self) -> str:
        """Tells one site from another; empty where Moodle has set none."""
        return self.facts.config.get("siteidentifier", "")

    def existing_course_ids(self) -> list[str]:
        """Every course, chosen or not. One that is stored but not listed here was deleted."""
        return [str(course.id) for course in self._courses()]

    def course_ids(self) -> list[str]:
        """The courses that the settings choose, and Moodle's own."""
        moodle, courses = self.settings.moodle, self._courses()
        known = dict(map(tuple, self.queries.rows("categories")))
        if moodle.categories:
            if unknown := sorted(set(moodle.categories) - known.keys()):
                raise InputError(f"There is no category {unknown[0]}. Correct moodle.categories.")
            chosen = {known[category] for category in moodle.categories}
            courses = [course for course in courses if chosen.intersection(contexts(course))]
        turned_on = self.facts.turned_on
        if (moodle.only_with_block or turned_on) and 0 not in turned_on:
            blocks = self.queries.rows("blocks")
            own = {block.parentcontextid for block in blocks}
            above = {block.parentcontextid for block in blocks if block.showinsubcontexts}
            if turned_on:
                # A block that is placed for the whole site then shows only in those categories.
                above = above.intersection(known.values()).union(map(known.get, turned_on))
            courses = [
                course
                for course in courses
                if own.intersection(contexts(course)[-1:]) or above.intersection(contexts(course))
            ]
        return [str(course.id) for course in courses]

    def deleted_users(self) -> set[str]:
        return set(map(str, self.facts.deleted_users))

    def fingerprints(self, ids: Iterable[str], as_of: int) -> dict[str, str]:
        """Take them before loading, so that a change in between shows in the next run."""
        courses = self._named(list(ids))
        shared = self.timezone, self.url
        local: dict[int, object] = {row.id: (shared, self.mirror.still_holds(row.id)) for row in courses}
        survey = Survey(self.queries, self.log, self.facts, as_of, self.settings.preferences.relational_index)
        fingerprints = survey.fingerprints(courses, local)
        self._census = survey.census
        return fingerprints

    def prefetch(self, ids: Iterable[str], deadline: float | None = None) -> None:
        """After `fingerprints`: copy the log in one pass if much of it is missing here.

        This only saves time. `deadline` is on the clock of `time.monotonic`.
        """
        self.mirror.sweep()
        missing = sorted(map(int, set(ids) - self.mirror.courses()))
        if wanted := sum(self._census[course][0] for course in missing if course in self._census):
            ((first, last),) = self.log.rows("log_span")
            if first is not None and wanted >= self.settings.moodle.scan_share * (last - first + 1):
                Scan(self.log, self.mirror, missing).copy(first, last, deadline)

    def load(self, id: str, as_of: int) -> Course:
        (course,) = self._named([id])
        log = current_log(self.log, self.mirror, course.id, self._census.get(course.id))
        parts = course_parts(Records(self.queries, self.facts, course, as_of, self.timezone), log)
        # Arrow would keep what it has freed, which in a large course is hundreds of megabytes.
        del log
        pa.default_memory_pool().release_unused()
        if self.settings.preferences.relational_index:
            parts["mentions"] = mentions(self.queries, parts, self.settings)
        course = build_course(
            timezone=self.timezone,
            site_url=self.url,
            person_links=PERSON_LINKS,
            has_log=self.facts.log_enabled,
            notes=tuple(self.warnings()),
            **parts,
        )
        return without_automatic_views(current_run(course), self.settings.sessions.click_seconds)

    def keep_copies_in(self, folder: Path) -> None:
        self.mirror = replace(self.mirror, folder=folder)

    def forget(self, ids: Iterable[str]) -> None:
        """Remove courses from the mirror."""
        self.mirror.forget(ids)

    def report(self) -> list[str]:
        return list(report(self))

    def warnings(self) -> Iterator[Phrase]:
        if not self.facts.log_enabled and self.facts.external_log is not None:
            yield phrase(
                "Moodle keeps its log in an external database, so visits are not known here. "
                "An administrator can give that database's URL as moodle.log_url."
            )
        elif not self.facts.log_enabled:
            yield phrase(
                "Moodle's standard log is switched off, so visits are not recorded. "
                "Enable it under Site administration, Plugins, Logging."
            )
        if not (self.settings.timezone or self.facts.timezone):
            yield phrase(
                "Moodle follows its server's time zone, taken to be this machine's: %(zone)s. "
                "If that is wrong, give --timezone.",
                zone=self.timezone,
            )

    def _courses(self) -> Rows:
        return self.queries.rows("courses", every=True, courses=[])

    def _named(self, ids: list[str]) -> list[Any]:
        numbers = [int(id) for id in ids if id.isascii() and id.isdecimal() and len(id) < 19]
        found = {str(row.id): row for row in self.queries.rows("courses", every=False, courses=numbers)}
        if unknown := [id for id in ids if id not in found]:
            raise InputError(
                f"There is no course {unknown[0]} in {describe(self.database.url)}. "
                "Give the number after id= in the course's address."
            )
        return [found[id] for id in ids]


def _connect(url: sa.URL, settings: MoodleSettings) -> Queries:
    if url.get_backend_name() not in ("mysql", "postgresql", "sqlite"):
        raise InputError(f"Moodle cannot be read from {url.drivername}. Use MariaDB, MySQL or PostgreSQL.")
    if url.get_backend_name() == "mysql" and (name := url.database or "").endswith(ROUTINES_SUFFIX):
        # The URL may name either of the restricted account's two databases.
        with suppress(InputError):
            return Queries(
                Database(url.set(database=name.removesuffix(ROUTINES_SUFFIX)), settings), settings.prefix
            )
    return Queries(Database(url, settings), settings.prefix)
