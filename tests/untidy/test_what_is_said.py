"""Figures and sentences in pruned, restricted and multilingual courses. Users 3 to 42 are the students."""

import json
import re
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from tests.untidy.test_who_is_in_the_class import COURSE, LOG, allow, term
from umplugin.core.days import DAY, WEEK
from umplugin.demo import shapes, simulate
from umplugin.demo.syllabus import START


def absentee():
    """Somebody who last came over 30 days ago, and when."""
    last = (
        term()
        .tables["logstore_standard_log"]
        .query("courseid == 2 and 3 <= userid <= 42")
        .groupby("userid")["timecreated"]
        .max()
    )
    return str(last.idxmin()), int(last.min())


def module(name):
    tables = term().tables
    kind = next(kind for kind in ("assign", "quiz", "forum", "page") if name in set(tables[kind]["name"]))
    instance = tables[kind].set_index("name")["id"][name]
    modules = tables["course_modules"].merge(tables["modules"], left_on="module", right_on="id")
    return int(
        modules.query(
            "name == @kind and instance == @instance", local_dict={"kind": kind, "instance": instance}
        )["id_x"].iloc[0]
    )


def test_before_the_oldest_kept_row_nobody_never_came(analysed):
    user, last = absentee()
    before = re.search(r"no visit for \d+ days", analysed(term()).flagged()[user])[0]
    course = analysed(
        shapes.pruned(term(), 20),
        "DELETE FROM mdl_quiz_attempts",
        "DELETE FROM mdl_forum_posts",
        "DELETE FROM mdl_assign_submission",
        "DELETE FROM mdl_grade_grades",
    )
    assert course.flagged()[user].startswith("no visit since at least 2025-10-25")
    assert "never opened" not in str(course.flagged()) and "The log that is kept begins" in course.page(
        "overview"
    )
    course.run(
        "CREATE TABLE mdl_user_lastaccess (id, courseid, userid, timeaccess)",
        f"INSERT INTO mdl_user_lastaccess VALUES (1, 2, {user}, {last})",
    )
    assert course.flagged()[user].startswith(before)


def test_the_external_log_store_is_read_through_its_own_url(analysed, tmp_path):
    course = analysed(term())
    expected = course.table("students")
    with closing(sqlite3.connect(course.url.removeprefix("sqlite:///"))) as moodle:
        moodle.executescript(
            f"ATTACH '{tmp_path}/log.sqlite' AS other; CREATE TABLE other.kept AS SELECT * "
            f"FROM {LOG}; DELETE FROM {LOG};"
            "UPDATE mdl_config_plugins SET value = 'logstore_database' WHERE name = 'enabled_stores';"
            "INSERT INTO mdl_config_plugins (plugin, name, value) VALUES "
            "('logstore_database', 'dbtable', 'kept')"
        )
    assert "moodle.log_url" in course.run()
    assert "log_url" not in course.run(options=["--set", f"moodle.log_url=sqlite:///{tmp_path}/log.sqlite"])
    assert course.table("students") == expected


@pytest.mark.parametrize(
    ("event", "users"),
    [
        (r"\local_points\event\points_synced", "id BETWEEN 3 AND 42"),
        (r"\local_nudge\event\reminder_sent", "id IN (3, 4, 5, {absentee})"),
        (r"\core\event\user_graded", "id BETWEEN 3 AND 42"),
        (r"\core\event\course_viewed", "id BETWEEN 3 AND 42"),
    ],
)
def test_rows_written_in_bulk_are_no_visits(analysed, event, users):
    course = analysed(term())
    before = course.table("students"), course.flagged()
    summary = course.run(
        f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, "
        "timecreated, origin) "
        f"SELECT '{event}', 50, 2, id, 2, {term().as_of - 21 * 3600} + id / 30, 'web' FROM mdl_user "
        f"WHERE {users.format(absentee=absentee()[0])}"
    )
    assert (course.table("students"), course.flagged()) == before
    assert "written in bulk" in summary


