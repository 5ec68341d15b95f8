"""Cases that the sample site lacks, added to a copy of it. Teams 1 and 2 are 7, 8, 9 and 10, 11, 12."""

import json

import pytest

from tests.databases import SAMPLE_AS_OF
from tests.sources.moodle.helpers import LOG, course_at, execute, site_at, who_can_open
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.moodle.names import plain_name

TEAM_1, TEAM_2 = {"7", "8", "9"}, {"10", "11", "12"}
IN_1, IN_2 = {"type": "group", "id": 1}, {"type": "group", "id": 2}
UNKNOWN = {"type": "language", "id": "es"}


@pytest.fixture
def changed(own_sample, tmp_path):
    def load(*statements):
        execute(own_sample, *statements)
        return course_at(own_sample, tmp_path)

    return load


def tree(op, *conditions):
    return {"op": op, "c": conditions}


def restrict(table, id, restriction):
    text = restriction if isinstance(restriction, str) else json.dumps(restriction)
    return f"UPDATE mdl_course_{table} SET availability = '{text}' WHERE id = {id}"


def test_restrictions(changed):
    until_now = {"type": "date", "d": "<", "t": SAMPLE_AS_OF}
    # Each with the students admitted, or as a list those kept out.
    cases = [
        (tree("|", IN_1, IN_2), TEAM_1 | TEAM_2),
        (tree("&", IN_1, IN_2), set()),
        (tree("!|", IN_1, IN_2), [*TEAM_1, *TEAM_2]),
        (tree("!&", IN_1, IN_2), []),
        (tree("!&", tree("!|", IN_1)), TEAM_1),
        (tree("|", IN_1, UNKNOWN), TEAM_1),
        (tree("&", UNKNOWN), set()),
        (tree("!&", UNKNOWN), set()),
        (tree("|"), []),
        (tree("&", until_now), set()),
        (tree("&", until_now | {"d": ">="}), []),
        (tree("&", {"type": "grouping", "id": 1}), ["67"]),
        (tree("&", {"type": "grouping", "id": 99}), set()),
        (tree("&", {"type": "grade", "id": 6, "min": 62, "max": 62.5}), {"16"}),
        (tree("&", {"type": "completion", "cm": 4, "e": 1}), TEAM_1),
        (tree("&", {"type": "completion", "cm": 4, "e": 0}), [*TEAM_1]),
        (tree("!&", {"type": "completion", "cm": 47, "e": 1}), set()),
        ('{"op": "&"', set()),
        ("[" * 5000, set()),
    ]
    course = changed(
        "DELETE FROM mdl_course_modules_completion",
        "INSERT INTO mdl_course_modules_completion (coursemoduleid, userid, completionstate, timemodified)"
        " VALUES (4, 7, 1, 1), (4, 8, 2, 1), (4, 9, 1, 1), (4, 10, 3, 1)",
        "UPDATE mdl_grade_grades SET finalgrade = 62.5 WHERE itemid = 6 AND userid <> 16",
        *(restrict("modules", id, case[0]) for id, case in enumerate(cases, 10)),
        restrict("modules", 5, tree("&", {"type": "completion", "cm": -1, "e": 1})),
    )
    for id, (restriction, users) in enumerate(cases, 10):
        expected = users if isinstance(users, set) else set(course.students) - set(users)
        assert who_can_open(course, str(id)) == expected, str(restriction)[:100]
    assert who_can_open(course, "5") == TEAM_1


def test_restrictions_reach_down_to_subsections_and_chapters(changed):
    course = changed(
        restrict("sections", 5, tree("|", IN_1, IN_2)),
        restrict("modules", 53, tree("&", IN_2)),
        restrict("modules", 34, tree("&", IN_1)),
        "UPDATE mdl_book_chapters SET hidden = 1 WHERE id = 2",
    )
    expected = {"12": TEAM_1 | TEAM_2, "54": TEAM_2, "34:1": TEAM_1, "34:2": set()}
    assert {item: who_can_open(course, item) for item in expected} == expected


