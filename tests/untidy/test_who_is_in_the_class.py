"""Roles, resets, wrong dates, reuse and rolling enrolment. Users 3 to 42 are the students."""

import re
from functools import cache

import pytest

from umplugin.core.days import DAY
from umplugin.demo import shapes, simulate
from umplugin.demo.syllabus import START

LOG = "mdl_logstore_standard_log"
SYSTEM, CATEGORY, COURSE = 1, 3, 4
CLASS_REP = "INSERT INTO mdl_role (id, shortname) VALUES (20, 'rep')"
RESET = (
    f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, timecreated) "
    r"VALUES ('\core\event\course_reset_ended', 50, 2, 2, 2, {})"
)


@cache
def term():
    return simulate(40, days=60)


def give(role, context, users):
    return (
        f"INSERT INTO mdl_role_assignments (roleid, contextid, userid) "
        f"SELECT {role}, {context}, id FROM mdl_user WHERE {users}"
    )


def allow(role, capability, context=SYSTEM, permission=1):
    return (
        "INSERT INTO mdl_role_capabilities (contextid, roleid, capability, permission) "
        f"VALUES ({context}, {role}, '{capability}', {permission})"
    )


@pytest.mark.parametrize(
    ("changes", "students"),
    [
        ([give(20, COURSE, "id = 3")], 40),
        ([give(20, CATEGORY, "id > 2"), give(2, CATEGORY, "id = 4")], 40),
        ([give(20, COURSE, "id = 3"), allow(20, "mod/assign:grade")], 39),
        (
            [
                give(20, COURSE, "id = 3"),
                allow(20, "report/log:view"),
                allow(20, "report/log:view", COURSE, -1),
            ],
            40,
        ),
        ([allow(5, "report/outline:view")], 40),
    ],
    ids=["class rep", "on the category", "who grades", "prevented here", "given to all students"],
)
def test_a_further_role_counts_only_for_what_it_allows(analysed, changes, students):
    course = analysed(term(), CLASS_REP, *changes)
    assert len(course.table("students")) == students
    assert [row["role"] for row in course.table("people")].count("staff") == 43 - students


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("UPDATE mdl_user_enrolments SET status = 1", "enrolment is suspended"),
        ("UPDATE mdl_config SET value = '99' WHERE name = 'gradebookroles'", "that the gradebook counts"),
        (give(4, CATEGORY, "id > 2"), "counts as staff"),
    ],
)
def test_a_course_without_students_says_why(analysed, change, why):
    course = analysed(term(), change)
    assert (
        why in course.page("overview") and why in course.page("portlet") and why in course.command("status")
    )


@pytest.mark.parametrize(
    ("change", "begins_anew"),
    [
        ("SELECT 1", False),
        (f"UPDATE mdl_user_enrolments SET timecreated = {START + 41 * DAY} WHERE userid > 12", True),
        (f"UPDATE mdl_course SET startdate = {START + 42 * DAY}", True),
    ],
    ids=["the calendar alone", "enrolled after it", "start date moved"],
)
def test_a_reset_begins_a_new_run_only_where_that_shows(analysed, change, begins_anew):
    reset, log = START + 40 * DAY, term().tables["logstore_standard_log"]
    course = analysed(term(), RESET.format(reset), change)
    own = log[
        log["userid"].between(3, 42)
        & (log["courseid"] == 2)
        & (log["anonymous"] == 0)
        & log["realuserid"].isna()
    ]
    counted = own[own["timecreated"] >= reset] if begins_anew else own
    assert sum(int(row["events"]) for row in course.table("students")) == len(counted)


@pytest.mark.parametrize("years", [-1, 1])
def test_wrong_dates_change_nothing(analysed, years):
    right, wrong = (analysed(site) for site in (term(), shapes.misdated(term(), years)))
    assert wrong.flagged() == right.flagged() != {}


def test_a_class_that_has_ended_keeps_its_students(analysed):
    site = simulate(12)
    ended = f"UPDATE mdl_user_enrolments SET timeend = {site.as_of + DAY}"
    assert len(analysed(site, ended, options=["--as-of", "2026-09-01"]).table("students")) == 12


@pytest.mark.parametrize("day", [3, 60])
@pytest.mark.parametrize("years_out", [0, -1])
def test_only_this_years_class_of_a_reused_course_counts(analysed, day, years_out):
    site = shapes.misdated(shapes.reused(class_size=30, day=day), years_out)
    course, students = analysed(site), site.students
    this_year = students[students["began"] == START]
    assert {row["user"] for row in course.table("students")} == set(this_year["user"])
    assert "120 former students" in course.page("overview")
    gone, flagged = set(this_year["user"][this_year["left"] < site.as_of - 21 * DAY]), course.flagged()
    others = flagged.keys() - set(this_year["user"][this_year["kind"] == "drifter"])
    assert gone <= flagged.keys()
    assert len(others & for_their_visits(flagged)) <= 2


def for_their_visits(flagged):
    """The simulator also has anybody miss a deadline or get a low mark now and then."""
    return {user for user, reasons in flagged.items() if re.search("visit|opened", reasons)}


def test_a_repeater_stays_and_a_former_student_who_looks_in_does_not(analysed):
    site = shapes.reused(class_size=30)
    keen = site.students.query("kind == 'collaborator' and began == @START")["user"].iloc[0]
    copy = (
        f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, timecreated) "
        f"SELECT eventname, contextlevel, contextinstanceid, {{}}, 2, timecreated + {{}} FROM {LOG} "
        "WHERE userid = "
        f"{keen} "
        "AND courseid = 2 ORDER BY timecreated LIMIT {}"
    )
    students = {
        row["user"]
        for row in analysed(site, copy.format(4, 60, 999), copy.format(5, 99, 3)).table("students")
    }
    assert len(students) == 31 and "4" in students