def test_the_outcome_is_the_percentage_that_moodle_shows(analysed):
    site = simulate(40)
    total = "itemid = (SELECT id FROM mdl_grade_items WHERE itemtype = 'course')"
    course = analysed(
        site,
        f"UPDATE mdl_grade_grades SET finalgrade = 190, rawgrademax = 250 WHERE {total} AND userid % 2 = 0",
        f"UPDATE mdl_grade_grades SET finalgrade = 402, rawgrademax = 600 WHERE {total} AND userid % 2 = 1",
        only="behaviours,profiles",
    )
    outcomes = {
        (int(row["user"]) % 2, row["outcome"]) for row in course.table("behaviours") if row["outcome"]
    }
    assert outcomes == {(0, "76.0"), (1, "67.0")}
    assert pd.Series(course.page("habits")).str.contains(r"Mean course grade: \d\d%").all()


def missed(course, name):
    return {
        row["user"] for row in course.table("work") if (row["task_name"], row["state"]) == (name, "missing")
    }


def restricted(name, condition):
    tree = json.dumps({"op": "&", "c": [condition]})
    return f"UPDATE mdl_course_modules SET availability = '{tree}' WHERE id = {module(name)}"


QUIZ = "Quiz 2: Describing data"
DUE = START + 6 * WEEK
# Everyone but 3 and 4 has handed in, and only that quiz is due.
ONE_DEADLINE = (
    f"UPDATE mdl_quiz SET timeclose = 0 WHERE name <> '{QUIZ}'",
    "UPDATE mdl_assign SET duedate = 0",
    "DELETE FROM mdl_quiz_attempts",
    "DELETE FROM mdl_grade_grades",
    "INSERT INTO mdl_quiz_attempts (quiz, userid, state, timefinish) SELECT 3, id, "
    f"'finished', {START} FROM mdl_user WHERE id > 4",
)
CUSTOM_FIELD = (
    "CREATE TABLE mdl_user_info_field AS SELECT 1 AS id, 'track' AS shortname, 'day' AS defaultdata",
    "CREATE TABLE mdl_user_info_data AS SELECT 1 AS id, 1 AS fieldid, 4 AS userid, 'evening' AS data",
)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (
            lambda: [
                "UPDATE mdl_user SET city = 'Vigo' WHERE id <> 4",
                restricted(QUIZ, {"type": "profile", "sf": "city", "op": "isequalto", "v": "Vigo"}),
            ],
            {"3"},
        ),
        (
            lambda: [
                *CUSTOM_FIELD,
                restricted(QUIZ, {"type": "profile", "cf": "track", "op": "contains", "v": "da"}),
            ],
            {"3"},
        ),
        (lambda: [restricted(QUIZ, {"type": "date", "d": "<", "t": DUE})], {"3", "4"}),
        (
            lambda: [allow(5, "mod/quiz:view", COURSE, -1), allow(5, "mod/quiz:view", COURSE + module(QUIZ))],
            {"3", "4"},
        ),
        (
            lambda: [
                allow(5, "mod/quiz:view", COURSE, -1000),
                allow(5, "mod/quiz:view", COURSE + module(QUIZ)),
            ],
            set(),
        ),
        (lambda: [allow(5, "mod/quiz:attempt", COURSE, -1)], set()),
    ],
    ids=[
        "profile",
        "custom profile",
        "open until",
        "allowed in the activity",
        "prohibited",
        "may not attempt",
    ],
)
def test_a_deadline_is_owed_by_exactly_those_who_could_meet_it(analysed, changes, expected):
    assert missed(analysed(term(), *ONE_DEADLINE, *changes()), QUIZ) == expected


