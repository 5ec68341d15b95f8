"""Simulated courses, as the real Moodle source reads them and as plain tables."""

import tempfile
from pathlib import Path

import pandas as pd

from umplugin.core.course import Course
from umplugin.demo.database import write_sqlite
from umplugin.demo.site import Site, simulate
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite


def sample_tables(students: int = 60, seed: int = 0) -> tuple[pd.DataFrame, ...]:
    """A simulated course. Its people are invented.

    students, seed: The size of the class, and the seed of every random choice.
    Returns: The plain tables events, posts, people and grades.

    >>> found = sample_tables(30)
    """
    return plain_tables(simulated_course(students, seed=seed))


def plain_tables(course: Course) -> tuple[pd.DataFrame, ...]:
    events = course.events[~course.events["echo"]]
    names = course.items["name"].where(course.items["kind"] != "course", "Course: " + course.name)
    events = events.assign(
        item=events["item"].astype("str").map(dict(zip(course.items["item"], names, strict=True)))
    )
    teams = course.members.merge(course.groups)[["user", "name"]].rename(columns={"name": "group"})
    return (
        _dated(events.astype({"user": "str", "action": "str"})[["user", "time", "action", "item"]]),
        _dated(course.posts[["post", "parent", "thread", "user", "time"]]),
        course.people[["user", "name", "role"]].merge(teams, how="left"),
        _dated(course.grades.loc[course.grades["name"] == "", ["user", "grade", "time"]]),
    )


def _dated(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(time=pd.to_datetime(frame["time"], unit="s", utc=True)).reset_index(drop=True)


def read_course(site: Site, settings: Settings | None = None) -> Course:
    """The site's first course, by way of a SQLite database."""
    with tempfile.TemporaryDirectory() as folder:
        url = write_sqlite(site, Path(folder, "moodle.sqlite"))
        source = MoodleSite(url, settings or Settings(), Path(folder, "mirror"))
        return source.load(site.courses[0], site.as_of)


def simulated_course(students: int = 60, *, activity: float = 1.0, seed: int = 0) -> Course:
    """A whole term, with about 400 log rows a student."""
    return read_course(simulate(students, activity=activity, seed=seed))