def test_a_second_intake_joins_a_class_that_goes_on(analysed):
    late = f"DELETE FROM {LOG} WHERE userid > 30 AND timecreated < {START + 35 * DAY}"
    assert len(analysed(term(), late).table("students")) == 40


@pytest.mark.parametrize("seed", [3, 4])
def test_with_rolling_enrolment_the_drifters_are_flagged_and_nearly_nobody_else(analysed, seed):
    site = shapes.rolling(seed=seed)
    students, flagged = site.students, analysed(site).flagged()
    gone = set(students["user"][students["left"] < site.as_of - 21 * DAY])
    assert len(gone - flagged.keys()) <= 1 < len(gone)
    assert len(for_their_visits(flagged) - set(students["user"][students["kind"] == "drifter"])) <= 5


def test_whoever_has_completed_the_course_needs_nobody(analysed):
    course = analysed(term())
    first, *others = course.flagged()
    course.run(
        "CREATE TABLE mdl_course_completions (id, course, userid, timecompleted)",
        f"INSERT INTO mdl_course_completions VALUES (1, 2, {first}, {START + DAY})",
    )
    assert list(course.flagged()) == others


@pytest.mark.parametrize("change", ["participation = 0", "visibility = 3, participation = 0"])
def test_a_tutors_group_need_not_be_for_activities(analysed, change):
    team = term().students.query("group == '1'")["user"].tolist()
    others = term().students.query("group == '2'")["user"].tolist()[:2]
    course = analysed(
        term(),
        "INSERT INTO mdl_groups (id, courseid, name) VALUES (90, 2, 'Extra time')",
        f"UPDATE mdl_groups SET {change} WHERE id = 90",
        *(f"INSERT INTO mdl_groups_members (groupid, userid) VALUES (90, {user})" for user in team + others),
        only="collaboration",
    )
    assert {row["user"] for row in course.request("export/students?format=json", groups=[90]).json} == {
        *team,
        *others,
    }
    assert [row["team"] for row in course.request("export/teams?format=json", groups=[90]).json] == ["1"]
    page = course.page("collaboration", groups=[90])
    assert "Team Alder" in page and "Team Birch" not in page
    assert ("Extra time" in page) == ("visibility" not in change)


@pytest.mark.parametrize("lost", ["pruned", "reset"])
def test_former_students_are_known_without_their_log(analysed, lost):
    site = shapes.reused(years=3, class_size=20)
    whole = analysed(site)
    rest = (
        analysed(shapes.pruned(site, 180))
        if lost == "pruned"
        else analysed(site, RESET.format(START - 10 * DAY))
    )
    assert len(rest.table("students")) == 20
    assert rest.flagged().keys() == whole.flagged().keys()


@pytest.mark.parametrize("seed", range(4))
def test_a_small_self_paced_course_is_not_taken_for_a_reused_one(analysed, seed):
    assert len(analysed(shapes.rolling(30, seed=seed)).table("students")) == 30


def test_early_visitors_do_not_make_a_term_self_paced(analysed):
    early = START - 30 * DAY
    enrol = f"UPDATE mdl_user_enrolments SET timestart = {early - DAY}, timecreated = {early - DAY}"
    look = (
        f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, timecreated) "
        rf"SELECT '\core\event\course_viewed', 50, 2, id, 2, {early} + id * 5000 FROM mdl_user "
        "WHERE id BETWEEN 3 AND 42 AND id % 3 = 0"
    )
    assert analysed(term(), enrol, look).flagged().keys() == analysed(term(), enrol).flagged().keys()


@pytest.mark.parametrize(("hours", "seconds_each"), [(1, 0), (24, 6)])
def test_a_frequent_or_slow_job_hides_no_absence(analysed, hours, seconds_each):
    job = [
        f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, timecreated) "
        rf"SELECT '\local_x\event\synced', 50, 2, id, 2, {time} + id * {seconds_each} FROM mdl_user "
        "WHERE id BETWEEN 3 AND 42"
        for time in range(START + 3 * 3600, term().as_of, hours * 3600)
    ]
    assert analysed(term(), *job).flagged() == analysed(term()).flagged()


def test_students_whom_a_restore_enrols_anew_owe_and_are_flagged_as_before(analysed):
    never = [
        f"DELETE FROM {table} WHERE userid = 3"
        for table in (LOG, "mdl_quiz_attempts", "mdl_assign_submission", "mdl_grade_grades")
    ]
    anew = f"UPDATE mdl_user_enrolments SET timecreated = {term().as_of - 60}"
    original, restored = analysed(term(), *never), analysed(term(), *never, anew)
    assert "never opened" in original.flagged()["3"]
    assert (restored.table("work"), restored.flagged()) == (original.table("work"), original.flagged())


def test_one_who_left_and_is_enrolled_again_begins_again(analysed):
    left = f"DELETE FROM {LOG} WHERE userid = 3 AND timecreated > {START + 21 * DAY}"
    again = f"UPDATE mdl_user_enrolments SET timecreated = {term().as_of - DAY} WHERE userid = 3"
    assert "3" in analysed(term(), left).flagged()
    assert "no visit" not in analysed(term(), left, again).flagged().get("3", "")
