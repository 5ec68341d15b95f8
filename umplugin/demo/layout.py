"""The rows that set a simulated course up: sections, activities, enrolments and teams."""
# ruff: noqa: SIM905

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from umplugin.demo import syllabus
from umplugin.demo.campus import MODULES, ROLES, TAGS
from umplugin.demo.cohort import TEAMS_A_TUTOR, Cohort
from umplugin.demo.rows import Rows
from umplugin.demo.syllabus import ACTIVITIES, START, WEEK_TITLES, Activity

_TREES = "Alder Birch Cedar Elm Fir Hazel Juniper Larch Maple Oak Pine Rowan Willow Yew".split()
_SEPARATE_GROUPS = 1


@dataclass(frozen=True)
class Layout:
    """The ids that one course was given. Arrays follow ACTIVITIES unless they say otherwise."""

    course: int
    context: int
    modules: np.ndarray
    contexts: np.ndarray
    instances: np.ndarray
    chapters: np.ndarray  # by week
    groups: np.ndarray  # by team


def add_course(rows: Rows, cohort: Cohort, category: int, category_path: str) -> Layout:
    course = rows.next_id("course")
    edition = f", class {course - 1}" if course > 2 else ""
    rows.add(
        "course",
        category=category,
        fullname=f"Making Sense of Data{edition} (invented)",
        shortname=f"DATA{course - 1}",
        format="weeks",
        startdate=START,
        enddate=syllabus.END,
    )
    context, path = rows.add_context(50, course, category_path)
    rows.add(
        "block_instances", blockname="umplugin", parentcontextid=context, pagetypepattern="course-view-*"
    )
    _enrol(rows, cohort, course, context)
    grouping = rows.add("groupings", courseid=course, name="Project teams")
    groups = _add_teams(rows, cohort, course, grouping)

    added = [_add_activity(rows, each, course, path, grouping) for each in ACTIVITIES]
    modules, contexts, instances = np.array(added).T
    sections = np.array([_section(activity) for activity in ACTIVITIES])
    titles = [f"Week {week + 1}: {title}" for week, title in enumerate(WEEK_TITLES)]
    for number, name in enumerate([None, *titles]):
        sequence = ",".join(map(str, modules[sections == number]))
        rows.add("course_sections", course=course, section=number, name=name, sequence=sequence)

    book = instances[syllabus.TIMETABLE[0, syllabus.SLOTS.index("book")]]
    chapters = np.zeros(syllabus.WEEKS, int)
    for page, week in enumerate(syllabus.TEACHING_WEEKS, 1):
        title = f"Chapter {page}: {WEEK_TITLES[week]}"
        chapters[week] = rows.add("book_chapters", bookid=book, pagenum=page, title=title)
    return Layout(course, context, modules, contexts, instances, chapters, groups)


def _section(activity: Activity) -> int:
    return 0 if activity.week is None else activity.week + 1


def _enrol(rows: Rows, cohort: Cohort, course: int, context: int) -> None:
    size = len(cohort.user)
    method = rows.add("enrol", enrol="manual", courseid=course, roleid=ROLES["student"])
    joined = {"userid": cohort.user, "timemodified": START}
    rows.add_many("user_enrolments", size, enrolid=method, timestart=START, timecreated=START, **joined)
    role = np.where(np.arange(size) < cohort.students, ROLES["student"], ROLES["teacher"])
    role[cohort.teacher] = ROLES["editingteacher"]
    rows.add_many("role_assignments", size, roleid=role, contextid=context, **joined)


def _add_teams(rows: Rows, cohort: Cohort, course: int, grouping: int) -> np.ndarray:
    laps, trees = np.divmod(np.arange(cohort.teams), len(_TREES))
    names = [
        f"Team {_TREES[tree]} {lap + 1 if lap else ''}".strip() for lap, tree in zip(laps, trees, strict=True)
    ]
    groups = rows.add_many("groups", cohort.teams, courseid=course, name=np.array(names))
    rows.add_many("groupings_groups", cohort.teams, groupingid=grouping, groupid=groups)
    students = np.arange(cohort.students)
    tutors = cohort.students + np.arange(cohort.teams) // TEAMS_A_TUTOR
    rows.add_many(
        "groups_members",
        cohort.students + cohort.teams,
        groupid=np.append(groups[cohort.team[students]], groups),
        userid=cohort.user[np.append(students, tutors)],
        timeadded=START,
    )
    return groups


def _own_columns(activity: Activity) -> dict[str, Any]:
    week = activity.week or 0
    opens, due, points = syllabus.week_start(week), syllabus.deadline(week), activity.points
    by_module: dict[str, dict[str, Any]] = {
        "forum": {"type": "news" if activity.slot == "news" else "general"},
        "quiz": {"timeopen": opens, "timeclose": due, "grade": points, "sumgrades": points},
        "assign": {"allowsubmissionsfromdate": opens, "duedate": due, "grade": points},
    }
    return by_module.get(activity.module, {})


def _availability(activity: Activity) -> str | None:
    if activity.opens_in_week is None:
        return None
    condition = {"type": "date", "d": ">=", "t": syllabus.week_start(activity.opens_in_week)}
    return json.dumps({"op": "&", "c": [condition], "showc": [True]})


def _add_activity(
    rows: Rows, activity: Activity, course: int, course_path: str, grouping: int
) -> tuple[int, int, int]:
    instance = rows.add(activity.module, course=course, name=activity.name, **_own_columns(activity))
    for_teams = activity.slot == "team"
    module = rows.add(
        "course_modules",
        course=course,
        module=MODULES[activity.module],
        instance=instance,
        section=rows.next_id("course_sections") + _section(activity),
        added=START,
        visible=int(activity.visible),
        groupmode=_SEPARATE_GROUPS * for_teams,
        groupingid=grouping * for_teams,
        availability=_availability(activity),
    )
    context, _ = rows.add_context(70, module, course_path)
    for order, tag in enumerate(activity.tags):
        rows.add(
            "tag_instance",
            tagid=TAGS[tag],
            component="core",
            itemtype="course_modules",
            itemid=module,
            contextid=context,
            ordering=order,
        )
    return module, context, instance
