"""Any source as the plain tables that the functions take."""

import time
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

from umplugin.analysis.frames import Changes, Moment, seconds_of, settings_of
from umplugin.core.course import Course
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.database.address import is_database
from umplugin.sources.files import read_courses
from umplugin.sources.sites import open_site


class Tables(NamedTuple):
    """One course. A table that the source lacks has no rows."""

    events: pd.DataFrame
    posts: pd.DataFrame
    people: pd.DataFrame
    grades: pd.DataFrame
    deadlines: pd.DataFrame
    submissions: pd.DataFrame


def read(
    *sources: str | PathLike[str],
    course: str | int | None = None,
    as_of: Moment | None = None,
    settings: Changes = None,
) -> Tables:
    """Reads a course as `umplugin run` would, and stores nothing.

    sources: Files and folders, or one database URL or config.php.
    course: Its id, where the source has several.
    as_of: Hides everything after this time.
    settings: see `help(umplugin)`.
    Returns: The frames `events`, `posts`, `people`, `grades`, `deadlines` and `submissions`, by name.

    >>> found = read("logs.csv", "grades.csv")  # doctest: +SKIP
    """
    settings, wanted = settings_of(settings), None if course is None else str(course)
    moment = None if as_of is None else seconds_of(as_of, settings)
    names = [
        str(each) for source in sources for each in (source if isinstance(source, list | tuple) else [source])
    ]
    if not names:
        raise InputError("Name the files, or the database, to read.")
    if is_database(names[0]):
        return tables_of(_from_database(names[0], wanted, moment, settings))
    courses = read_courses(list(map(Path, names)), settings, course=wanted, as_of=moment)
    _only([each.id for each in courses])
    return tables_of(courses[0])


def _only(ids: list[str]) -> str:
    if len(ids) != 1:
        raise InputError(
            f"The source has {len(ids)} courses. Name one with course=, such as {', '.join(ids[:5]) or 2}."
        )
    return ids[0]


def _from_database(source: str, course: str | None, as_of: int | None, settings: Settings) -> Course:
    with TemporaryDirectory() as folder:
        site = open_site(source, settings.model_copy(update={"store": Path(folder)}))
        return site.load(course or _only(site.course_ids()), as_of or int(time.time()))


def tables_of(course: Course) -> Tables:
    """Items go by their names, with their ids where several share one."""

    def dated(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
        times = {
            name: pd.to_datetime(frame[name].where(frame[name] > 0), unit="s", utc=True) for name in columns
        }
        zoned = {name: own.dt.tz_convert(course.timezone) for name, own in times.items()}
        return frame.assign(**zoned).reset_index(drop=True)

    items = course.items.set_index("item")
    labels = items["name"].mask(
        items["name"].duplicated(keep=False), items["name"] + " (" + items.index + ")"
    )

    def named(frame: pd.DataFrame, column: str = "item") -> pd.DataFrame:
        ids = frame[column].astype("str").fillna("")
        return frame.assign(**{column: ids.map(labels).fillna(ids)})

    events = course.events.astype({"user": "str", "action": "str"})
    events["item_kind"] = events["item"].astype("str").map(items["kind"]).fillna("")
    groups = course.members.merge(course.groups)[["user", "name"]].rename(columns={"name": "group"})
    total = course.grades[course.grades["name"] == ""]
    percent = 100 * (total["grade"] - total["minimum"]) / (total["maximum"] - total["minimum"])
    marks = (
        course.marks.dropna(subset="points")
        .sort_values("points")
        .drop_duplicates(["user", "item"], keep="last")
    )
    marks = marks.rename(columns={"points": "score", "time": "marked"})[
        ["user", "item", "score", "maximum", "marked"]
    ]
    work = course.submissions[["user", "item", "time"]].merge(marks, how="outer", on=["user", "item"])
    return Tables(
        dated(named(events), "time"),
        dated(named(course.posts, "forum")[["post", "parent", "thread", "forum", "user", "time"]], "time"),
        course.people[["user", "name", "role"]].merge(groups, how="left"),
        dated(total[["user", "grade", "time"]].assign(grade=percent.fillna(total["grade"])), "time"),
        dated(named(course.deadlines).rename(columns={"time": "due"}), "due"),
        dated(named(work), "time", "marked"),
    )
