"""A small simulated site that a test may change, and ways to run on it."""

import shutil
from datetime import UTC, datetime
from functools import cache

import sqlalchemy as sa

from umplugin.core.catalogue import catalogue
from umplugin.core.entries import Entry
from umplugin.demo import simulate, write_sqlite
from umplugin.pipeline.request import Request
from umplugin.pipeline.run import run
from umplugin.settings.load import settings_from
from umplugin.store import Store

LOG = "mdl_logstore_standard_log"
COURSES = ["2", "3", "4"]
QUICK = "attention"


@cache
def small_site(days=60):
    """Users 3 to 14 study in course 2, the next twelve in course 3, and the last twelve in course 4."""
    return simulate(36, courses=3, class_size=12, days=days, activity=0.3)


NOW = small_site().as_of


class Campus:
    def __init__(self, url, store):
        self.url, self.folder = url, store

    @classmethod
    def on_sqlite(cls, folder, days=60):
        folder.mkdir(exist_ok=True)
        return cls(write_sqlite(small_site(days), folder / "moodle.sqlite"), folder / "store")

    @property
    def store(self):
        return Store(self.folder, create=True)

    def run(self, settings=(), as_of=NOW, **request):
        values = {"store": self.folder, "run.workers": 1, "run.analyses": QUICK, **dict(settings)}
        moment = datetime.fromtimestamp(as_of, UTC)
        return run([self.url], Request(settings_from(values), as_of=moment, **request))

    def execute(self, *statements):
        with sa.create_engine(self.url, poolclass=sa.NullPool).begin() as connection:
            for statement in statements:
                connection.execute(sa.text(statement))

    def visit(self, course, user, time=NOW - 60):
        self.execute(
            f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, timecreated) "
            f"SELECT MAX(eventname), 50, {course}, {user}, {course}, {time} FROM {LOG} "
            "WHERE eventname LIKE '%course_viewed'"
        )

    def note(self, course, user="", text="typed"):
        self.store.typed.put(Entry(course, "note", user, "", text))

    def notes(self):
        return [(entry.course, entry.user, entry.value) for entry in self.store.typed.entries(kind="note")]

    def tables(self):
        """Every stored row, by course and table."""
        results, found = self.store.results, {}
        for course in results.course_ids():
            with results.reading(course) as snapshot:
                found[course] = {name: snapshot.rows(table) for name, table in catalogue().items()}
        return found

    def fresh_tables(self, *arguments, **options):
        """What a first run gives, with the same typed entries."""
        fresh = Campus(self.url, self.folder.with_name("fresh"))
        shutil.rmtree(fresh.folder, ignore_errors=True)
        typed = fresh.store.typed
        for entry in self.store.typed.entries():
            typed.put(entry)
        assert not fresh.run(*arguments, **options).failed
        return fresh.tables()