def test_a_role_override_closes_an_activity(changed):
    course = changed(
        "INSERT INTO mdl_role_capabilities (contextid, roleid, capability, permission)"
        " VALUES (89, 5, 'mod/page:view', -1000), (85, 7, 'mod/url:view', -1)"
    )
    assert [len(who_can_open(course, item)) for item in ("4", "6", "7")] == [0, 0, 57]


def test_deadlines_follow_overrides_and_extensions(changed):
    course = changed(
        "CREATE TABLE mdl_assign_overrides (assignid, groupid, userid, sortorder, duedate, "
        "allowsubmissionsfromdate, cutoffdate)",
        "INSERT INTO mdl_assign_overrides (assignid, groupid, userid, sortorder, duedate) "
        "VALUES (1, 1, NULL, 1, 100), (1, NULL, 8, NULL, 200),"
        " (1, 5, NULL, 3, 400), (1, 6, NULL, 2, 300)",
        "CREATE TABLE mdl_assign_user_flags (assignment, userid, extensionduedate)",
        "INSERT INTO mdl_assign_user_flags VALUES (1, 9, 500), (1, 7, 0)",
        "CREATE TABLE mdl_quiz_overrides (quiz, groupid, userid, timeclose, timeopen)",
        "INSERT INTO mdl_quiz_overrides (quiz, groupid, userid, timeclose) VALUES (1, 5, "
        "NULL, 600), (1, 6, NULL, 700), (1, 1, NULL, 0),"
        " (1, NULL, 8, 50), (2, 5, NULL, 0), (2, 6, NULL, 800)",
        restrict("modules", 37, tree("&", IN_1)),
        "UPDATE mdl_course_modules SET visible = 0 WHERE id = 78",
    )
    due = course.deadlines.set_index(["item", "user"])["time"]
    assert [due["38", user] for user in ("", "7", "8", "9", "19")] == [1761519540, 100, 200, 500, 300]
    assert [due["35", "7"], due["35", "8"], due["35", "19"], due["36", "19"]] == [0, 50, 700, 0]
    exempt = set(zip(course.exempt["item"], course.exempt["user"], strict=True))
    assert {("37", "10"), ("78", "")} <= exempt and ("37", "7") not in exempt


def test_a_team_submission_counts_once_for_each_member(changed):
    course = changed(
        "DELETE FROM mdl_assign_submission",
        "INSERT INTO mdl_assign_submission (assignment, userid, groupid, status, timemodified)"
        " VALUES (1, 0, 1, 'submitted', 99), (1, 7, 0, 'submitted', 98), (1, 0, 2, 'draft', 97)",
    )
    handed_in = course.submissions[course.submissions["item"] == "38"]
    assert sorted(set(handed_in["user"]) & set(course.students)) == ["7", "8", "9"]
    assert set(handed_in["time"]) == {99}


def test_blind_marking_hides_who_handed_in_what(changed):
    course = changed("UPDATE mdl_assign SET revealidentities = 0")
    assert {"38", "39"} & {*course.submissions["item"], *course.deadlines["item"]} == {"38"}
    assert "Essay (blind marking)" not in set(course.grades["name"])


def test_a_reset_course_begins_again(changed):
    reset = 1762000000
    course = changed(
        f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, anonymous,"
        rf" timecreated, origin) VALUES ('\core\event\course_reset_ended', 50, 2, 2, 2, 0, {reset}, 'cli')",
        f"UPDATE mdl_course SET startdate = {reset}",
    )
    for frame in (course.events, course.posts, course.submissions):
        assert reset <= frame["time"].min() < reset + 4 * 86400
    assert course.dropped["from before the course was reset"] > 10000


def test_an_ended_course_keeps_its_last_students(own_sample, tmp_path):
    execute(own_sample, "UPDATE mdl_user_enrolments SET timeend = 1765148400 WHERE timeend = 0")
    assert len(course_at(own_sample, tmp_path, as_of=1900000000).students) == 57


def test_a_role_on_a_category_makes_staff(changed):
    course = changed("INSERT INTO mdl_role_assignments (roleid, contextid, userid) VALUES (4, 82, 7)")
    assert "7" not in course.students and len(course.students) == 56


