"""What was taken back or erased stays so, whatever is restored or imported."""

import csv
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from tests.privacy.test_person import holds
from tests.served import COURSE
from umplugin.cli import cli
from umplugin.store import Store

WORDS = "words of my own"
SHARINGS = {
    "answers cleared": (
        "context",
        {"about": WORDS, "readers.personal": "teachers"},
        {"readers.personal": "teachers"},
    ),
    "answers made private": ("context", {"about": WORDS, "readers.personal": "teachers"}, {"about": WORDS}),
    "dispute": ("dispute", {"inference": "level", "comment": WORDS}, {"inference": "level", "withdraw": "1"}),
}


def teacher_reads(served):
    return WORDS in served.get("teacher", f"students/{served.student}").text


@pytest.mark.parametrize("lost", [False, True], ids=["store whole", "entries lost"])
@pytest.mark.parametrize("sharing", SHARINGS)
def test_a_restore_does_not_share_again(served, tmp_path, sharing, lost):
    form, shared, taken_back = SHARINGS[sharing]
    served.post("student", form, shared)
    served.post("teacher", "labels", {f"label_{served.student}": "3"})
    assert teacher_reads(served)
    served.command("backup", str(tmp_path / "backup"))
    served.post("student", form, taken_back)
    for file in served.store.glob("typed.sqlite*") if lost else ():
        file.unlink()
    served.command("restore", str(tmp_path / "backup"))
    assert not teacher_reads(served)
    assert [entry.value for entry in Store(served.store).typed.entries(kind="label")] == [3]


def test_what_is_shared_anew_is_restored_and_backups_can_come_in_any_order(served, tmp_path):
    form, shared, taken_back = SHARINGS["dispute"]
    for name, fields in (("shared", shared), ("withdrawn", taken_back), ("anew", shared)):
        served.post("student", form, fields)
        served.command("backup", str(tmp_path / name))
    for order, count in (("shared withdrawn", 0), ("withdrawn shared", 0), ("anew withdrawn shared", 1)):
        for name in order.split():
            CliRunner().invoke(cli, ["restore", str(tmp_path / name), "--store", str(tmp_path / order)])
        assert len(Store(tmp_path / order).typed.entries(kind="dispute")) == count


def test_a_deleted_users_answers_are_not_restored(served, tmp_path):
    served.post("student", *SHARINGS["dispute"][:2])
    served.command("backup", str(tmp_path / "backup"))
    served.execute(f"UPDATE mdl_user SET deleted = 1 WHERE id = {served.student}")
    served.run("--course", COURSE, "--only", "sessions")
    served.command("restore", str(tmp_path / "backup"))
    assert not holds(served.store, WORDS)


def test_an_erasure_that_a_reader_holds_up_is_no_success(served, monkeypatch):
    monkeypatch.setattr("umplugin.store.database.WAIT_SECONDS", 0.1)
    monkeypatch.setattr("umplugin.store.database.READER_WAIT_SECONDS", 0.1, raising=False)
    erase = ["person", "erase", served.student, "--store", str(served.store)]
    run = ["run", f"sqlite:///{served.database}", "--course", COURSE, "--only", "sessions", *erase[-2:]]
    with closing(sqlite3.connect(served.store / "results.sqlite")) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM result_rows").fetchone()
        for command in (erase, run):
            result = CliRunner().invoke(cli, command)
            assert (result.exit_code, "another program is reading" in result.output) == (1, True)
        path = f"/courses/{COURSE}/people/{served.student}"
        assert served.client().delete(path, headers=served.headers("privacy")).status_code == 503
    assert CliRunner().invoke(cli, run).exit_code == 0
    assert not holds(served.store, f"-x{served.student}x")


class Downloads:
    """The sample course's files, and its log without the column that holds the ids."""

    def __init__(self, shared, folder):
        self.store, downloads = folder / "store", shared / "moodle-site" / "downloads"
        self.log, self.grades = downloads / "logs_course2.csv", downloads / "grades_course2.csv"
        rows = list(csv.reader(self.log.read_text("utf-8-sig").splitlines()))
        self.name = next(row[1] for row in rows if row[6].startswith("The user with id '7' viewed"))
        self.nameless, self.late = folder / "no-description.csv", folder / "without-them.csv"
        for file, kept in (
            (self.nameless, [row[:6] + row[7:] for row in rows]),
            (self.late, [row for row in rows if "'7'" not in row[6] and self.name not in row]),
        ):
            with file.open("w", encoding="utf-8", newline="") as target:
                csv.writer(target).writerows(kept)

    def command(self, *arguments):
        options = ["--only", "sessions", "--replace"] * (arguments[0] == "run")
        result = CliRunner().invoke(cli, [*map(str, arguments), *options, "--store", str(self.store)])
        assert result.exit_code == 0, result.output
        return result.output


@pytest.mark.parametrize("scope", [(), ("--course", "2")])
def test_somebody_erased_by_id_does_not_return_by_name(shared, tmp_path, scope):
    files = Downloads(shared, tmp_path)
    files.command("run", files.log)
    assert holds(files.store, files.name)
    files.command("person", "erase", "7", *scope)
    for sources in ([files.nameless], [files.late, files.grades], [files.nameless, files.grades]):
        assert files.name not in files.command("run", *sources)
        assert not holds(files.store, files.name)


def test_somebody_erased_by_name_does_not_return_by_id(shared, tmp_path):
    files = Downloads(shared, tmp_path)
    files.command("run", files.nameless)
    files.command("person", "erase", files.name)
    files.command("run", files.log)
    assert not holds(files.store, files.name)


def test_a_namesake_with_another_id_stays(tmp_path):
    (tmp_path / "events.csv").write_text("user,time,item\ns1,2024-03-01T10:00Z,A\ns2,2024-03-01T11:00Z,A")
    (tmp_path / "people.csv").write_text("user,name,role\ns1,Alex Example,student\ns2,Alex Example,student")
    run = ["run", str(tmp_path / "events.csv"), str(tmp_path / "people.csv"), "--only", "sessions"]
    for arguments in (run, ["person", "erase", "s1"], run, ["export", "students"]):
        output = CliRunner().invoke(cli, [*arguments, "--store", str(tmp_path / "store")]).output
    assert [row["user"] for row in csv.DictReader(output.splitlines())] == ["s2"]
