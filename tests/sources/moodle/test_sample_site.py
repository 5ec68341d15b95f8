"""A real Moodle's tables, against Moodle's own answers in truth.json."""

import json
from collections import Counter

import pandas as pd
import pytest

from tests.databases import SAMPLE_AS_OF
from tests.sources.moodle.helpers import assert_same_course, course_at, execute, site_at, who_can_open


@pytest.fixture(scope="module")
def truth(shared):
    return json.loads((shared / "moodle-site" / "truth.json").read_text())


@pytest.fixture(scope="module")
def course(sample_sqlite, tmp_path_factory):
    return course_at(sample_sqlite, tmp_path_factory.mktemp("store"))


def test_students_and_their_events(course, shared):
    expected = pd.read_csv(shared / "moodle-site" / "expected-course-2.csv", dtype={"user": str})
    assert list(course.students) == list(expected["user"])
    assert list(course.events["user"].value_counts()[expected["user"]]) == list(expected["events"])
    assert course.timezone == "Europe/Madrid"


def test_every_log_row_is_kept_or_accounted_for(course, truth):
    totals = truth["courses"]["2"]["totals"]
    assert len(course.events) + sum(course.dropped.values()) == totals["log_rows"]
    assert course.dropped["anonymous"] == totals["log_anonymous"]
    assert course.dropped["logged in as someone else"] == totals["log_realuserid"]


def test_roles(course, truth):
    people, traps = course.people.set_index("user"), truth["traps"]
    assert {people["role"][str(user)] for user in truth["staff"].values()} == {"staff"}
    for former in ("enrolment_expired", "suspended_enrolment", "unenrolled"):
        assert people["role"][str(traps[former]["userid"])] == "other"
    assert list(people.index[people["suspended"]]) == [str(traps["suspended_account"])]
    assert str(traps["deleted_user"]["userid"]) not in people.index


def test_a_student_can_be_staff_elsewhere(sample_sqlite, truth, tmp_path):
    other = site_at(sample_sqlite, tmp_path).load("3", SAMPLE_AS_OF)
    assert other.people.set_index("user")["role"][str(truth["traps"]["student_in_A_tutor_in_B"])] == "staff"
    assert list(other.sections["name"][:2]) == ["General", "15 September - 21 September"]
    assert other.sections["start"][2] == other.start + 7 * 86400


def test_replies(course, truth):
    posts = course.posts.replace({"user": {"deleted-1": str(truth["traps"]["deleted_user"]["userid"])}})
    erased = dict.fromkeys(map(str, truth["traps"]["soft_deleted"]["posts"]), "31")
    author = dict(zip(posts["post"], posts["user"], strict=True)) | erased
    found = Counter((row.user, author[row.parent]) for row in posts.itertuples() if row.parent in author)
    assert found == {(str(a), str(b)): count for a, b, count in truth["courses"]["2"]["public_reply_edges"]}


def test_who_can_open_each_activity(course, truth):
    activities = course.items["item"][course.items["item"].str.isdecimal()]
    admitted = {item: who_can_open(course, item) for item in activities}
    for user, visible in truth["courses"]["2"]["moodle_api"]["uservisible_cmids"].items():
        assert {int(item) for item, users in admitted.items() if user in users} == set(visible)


def test_groups_and_grades(course, truth):
    answers = truth["courses"]["2"]["moodle_api"]
    members = course.members.groupby("group")["user"].agg(lambda users: sorted(map(int, users)))
    assert dict(members) == {
        id: group["members"] for id, group in answers["groups"].items() if group["members"]
    }
    assert course.team_grouping == str(truth["traps"]["team_grouping"])
    totals = course.grades[course.grades["name"] == ""].set_index("user")["grade"]
    expected = {user: total for user, total in answers["course_total"].items() if total is not None}
    assert {user: totals[user] for user in expected} == expected


def test_outline(course):
    items = course.items.set_index("item")
    assert items["name"]["51"] == "Glossary"
    assert not items["listed"]["48"]
    assert items["url"]["34:2"] == "/mod/book/view.php?id=34&chapterid=2"
    assert course.sections.set_index("section")["parent"][items["section"]["54"]] == items["section"]["53"]
    assert course.events["item"].str.contains(":").sum() > 2900
    assert "3" not in set(course.submissions["user"]), "the teacher's quiz preview"


def test_an_earlier_as_of_time(sample_sqlite, truth, tmp_path):
    expired = truth["traps"]["enrolment_expired"]
    course = course_at(sample_sqlite, tmp_path, as_of=expired["timeend"] - 1)
    assert str(expired["userid"]) in course.students
    assert who_can_open(course, "50") == set()
    assert "Quiz week 12" not in set(course.grades["name"])


@pytest.mark.parametrize("server", ["sample_mariadb", "sample_postgresql"])
@pytest.mark.parametrize("in_one_pass", [False, True])
def test_every_database_gives_the_same(server, in_one_pass, course, request, tmp_path):
    site = site_at(request.getfixturevalue(server), tmp_path, piece_rows=7000)
    if in_one_pass:
        site.prefetch(site.fingerprints(site.course_ids(), SAMPLE_AS_OF))
        assert site.mirror.courses() == {"2", "3"}
    assert_same_course(site.load("2", SAMPLE_AS_OF), course)


@pytest.mark.parametrize("prefix", ["", "Moodle2_"])
def test_any_prefix(prefix, own_sample, course, tmp_path):
    tables = [name for (name,) in execute(own_sample, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    execute(own_sample, *(f'ALTER TABLE {name} RENAME TO "{prefix}{name[4:]}"' for name in tables))
    assert_same_course(course_at(own_sample, tmp_path, prefix=prefix), course)


def test_a_site_without_module_tables_or_a_log(own_sample, tmp_path):
    gone = ("forum", "forum_posts", "quiz", "assign", "book", "subsection", "logstore_standard_log")
    execute(own_sample, *(f"DROP TABLE mdl_{table}" for table in gone))
    site = site_at(own_sample, tmp_path)
    site.prefetch(site.fingerprints(["2"], SAMPLE_AS_OF))
    course = site.load("2", SAMPLE_AS_OF)
    assert (len(course.students), len(course.posts), len(course.events)) == (57, 0, 0)
    assert not course.has_log
    assert course.items.set_index("item")["name"]["35"] == "Quiz 35"
