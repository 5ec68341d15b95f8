"""Other LMSs, through a folder of queries."""

import pytest

from tests.sources.moodle.helpers import execute
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.sites import open_site

NOON = 1735732800  # 1 January 2025, in UTC

# The columns of OpenACS and .LRN that matter here, with invented rows.
DOTLRN = b"""
CREATE TABLE persons (person_id integer PRIMARY KEY, first_names varchar(100), last_name varchar(100));
CREATE TABLE acs_objects (object_id integer PRIMARY KEY, creation_date timestamptz DEFAULT '2024-09-01Z');
CREATE TABLE acs_rels (rel_id integer, rel_type varchar(100), object_id_one integer, object_id_two integer);
CREATE TABLE membership_rels (rel_id integer, member_state varchar(20));
CREATE TABLE dotlrn_member_rels (rel_id integer);
CREATE TABLE dotlrn_communities_all (community_id integer, parent_community_id integer,
    pretty_name varchar(100), archived_p boolean, active_start_date date, active_end_date date);
CREATE TABLE dotlrn_applets (applet_id integer, applet_key varchar(100));
CREATE TABLE dotlrn_community_applets (community_id integer, applet_id integer, package_id integer);
CREATE TABLE forums_forums (forum_id integer, name varchar(200), enabled_p boolean, package_id integer);
CREATE TABLE forums_messages (message_id integer, forum_id integer, user_id integer, parent_id integer,
    state varchar(100), posting_date timestamptz DEFAULT '2025-01-01 12:00Z', content text);

INSERT INTO persons VALUES (1, 'Ada', 'A'), (2, 'Ben', 'B'), (3, 'Cy', 'C'), (4, 'Di', 'D');
INSERT INTO dotlrn_communities_all VALUES (10, NULL, 'Logic', false, '2024-09-01', NULL),
    (11, 10, 'Team', false, NULL, NULL), (12, NULL, 'Club', false, NULL, NULL),
    (13, NULL, 'Old', true, NULL, NULL);
INSERT INTO acs_rels VALUES (21, 'dotlrn_student_rel', 10, 1), (22, 'dotlrn_student_rel', 10, 2),
    (23, 'dotlrn_student_rel', 10, 3), (24, 'dotlrn_ta_rel', 10, 3), (25, 'dotlrn_student_rel', 10, 4),
    (26, 'dotlrn_admin_rel', 11, 1), (27, 'dotlrn_member_rel', 11, 2);
INSERT INTO acs_objects SELECT rel_id FROM acs_rels;
INSERT INTO dotlrn_member_rels SELECT rel_id FROM acs_rels;
INSERT INTO membership_rels
    SELECT rel_id, CASE rel_id WHEN 25 THEN 'banned' ELSE 'approved' END FROM acs_rels;
INSERT INTO dotlrn_applets VALUES (30, 'dotlrn_forums');
INSERT INTO dotlrn_community_applets VALUES (10, 30, 40), (11, 30, 41), (12, 30, 42);
INSERT INTO forums_forums VALUES (50, 'Class', true, 40), (51, 'Team', true, 41), (52, 'Club', true, 42);
INSERT INTO forums_messages VALUES (60, 50, 1, NULL, 'approved'), (61, 50, 2, 60, 'approved'),
    (62, 50, 1, 61, 'approved'), (63, 50, 2, 60, 'pending'), (64, 50, 0, 60, 'approved'),
    (65, 51, 2, NULL, 'approved'), (66, 52, 1, NULL, 'approved');
"""


def test_dotlrn(postgresql):
    url = postgresql.create_database()
    postgresql.run_script(url, DOTLRN)
    site = open_site(url, Settings(moodle={"queries": "dotlrn"}))
    assert site.course_ids() == ["10", "12"]
    assert "-- posts.sql gives 4 rows for course 10." in site.report()
    course = site.load("10", NOON)
    assert (course.name, course.start, course.has_log) == ("Logic", 1725148800, False)
    assert list(course.people["role"]) == ["student", "student", "staff", "other"]
    assert course.members.to_numpy().tolist() == [["11", "1"], ["11", "2"]]
    assert course.posts.drop(columns="group").to_numpy().tolist() == [
        ["60", "", "60", "50", "1", NOON],
        ["61", "60", "60", "50", "2", NOON],
        ["62", "61", "60", "50", "1", NOON],
        ["65", "", "65", "51", "2", NOON],
    ]
    assert site.load("12", NOON).students.tolist() == ["1"]


@pytest.fixture
def load(tmp_path):
    url = f"sqlite:///{tmp_path}/lms.sqlite"
    execute(
        url,
        "CREATE TABLE clicks (class, who, at, page)",
        "INSERT INTO clicks VALUES ('o''a', 5, '2025-01-01 13:00:00', '100%'),"
        f" ('o''a', 6, {NOON + 1}, NULL), ('b', 7, '01/02/2025', NULL)",
    )

    def load(course, **queries):
        for name, query in {"courses": "SELECT DISTINCT class AS course FROM clicks", **queries}.items():
            (tmp_path / f"{name}.sql").write_text(query, "utf-8-sig")
        settings = Settings(timezone="Europe/Madrid", moodle={"queries": tmp_path})
        return open_site(url, settings).load(course, NOON + 9)

    return load


CLICKS = "SELECT who AS user, at AS Time, page AS item FROM clicks WHERE class = :course;"


def test_any_database(load):
    events = load("o'a", events=CLICKS).events
    assert (list(events["user"]), list(events["time"])) == (["5", "6"], [NOON, NOON + 1])
    assert events["item"][0] == "100%"


@pytest.mark.parametrize(
    ("course", "queries", "cause"),
    [
        ("b", {"events": CLICKS}, "value of time that cannot be read"),
        ("c", {"events": CLICKS}, "no course c"),
        ("b", {}, "events.sql or posts.sql"),
        ("b", {"events": CLICKS, "peple": ""}, "holds peple.sql"),
        ("b", {"events": "SELECT who FROM clicks"}, "must return user, time"),
        ("b", {"events": f"SELECT 1 AS user, {NOON}000 AS time"}, "milliseconds"),
        ("b", {"events": "SELECT absent"}, "events.sql: .*no such column"),
        ("b", {"events": "DELETE FROM clicks"}, "readonly"),
        ("o'a", {"events": CLICKS, "people": "SELECT 1 AS user, 'tutor' AS role"}, "role 'tutor'"),
    ],
)
def test_mistakes_are_named(load, course, queries, cause):
    with pytest.raises(InputError, match=cause):
        load(course, **queries)
