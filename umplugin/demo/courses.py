"""Simulated courses as the real Moodle source reads them."""

import tempfile
from pathlib import Path

from umplugin.core.course import Course
from umplugin.demo.database import write_sqlite
from umplugin.demo.site import Site, simulate
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite


def read_course(site: Site, settings: Settings | None = None) -> Course:
    """The site's first course, by way of a SQLite database."""
    with tempfile.TemporaryDirectory() as folder:
        url = write_sqlite(site, Path(folder, "moodle.sqlite"))
        source = MoodleSite(url, settings or Settings(), Path(folder, "mirror"))
        return source.load(site.courses[0], site.as_of)


def simulated_course(students: int = 60, *, activity: float = 1.0, seed: int = 0) -> Course:
    """A whole term, with about 400 log rows a student."""
    return read_course(simulate(students, activity=activity, seed=seed))
