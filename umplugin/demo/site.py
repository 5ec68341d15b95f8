"""A whole simulated site: Moodle's tables, and the truths that were planted in them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from umplugin.demo import syllabus
from umplugin.demo.campus import add_accounts, add_campus
from umplugin.demo.cohort import Cohort, draw_cohort, tutors_needed
from umplugin.demo.forums import add_posts
from umplugin.demo.layout import Layout, add_course
from umplugin.demo.logbook import course_log, site_log
from umplugin.demo.marks import add_marks
from umplugin.demo.routines import EVENTS, READ_CHAPTER
from umplugin.demo.rows import Rows
from umplugin.demo.schema import LOG
from umplugin.demo.visits import draw_clicks


@dataclass(frozen=True)
class Site:
    """Everything in it is invented. Outside `tables`, ids are strings, as in a Course."""

    tables: dict[str, pd.DataFrame]  # by Moodle's name, without a prefix
    as_of: int  # nothing has happened since
    courses: list[str]
    students: pd.DataFrame  # course, user, kind, ability, group, left (a time, or missing)
    expertise: pd.DataFrame  # course, user, topic, level
    staff: pd.DataFrame  # course, user, role ("teacher" or "tutor")


def simulate(
    students: int = 60,
    *,
    courses: int = 1,
    class_size: int | None = None,
    days: int = 7 * syllabus.WEEKS,
    activity: float = 1.0,
    seed: int = 0,
) -> Site:
    """Play the first `days` of a term. The same arguments give the same site.

    Each course takes `class_size` of the site's students (all, by default). Over a whole term,
    each of them leaves about 400 log rows there; `activity` scales their unprompted visits.
    """
    rows = Rows()
    category, category_path = add_campus(rows)
    accounts = add_accounts(rows, students, awkward=True)
    size = students if class_size is None else min(class_size, students)
    until = int(syllabus.MIDNIGHTS[days])
    logs, truths = [], []
    for number in range(courses):
        rng = np.random.default_rng([seed, number])
        enrolled = np.sort(accounts.take(number * size + np.arange(size), mode="wrap"))
        cohort = draw_cohort(enrolled, add_accounts(rows, max(tutors_needed(size), 1) + 1), rng)
        layout = add_course(rows, cohort, category, category_path)
        clicks = _with_objects(draw_clicks(cohort, activity, until, rng), layout)
        clicks = add_posts(rows, clicks, cohort, layout, rng)
        grades = add_marks(rows, clicks, cohort, layout, until, rng)
        logs.append(course_log(clicks, grades, cohort, layout, rng))
        truths.append(_truths(cohort, layout))
    planted, expertise, staff = (pd.concat(p, ignore_index=True) for p in zip(*truths, strict=True))
    return Site(
        tables=rows.frames() | {LOG: site_log(logs)},
        as_of=until,
        courses=staff["course"].unique().tolist(),
        students=planted,
        expertise=expertise,
        staff=staff,
    )


def _with_objects(clicks: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    instance = np.where(clicks["activity"] >= 0, layout.instances[clicks["activity"]], 0)
    is_chapter = clicks["event"] == EVENTS.index(READ_CHAPTER)
    return clicks.assign(object=np.where(is_chapter, layout.chapters[clicks["week"]], instance))


def _truths(cohort: Cohort, layout: Layout) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    course, count, user = str(layout.course), cohort.students, cohort.user.astype(str)
    leaves = cohort.leaves_on_day[:count]
    students = {
        "course": course,
        "user": user[:count],
        "kind": cohort.trait("name")[:count],
        "ability": cohort.ability[:count],
        "group": layout.groups[cohort.team[:count]].astype(str),
        "left": np.where(leaves < 7 * syllabus.WEEKS, syllabus.MIDNIGHTS[leaves], np.nan),
    }
    expertise = {
        "course": course,
        "user": np.repeat(user[:count], len(syllabus.TOPICS)),
        "topic": np.tile(syllabus.TOPICS, count),
        "level": np.array(syllabus.LEVELS)[cohort.expertise[:count].ravel()],
    }
    roles = ["tutor"] * (cohort.teacher - count) + ["teacher"]
    staff = {"course": course, "user": user[count:], "role": roles}
    return pd.DataFrame(students), pd.DataFrame(expertise), pd.DataFrame(staff)