OTHER_WORK = {
    "workshop": (
        f"50 AS phase, 0 AS latesubmissions, 0 AS submissionstart, {DUE} AS submissionend, 0 "
        "AS assessmentstart, 0 AS assessmentend",
        "workshop_submissions AS SELECT 1 AS workshopid, id AS authorid, 0 AS example, 1 AS timecreated",
    ),
    "lesson": (
        f"0 AS available, {DUE} AS deadline",
        "lesson_timer AS SELECT 1 AS lessonid, id AS userid, 1 AS completed, 1 AS lessontime",
    ),
    "choice": (
        f"0 AS timeopen, {DUE} AS timeclose",
        "choice_answers AS SELECT 1 AS choiceid, id AS userid, 1 AS timemodified",
    ),
    "data": (
        f"0 AS timeavailablefrom, {DUE} AS timeavailableto",
        "data_records AS SELECT 1 AS dataid, id AS userid, 1 AS timecreated",
    ),
}


@pytest.mark.parametrize("kind", OTHER_WORK)
def test_other_modules_have_deadlines_too(analysed, kind):
    dates, work = OTHER_WORK[kind]
    course = analysed(
        term(),
        "UPDATE mdl_quiz SET timeclose = 0",
        f"CREATE TABLE mdl_{kind} AS SELECT 1 AS id, 2 AS course, 'Other work' AS name, {dates}",
        f"CREATE TABLE mdl_{work} FROM mdl_user WHERE id > 3",
        f"INSERT INTO mdl_modules (id, name) VALUES (50, '{kind}')",
        f"UPDATE mdl_course_modules SET module = 50, instance = 1 WHERE id = {module(QUIZ)}",
    )
    assert missed(course, "Other work") == {"3"}


@pytest.mark.parametrize(("anonymous", "expected"), [(2, {"3"}), (1, set())])
def test_only_a_survey_with_names_is_owed(analysed, anonymous, expected):
    course = analysed(
        term(),
        f"UPDATE mdl_feedback SET timeclose = {DUE + DAY}, anonymous = {anonymous}",
        "CREATE TABLE mdl_feedback_completed AS SELECT 1 AS feedback, id AS userid, 1 AS timemodified, "
        f"{anonymous} AS anonymous_response FROM mdl_user WHERE id > 3",
    )
    assert missed(course, "Mid-course survey") == expected


def test_nothing_is_suggested_in_which_there_is_nothing_to_do(analysed):
    def suggested():
        rows = course.table("recommendations")
        return {(row["name"], row["user"]) for row in rows if row["item"] in map(str, wanted)}

    names = (QUIZ, "Final quiz", "Announcements")
    wanted = list(map(module, names))
    course = analysed(
        term(),
        f"DELETE FROM {LOG} WHERE userid IN (3, 4)",
        "DELETE FROM mdl_quiz_attempts WHERE userid IN (3, 4)",
        f"UPDATE mdl_course_modules SET visible = 0 WHERE id NOT IN {tuple(wanted)}",
        f"INSERT INTO mdl_quiz_overrides (quiz, userid, timeclose) VALUES (3, 4, {term().as_of + DAY})",
        f"UPDATE mdl_forum_discussions SET timestart = {term().as_of + DAY} WHERE forum = 1",
        only="recommendations",
    )
    assert suggested() == {(QUIZ, "4")}
    course.run("UPDATE mdl_forum_discussions SET timestart = 0 WHERE forum = 1")
    assert {("Announcements", "3"), ("Announcements", "4")} < suggested()


def test_a_team_is_judged_by_its_own_discussions(analysed):
    tables, course = term().tables, analysed(term(), only="collaboration")
    posts = tables["forum_posts"].merge(
        tables["forum_discussions"][["id", "groupid"]], left_on="discussion", right_on="id"
    )
    posts = posts[posts["userid"].between(3, 42)]
    own = posts[posts["groupid"] > 0].groupby("groupid")
    silent = own["created"].max() < posts["created"].max() - 14 * DAY
    expected = {str(team): (str(count), str(silent[team])) for team, count in own.size().items()}
    assert {row["team"]: (row["n_msg"], row["silent"]) for row in course.table("teams")} == expected
    assert silent.any() and f"Team Alder {expected['1'][0]} posts" in course.page("collaboration")


