import csv

from tests.sources.files.made import as_csv, events, read, roles, write
from umplugin.settings import Settings
from umplugin.sources.files import read_courses

T = 1_700_000_000
COLUMNS = (
    "id eventname component action target objecttable objectid crud edulevel contextid contextlevel "
    "contextinstanceid userid courseid relateduserid anonymous other timecreated origin ip realuserid"
)


def row(id, event, **cells):
    usual = {"id": id, "eventname": event, "contextlevel": 70, "contextinstanceid": 5, "userid": 7}
    usual |= {"courseid": 2, "anonymous": 0, "timecreated": T + id, "origin": "web"}
    return [(usual | cells).get(column, "\\N") for column in COLUMNS.split()]


PAGE = r"\mod_page\event\course_module_viewed"
ROWS = [
    row(1, r"\mod_book\event\chapter_viewed", contextinstanceid=6, objectid=3, timecreated=T + 99),
    row(2, r"\\core\\event\\course_viewed", contextlevel=50, contextinstanceid=2, origin="NULL"),
    row(3, r"\core\event\course_module_completion_updated"),
    row(4, r"\core\event\course_module_updated", userid=3),
    row(5, PAGE, anonymous=1),
    row(6, PAGE, realuserid=3),
    row(7, PAGE, origin="cli"),
    row(8, PAGE, userid=1),
    row(9, PAGE, courseid=3),
    row(10, r"\core\event\user_loggedin", courseid=0),
]


def test_the_standard_log_with_or_without_a_header(tmp_path):
    for text in (as_csv([COLUMNS.split(), *ROWS]), as_csv(ROWS, delimiter="\t")):
        path = write(tmp_path / "dump.csv", text)
        assert [course.id for course in read_courses([path], Settings())] == ["2", "3"]
        course = read(path, course="2")
        assert events(course) == [
            ("7", T + 2, "view_course", "course", False),
            ("7", T + 3, "other", "5", True),
            ("3", T + 4, "other", "5", False),
            ("7", T + 99, "read", "6:3", False),
        ]
        assert roles(course) == {"3": "staff", "7": "student"}
        assert sorted(course.dropped.values()) == [1, 1, 1, 1]


def test_the_legacy_log(tmp_path):
    deeds = [(7, "course", 0, "view"), (7, "resource", 4, "view"), (7, "forum", 5, "add discussion")]
    deeds += [(8, "forum", 5, "add post"), (3, "course", 0, "add mod")]
    rows = [
        [n, T + n, user, "192.0.2.1", 2, *rest, "view.php?id=2", 11] for n, (user, *rest) in enumerate(deeds)
    ]
    header = ["id", "time", "userid", "ip", "course", "module", "cmid", "action", "url", "info"]
    course = read(write(tmp_path / "mdl_log.csv", [header, *rows]))
    assert events(course, "action item")[:4] == [
        ("view_course", "course"),
        ("download", "4"),
        ("start_thread", "5"),
        ("reply", "5"),
    ]
    assert roles(course) == {"3": "staff", "7": "student", "8": "student"}
    assert (len(course.posts), course.replies_known) == (2, False)


def test_a_dump_as_other_tools_write_it(tmp_path):
    rows = [
        ["component", "target", "action", "userid", "courseid", "anonymous", "other", "timecreated"],
        ["mod_forum", "post", "created", 7, 2, "f", '{"a":"b","c":1}', 1710928800],
        ["mod_feedback", "response", "submitted", 7, 2, "t", "null", 1710928801],
        ["core", "course", "viewed", 0, 3, "f", "null", 1710928802],
    ]
    course = read(
        write(tmp_path / "log.csv", as_csv(rows, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"))
    )
    assert (course.id, events(course, "user action")) == ("2", [("7", "reply")])
