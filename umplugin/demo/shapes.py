"""The untidy shapes of real courses, each made from a tidy simulated one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from umplugin.core.days import DAY, WEEK
from umplugin.demo.schema import LOG
from umplugin.demo.site import Site, simulate
from umplugin.demo.syllabus import START, WEEKS

YEAR = 52 * WEEK
# For each table of what people do, the columns that hold a time.
_PERSONAL_TIMES = {
    LOG: "timecreated",
    "user_enrolments": "timestart timecreated",
    "forum_discussions": "timemodified",
    "forum_posts": "created modified",
    "quiz_attempts": "timestart timefinish timemodified",
    "assign_submission": "timecreated timemodified",
    "grade_grades": "timecreated timemodified",
}


def reused(years: int = 5, class_size: int = 60, day: int = 60, seed: int = 0) -> Site:
    """One class a year, never reset and never unenrolled, on a day of the last one's term."""
    site = simulate(years * class_size, seed=seed)
    years_ago = np.arange(len(site.students)) % years
    return replace(_started_later(site, -years_ago * YEAR), as_of=START + day * DAY)


def rolling(students: int = 200, days: int = 365, seed: int = 0) -> Site:
    """Self-paced: each starts on a day of their own, and nothing is due."""
    site = simulate(students, seed=seed)
    delay = np.random.default_rng(seed).integers(days, size=students) * DAY
    tables = _started_later(site, delay).tables | {
        "course": site.tables["course"].assign(format="topics", enddate=0),
        "quiz": site.tables["quiz"].assign(timeopen=0, timeclose=0),
        "assign": site.tables["assign"].assign(allowsubmissionsfromdate=0, duedate=0),
    }
    return replace(_started_later(site, delay), tables=tables, as_of=START + days * DAY)


def misdated(site: Site, years: int) -> Site:
    """The course's own dates are so many years out, as after a copy."""
    course = site.tables["course"]
    dates = {name: course[name] + years * YEAR for name in ("startdate", "enddate")}
    return replace(site, tables=site.tables | {"course": course.assign(**dates)})


def pruned(site: Site, days: int) -> Site:
    """The log is kept for so many days."""
    log = site.tables[LOG]
    return replace(site, tables=site.tables | {LOG: log[log["timecreated"] >= site.as_of - days * DAY]})


def _started_later(site: Site, seconds: np.ndarray) -> Site:
    """`seconds` has one delay for each row of `students`, which gains the times `began` and `ends`."""
    delays: Mapping[int, int] = dict(zip(site.students["user"].astype(int), seconds, strict=True))
    tables = dict(site.tables)
    for name, columns in _PERSONAL_TIMES.items():
        table: pd.DataFrame = tables[name]
        delay = table["userid"].map(delays).fillna(0).astype(int)
        tables[name] = table.assign(**{column: table[column] + delay for column in columns.split()})
    began = START + seconds
    students = site.students.assign(
        left=site.students["left"] + seconds, began=began, ends=began + WEEKS * WEEK
    )
    return replace(site, tables=tables, students=students)
