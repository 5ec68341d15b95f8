"""The audit, a course's copy, and the administrator's status."""

import json
from importlib.metadata import version

import pytest

from tests.served import COURSE, OTHER_COURSE
from tests.sources.files.made import HEADER, download, logged, read, write
from tests.sources.moodle.helpers import LOG
from umplugin.core.entries import Entry
from umplugin.store import Store


def test_the_audits_rows_are_nobodys_activity(served):
    before = served.command("export", "students", "--course", COURSE)
    served.execute(
        f"INSERT INTO {LOG} (eventname, contextlevel, contextinstanceid, userid, courseid, anonymous, "
        r"timecreated, origin) SELECT '\block_umplugin\event\student_viewed', 50, courseid, userid, "
        f"courseid, 0, timecreated + 4000, 'web' FROM {LOG} WHERE userid = {served.student}"
    )
    assert "about the use of learning analytics" in served.run("--verbose")
    assert served.command("export", "students", "--course", COURSE) == before


@pytest.mark.parametrize("described", [True, False])
def test_nor_are_they_in_a_download(tmp_path, described):
    deed = "viewed the learning analytics of the user with id '7' in the course with id '9'."
    audit = logged("21/03/24, 10:00:00", 7, "Ana Ruiz", deed, context="Course: Invented", affected="Ana Ruiz")
    audit[4] = "Analítica del aprendizaje (umplugin)"
    rows = [audit, logged("20/03/24, 10:00:00", 7, "Ana Ruiz")]
    if described:
        file = download(tmp_path / "logs.csv", rows)
    else:
        file = write(tmp_path / "logs.csv", [row[:6] for row in (HEADER.split(","), *rows)])
    course = read(file)
    assert (len(course.events), course.dropped) == (1, {"about the use of learning analytics": 1})


def test_a_page_tells_the_block_what_it_showed(served):
    pages = [served.get(viewer, "").headers["Umplugin-Page"] for viewer in ("teacher", "student")]
    assert pages == ["overview", f"students/{served.student}"]


def test_options_and_paths_follow_a_copy_with_their_new_ids(served):
    typed = Store(served.store).typed
    options = {"ignored_forums": ["5", "6"], "grouping": "1", "team_levels": True, "arms": {"4": "none"}}
    for kind, key, value in (
        ("options", "", options),
        ("path", "By id", '5 ; ("Week 5" | 7:2)+'),
        ("path", "Taken", "old"),
        ("expected", "5", False),
        ("expected", "6", False),
    ):
        typed.put(Entry(COURSE, kind, "", key, value, "2"))
    typed.put(Entry(COURSE, "note", served.student, "1", "Private"))
    typed.put(Entry(OTHER_COURSE, "path", "", "Taken", "new"))
    copy = {
        "original": COURSE,
        "course": OTHER_COURSE,
        "items": {"5": "50", "7:2": "70:9"},
        "groupings": {"1": "8"},
    }

    def send(text):
        return served.client().post("/copies", data={"copy": text}, headers=served.headers("site"))

    assert [send(json.dumps(copy)).json["copied"] for _ in range(2)] == [3, 0]
    copied = {(entry.kind, entry.key): entry.value for entry in typed.entries(course=OTHER_COURSE)}
    new = copied.pop(("options", ""))
    assert [new[name] for name in options] == [["50"], "8", True, {}]
    assert copied == {
        ("path", "By id"): '50 ; ("Week 5" | 70:9)+',
        ("path", "Taken"): "new",
        ("expected", "50"): False,
    }
    assert send("{").status_code == 400


def test_the_status_names_the_courses_in_trouble(served):
    def status():
        return served.client().get("/status", headers=served.headers("site")).json

    sound = status()
    assert (sound["states"], sound["troubles"], sound["last_run"]["overdue"]) == ({"fresh": 2}, [], False)
    assert sound["version"] == sound["last_run"]["version"] == version("umplugin")
    served.run("--course", COURSE, "--as-of", "2025-11-03T09:00", "--only", "attention")
    assert [(row["course"], row["state"]) for row in status()["troubles"]] == [(COURSE, "stale")]


def test_options_that_are_saved_unchanged_are_no_event(served):
    answers = [served.post("teacher", "options", {"team_levels": "1"}) for _ in range(2)]
    assert [answer.headers["Umplugin-Changed-Course"] for answer in answers] == ["1", ""]
