"""`umplugin person` and the routes of Moodle's privacy provider, on whole stores."""

import csv
import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from tests.served import COURSE, OTHER_COURSE
from umplugin.cli import cli
from umplugin.core.catalogue import catalogue
from umplugin.core.entries import Entry
from umplugin.core.errors import InputError
from umplugin.pipeline.privacy.erase import erase
from umplugin.store import Store

ANSWER = "an answer that occurs nowhere else"


def holds(store, text):
    return any(text.encode() in file.read_bytes() for file in store.rglob("*") if file.is_file())


def students(served, course=COURSE):
    rows = csv.DictReader(served.command("export", "students", "--course", course).splitlines())
    return {row["user"]: int(row["events"]) for row in rows}


def held(served, user, *options):
    return json.loads(served.command("person", "export", user, *options))["courses"]


def answer(served, user, course=COURSE, value=ANSWER):
    Store(served.store).typed.put(Entry(course, "note", user, "work", value, user, "nobody"))


def test_the_export_has_everything_about_one_person_and_no_other_name(served):
    user = served.student
    answer(served, user)
    answer(served, served.stranger, value="a classmate's answer")
    courses = held(served, user)
    log = served.site.tables["logstore_standard_log"]
    log = log[log["realuserid"].isna() & (log["anonymous"] == 0) & log["origin"].isin(["web", "ws"])]
    own = log[(log["userid"] == int(user)) & (log["courseid"] == int(COURSE))]
    assert list(courses) == [COURSE, OTHER_COURSE]
    assert len(courses[COURSE]["log"]) == len(own)
    assert courses[COURSE]["results"]["students"][0]["name"] == served.names[user]
    assert courses[COURSE]["imported"]["grades"]
    assert [entry["value"] for entry in courses[COURSE]["typed"] if entry["kind"] != "prompt"] == [ANSWER]
    replies = courses[COURSE]["results"]["replies"]
    assert {(row["sender"], row["receiver"]) for row in replies} == {
        (user, "someone else"),
        ("someone else", user),
    }
    assert [other for other in served.students if f"-x{other}x" in json.dumps(courses)] == [user]


def test_erased_data_leaves_the_files_and_stays_out_but_later_activity_counts(served):
    user, mark, before = served.student, f"-x{served.student}x", students(served)
    answer(served, user)
    assert holds(served.store, mark) and holds(served.store, ANSWER)
    served.command("person", "erase", user)
    del before[user]
    for _ in ("at once", "after the next run"):
        assert not holds(served.store, mark) and not holds(served.store, ANSWER)
        assert held(served, user) == {}
        assert students(served) == before
        with Store(served.store).results.reading(COURSE) as snapshot:
            for table in catalogue().values():
                assert user not in {row[column] for row in snapshot.rows(table) for column in table.people}
        served.run()

    later = int(time.time()) + 5
    with closing(sqlite3.connect(served.database)) as moodle, moodle:
        moodle.execute(
            "UPDATE mdl_logstore_standard_log SET id = id + 10000000, timecreated = ? "
            "WHERE id = (SELECT min(id) FROM mdl_logstore_standard_log WHERE userid = ? AND courseid = ?)",
            [later, user, COURSE],
        )
    served.run("--course", COURSE, "--as-of", datetime.fromtimestamp(later, UTC).isoformat())
    assert students(served) == before | {user: 1}


def test_an_erasure_from_one_course_spares_the_other(served):
    answer(served, served.student, OTHER_COURSE)
    before = held(served, served.student)[OTHER_COURSE]
    served.command("person", "erase", served.student, "--course", COURSE)
    assert held(served, served.student) == {OTHER_COURSE: before}


def test_what_an_erased_teacher_set_up_stays_without_its_author(served):
    store, teacher = Store(served.store), served.viewers["teacher"]["sub"]
    store.typed.put(Entry(COURSE, "note", served.student, "", 3, teacher))
    store.typed.put(Entry(COURSE, "note", "", "", "private", teacher, "nobody"))
    erase(store, teacher)
    assert [(entry.value, entry.author) for entry in store.typed.entries(kind="note")] == [(3, "")]


def test_an_erasure_during_a_run_holds(served, monkeypatch):
    from umplugin.pipeline.recorder import RunRecorder

    record = RunRecorder.record

    def erase_first(recorder, *arguments):
        served.command("person", "erase", served.student)
        record(recorder, *arguments)

    monkeypatch.setattr(RunRecorder, "record", erase_first)
    served.run("--course", COURSE, "--set", "sessions.gap_minutes=20")
    assert held(served, served.student) == {}
    assert not holds(served.store, f"-x{served.student}x")


def test_a_name_that_serves_as_an_id_is_not_kept_even_in_the_record(tmp_path):
    events, store = tmp_path / "events.csv", tmp_path / "store"
    rows = [
        f"{name},2024-03-0{day}T10:00:00Z,view,Notes"
        for name in ("Ada Alder", "Bruno Birch")
        for day in (1, 2)
    ]
    events.write_text("\n".join(["user,time,action,item", *rows]))
    for arguments in (["run", str(events)], ["person", "erase", "Ada Alder"], ["run", str(events)]):
        assert CliRunner().invoke(cli, [*arguments, "--store", str(store)]).exit_code == 0
    assert holds(store, "Bruno Birch") and not holds(store, "Ada Alder")


@pytest.mark.parametrize("arguments", [[" "], ["7", "--course", "99"], ["7", "--course", ""]])
def test_a_mistyped_request_erases_nothing(served, arguments):
    with pytest.raises(InputError):
        served.command("person", "erase", *arguments)
    assert not Store(served.store).typed.entries(kind="erasure")


def test_moodle_can_find_export_and_erase_people(served):
    client, user, people = served.client(), served.student, f"/courses/{COURSE}/people"
    privacy, site = served.headers("privacy"), served.headers("site privacy")
    assert client.get(f"/people/{user}/courses", headers=site).json == {"courses": [COURSE, OTHER_COURSE]}
    assert client.get(f"{people}/{user}", headers=privacy).json == held(served, user)[COURSE]
    roster = f"/courses/{COURSE}/export/students"
    assert f"-x{user}x" in client.get(roster, headers=served.headers("teacher")).text

    client.delete(f"{people}/{user}", headers=privacy)
    assert f"-x{user}x" not in client.get(roster, headers=served.headers("teacher")).text
    assert client.get(f"/people/{user}/courses", headers=site).json == {"courses": [OTHER_COURSE]}
    assert set(served.students) - set(client.get(people, headers=privacy).json["people"]) == {user}

    answer(served, served.stranger)
    client.delete(people, headers=privacy)
    for _ in ("at once", "after the next run"):
        assert client.get(people, headers=privacy).json == {"people": []}
        served.run("--course", COURSE)
    assert served.stranger in students(served, OTHER_COURSE)