def test_a_private_group_opens_activities_but_is_no_team(changed):
    course = changed("UPDATE mdl_groups SET visibility = 3, participation = 0 WHERE id = 1")
    assert "1" not in {*course.groups["group"], *course.members["group"], *course.groupings["group"]}
    assert who_can_open(course, "49") == TEAM_1


def test_moodle_4_1_lacks_later_columns(changed):
    course = changed(
        "UPDATE mdl_config SET value = '2022112800.00' WHERE name = 'version'",
        "ALTER TABLE mdl_groups DROP COLUMN visibility",
        "DROP TABLE mdl_subsection",
        "ALTER TABLE mdl_course_sections RENAME COLUMN component TO absent",
    )
    assert len(course.groups) == 21


def test_choosing_courses(own_sample, tmp_path):
    def chosen(**moodle):
        return site_at(own_sample, tmp_path, **moodle).course_ids()

    assert (chosen(), chosen(categories="2"), chosen(categories="3, 4")) == (["2", "3"], ["2"], ["2", "3"])
    with pytest.raises(InputError, match="no category 9"):
        chosen(categories=[9])
    execute(
        own_sample,
        "CREATE TABLE mdl_block_instances (blockname, parentcontextid, showinsubcontexts, pagetypepattern)",
        "INSERT INTO mdl_block_instances VALUES ('umplugin', 141, 0, '*'), ('html', 85, 0, '*')",
        "INSERT INTO mdl_block_instances VALUES ('umplugin', 1, 0, '*'), ('umplugin', 1, 1, 'my-index')",
    )
    assert chosen(only_with_block=True) == ["3"]
    execute(own_sample, "INSERT INTO mdl_block_instances VALUES ('umplugin', 82, 1, '*')")
    assert chosen(only_with_block=True) == ["2", "3"]


@pytest.mark.parametrize(
    ("categories", "expected"),
    [("", ["2", "3"]), ("2", ["2"]), ("0", ["2", "3"]), ("999", []), ("3,4", ["2", "3"])],
)
def test_the_run_follows_the_categories_chosen_in_moodle(own_sample, tmp_path, categories, expected):
    execute(
        own_sample,
        "CREATE TABLE mdl_block_instances (blockname, parentcontextid, showinsubcontexts, pagetypepattern)",
        "INSERT INTO mdl_block_instances VALUES ('umplugin', 1, 1, 'course-view-*')",
        f"INSERT INTO mdl_config_plugins VALUES (99999, 'block_umplugin', 'categories', '{categories}')",
    )
    for only_with_block in (False, True):
        assert site_at(own_sample, tmp_path, only_with_block=only_with_block).course_ids() == expected


def test_the_servers_zone_is_a_stated_guess(changed, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    course = changed("UPDATE mdl_config SET value = '99' WHERE name = 'timezone'")
    assert course.timezone == course.notes[0]["values"]["zone"] == "Asia/Tokyo"


def test_mentions_are_read_only_on_request(own_sample, tmp_path):
    execute(
        own_sample,
        "UPDATE mdl_tag SET rawname = 'zebra' WHERE id = 2",
        "UPDATE mdl_forum_posts SET message = '<p>A zebra</p>' WHERE userid = 8",
    )
    assert course_at(own_sample, tmp_path).mentions.empty
    site = MoodleSite(own_sample, Settings(store=tmp_path, preferences={"relational_index": True}))
    assert site.load("2", SAMPLE_AS_OF).mentions.set_index(["user", "item"])["count"]["8", "4"] == 4


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (
            '1. <span lang="en" class="multilang">Map</span> <span class="multilang" lang="es">Mapa</span>',
            "1. Mapa",
        ),
        (
            '<span lang="fr" class="multilang">Carte</span><span lang="de" class="multilang">Karte</span>',
            "Carte",
        ),
        ("{mlang en}Map{mlang}{mlang es,gl}Mapa{mlang} 2", "Mapa 2"),
        ("<b>Q&amp;A</b>: 1 < 2 & x", "Q&A: 1 < 2 & x"),
    ],
)
def test_names_lose_their_markup(name, shown):
    assert plain_name(name, "es_mx") == shown
