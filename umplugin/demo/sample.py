"""Invented data to try the API on."""

import pandas as pd

from umplugin.core.course import Course
from umplugin.demo.courses import simulated_course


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