@pytest.mark.parametrize("seed", range(4))
def test_level_and_grade_never_contradict_each_other(analysed, seed):
    rows = analysed(simulate(60, days=40, seed=seed), only="collaboration").table("collaboration")
    grades = [
        [round(float(row["grade"]), 2) for row in rows if row["level"] == level]
        for level in ("low", "medium", "high")
    ]
    assert max(grades[0]) < min(grades[1]) and max(grades[1]) < min(grades[2])


def test_the_last_seven_days_are_seven_times_24_hours(analysed):
    now = START + 49 * DAY + 9 * 3600
    log = (
        term().tables["logstore_standard_log"].query("courseid == 2 and anonymous == 0 and 3 <= userid <= 42")
    )
    log = log[log["realuserid"].isna()]
    this, last = (
        log["userid"][log["timecreated"].between(end - WEEK + 1, end)].nunique() for end in (now, now - WEEK)
    )
    course = analysed(term(), options=["--as-of", pd.Timestamp(now, unit="s", tz="UTC").isoformat()])
    every_group = term().tables["groups"]["id"].tolist()
    for groups in (None, every_group):
        assert f"{this} of 40 students came, {last - this} fewer" in course.page("portlet", groups=groups)


def test_posts_in_a_forum_that_is_left_out_are_not_denied(analysed):
    course = analysed(term(), only="collaboration")
    poster = next(row["user"] for row in course.table("collaboration") if int(row["n_msg"]))
    course.request("options", {f"ignore.{module('Team room')}": "1"})
    course.run(
        f"UPDATE mdl_forum_posts SET userid = 2 WHERE userid = {poster} AND discussion IN "
        "(SELECT id FROM mdl_forum_discussions WHERE groupid < 0)"
    )
    page = course.page("portlet", role="student", sub=poster)
    assert "have not posted in the forums yet" not in page and "Only some of the forums count" in page


def test_results_of_an_earlier_time_are_not_fresh(analysed):
    [state] = json.loads(analysed(term()).command("status", "--json"))
    assert (state["state"], state["checked"][:7]) == ("stale", "2025-11")


def test_names_follow_the_viewers_language(analysed):
    both = '<span lang="en" class="multilang">{}</span><span lang="fr" class="multilang">{}</span>'
    course = analysed(
        term(),
        f"UPDATE mdl_page SET name = '{both.format('Course guide', 'Guide du cours')}' WHERE "
        "name = 'Course guide'",
        "UPDATE mdl_page SET name = 'Course guide, part 2' WHERE name = 'Notes: Maps'",
        "UPDATE mdl_groups SET name = '{mlang en}Alders{mlang}{mlang fr}Aulnes{mlang}' WHERE id = 1",
        "UPDATE mdl_course_sections SET name = NULL WHERE section = 7",
        only="preferences,paths,collaboration",
    )
    pages = {
        lang: " ".join(
            course.page(path, lang=lang) for path in ("export/items", "collaboration", "export/preferences")
        )
        for lang in ("fr_ca", "en", "es")
    }
    assert all(name in pages["fr_ca"] for name in ("Guide du cours", "Aulnes", "Course guide, part 2"))
    assert "Alders" not in pages["fr_ca"] and "Aulnes" not in pages["en"] + pages["es"]
    assert 'lang="en" dir="ltr"' in course.request("portlet", lang="ar").text


def test_a_weekly_section_without_a_name_has_its_dates(analysed):
    course = analysed(term(), "UPDATE mdl_course_sections SET name = NULL")
    assert "3 November - 9 November" in course.page("export/items")
    assert "15 de septiembre - 21 de septiembre" in course.page("export/items", lang="es")


@pytest.mark.parametrize(("days_ago", "skipped"), [(1, False), (10, True)])
def test_material_that_a_date_has_just_released_is_not_skipped(analysed, days_ago, skipped):
    name = term().tables["page"]["name"].iloc[0]
    course = analysed(
        term(),
        f"DELETE FROM {LOG} WHERE contextlevel = 70 AND contextinstanceid = {module(name)}",
        restricted(name, {"type": "date", "d": ">=", "t": term().as_of - days_ago * DAY}),
        only="patterns",
    )
    assert (f"“{name}”" in course.page("routes")) == skipped
