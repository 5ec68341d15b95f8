import json
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.pipeline.support import NOW, QUICK, small_site
from umplugin.demo import load
from umplugin.pipeline.privacy.erase import erase
from umplugin.store import Store

FAST = ("--only", QUICK, "--workers", 1)


def dump(folder):
    found = {file.name: file.read_bytes() for file in folder.glob("events/*")}
    for file in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(file)) as connection:
            found[file.name] = list(connection.iterdump())
    return found


def test_cron_hears_nothing_and_a_person_gets_the_summary(campus, command):
    assert command("run", "--set", f"source={campus.url}", *FAST) == (0, "", "")
    code, out, _ = command("run", campus.url, "--course", 3, "--set", "seed=1", *FAST)
    log = small_site().tables["logstore_standard_log"].query("courseid == 3")
    dropped = ((log["userid"] < 0) | (log["anonymous"] == 1) | log["realuserid"].notna()).sum()
    assert code == 0
    assert f"students: 12, staff: 2, events: {len(log) - dropped:,}" in out
    assert f"Log rows left out: {dropped} (anonymous: {log['anonymous'].sum()}" in out


def test_bad_input_gives_its_cause_and_leaves_the_store_as_it_was(campus, command, mariadb):
    url = sa.make_url(mariadb.create_database())
    load(small_site(), url)
    campus.run()
    before = dump(campus.folder)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        causes = {
            "password was refused": [url.set(password="hunter2").render_as_string(False)],
            "Cannot reach": [url.set(port=deaf.getsockname()[1], password="hunter2").render_as_string(False)],
            "prefix": [url, "--set", "moodle.prefix=m_"],
            "no course 99": [url, "--course", 99],
            "did you mean run.minutes": [url, "--set", "run.minuets=5"],
            "no analysis pattern": [url, "--only", "pattern"],
            "--as-of": [url, "--as-of", "9/12/25"],
            "only SOURCE": [url, "log.csv"],
            "No SOURCE": [],
        }
        for cause, arguments in causes.items():
            for store in (campus.folder, Path("new")):
                code, out, error = command("run", *arguments, "--store", store)
                assert (code, out, error.count("\n")) == (2, "", 1)
                assert cause in error
                assert "hunter2" not in error
    assert dump(campus.folder) == before
    assert not Path("new").exists()


def test_a_time_without_an_offset_is_in_the_sites_zone(campus, command):
    command("run", campus.url, "--course", 2, "--as-of", "2025-10-01T02:00", "--store", campus.folder, *FAST)
    assert campus.store.results.info("2").as_of == 1759276800  # midnight, UTC


NEVER_STALE = ("--set", "pages.stale_hours=1e9")


def test_status_tells_monitoring_what_is_wrong(campus, command):
    def states(*options):
        code, out, _ = command("status", "--json", "--store", campus.folder, *NEVER_STALE, *options)
        return code, [row["state"] for row in json.loads(out)]

    campus.run(course="2")
    assert states() == (0, ["fresh"])
    campus.run({"run.minutes": 1e-9})
    assert states() == (1, ["fresh", "fresh", "waiting"])
    assert states("--course", 2) == (0, ["fresh"])
    campus.run()
    assert states() == (0, ["fresh"] * 3)
    assert states("--set", "pages.stale_hours=1e-9") == (1, ["stale"] * 3)
    campus.execute("UPDATE mdl_logstore_standard_log SET objectid = 'text', id = -id WHERE courseid = 3")
    code, _, error = command("run", campus.url, "--store", campus.folder, *FAST)
    assert (code, error.startswith("Error in course 3: ")) == (1, True)
    assert states() == (1, ["fresh", "failed", "fresh"])
    assert error.removeprefix("Error in course 3: ") in command("status", "--store", campus.folder)[1]


def test_a_site_where_no_course_has_the_block_is_healthy_and_says_so(campus, command):
    campus.execute("DELETE FROM mdl_block_instances")
    campus.run({"moodle.only_with_block": True})
    code, out, _ = command("status", "--store", campus.folder)
    assert (code, "No course is chosen yet" in out) == (0, True)


def events_file(name, users, month):
    rows = (f"{user},2025-{month:02}-{day}T10:00:00Z,view,page {day}" for user in users for day in (14, 15))
    Path(name).write_text("\n".join(["user,time,action,item", *rows]))
    return name


def test_files_replace_only_an_older_copy_of_their_own_course(campus, command):
    def students(course):
        out = command("export", "students", "--course", course, "--format", "json")[1]
        return "".join(row["user"] for row in json.loads(out))

    assert command("run", events_file("spring.csv", "abc", 3), *FAST)[0] == 0
    code, out, _ = command("run", events_file("later.csv", "abcd", 3), *FAST)
    assert (code, "replace the earlier" in out) == (0, True)
    for other in (events_file("autumn.csv", "abc", 10), events_file("others.csv", "xyz", 3)):
        code, _, error = command("run", other, *FAST)
        assert (code, "already has a course 1" in error) == (2, True)
    assert command("run", "others.csv", "--course", "b", *FAST)[0] == 0
    assert (students("1"), students("b")) == ("abcd", "xyz")
    assert command("run", "autumn.csv", "--replace", *FAST)[0] == 0
    assert students("1") == "abc"
    assert "holds courses from files" in command("run", campus.url)[2]
    campus.run()
    assert "holds a site's courses" in command("run", "spring.csv", "--store", campus.folder)[2]


def test_a_restore_brings_back_what_was_lost_but_not_what_was_erased(campus, command):
    campus.run()
    for user in "456":
        campus.note("2", user)
    for _ in range(2):
        assert command("backup", "copy", "--store", campus.folder) == (0, "", "")
    assert Path("copy").stat().st_mode & 0o077 == 0
    campus.store.typed.delete(user="4")
    erase(campus.store, "5")
    campus.note("2", "6", "newer")
    assert "restored: 1." in command("restore", "copy", "--store", campus.folder)[1]
    assert campus.notes() == [("2", "4", "typed"), ("2", "6", "newer")]
    command("backup", "copy", "--store", campus.folder)
    command("restore", "copy", "--store", "rebuilt")
    assert Store(Path("rebuilt")).typed.entries() == campus.store.typed.entries()


def test_backup_and_restore_refuse_the_wrong_file(campus, command):
    campus.run()
    command("backup", "copy", "--store", campus.folder)
    Path("cut").write_bytes(Path("copy").read_bytes()[:-4096])
    Path("essay").write_text("precious")
    for arguments in (
        ("restore", "cut"),
        ("restore", "moodle.sqlite"),
        ("restore", "absent"),
        ("backup", "essay"),
    ):
        assert command(*arguments, "--store", campus.folder)[0] == 2
    assert Path("essay").read_text() == "precious"
    command("run", events_file("log.csv", "abc", 3), *FAST)
    assert "holds courses from files" in command("restore", "copy")[2]


@pytest.mark.parametrize(
    ("file", "change"),
    [("results", "PRAGMA user_version = 999"), ("typed", "UPDATE alembic_version SET version_num = '9999'")],
)
def test_a_store_from_a_newer_version_is_not_touched(campus, command, file, change):
    campus.run(as_of=NOW - 1)
    getattr(campus.store, file).connection.execute(change)
    before = dump(campus.folder)
    for arguments in (("run", campus.url), ("status",), ("backup", "copy")):
        code, _, error = command(*arguments, "--store", campus.folder)
        assert (code, "newer umplugin" in error) == (2, True)
    assert dump(campus.folder) == before


def test_the_demo_names_its_page_and_keeps_off_a_real_store(campus, command):
    campus.execute("DELETE FROM mdl_config WHERE name = 'siteidentifier'")
    campus.run()
    before = dump(campus.folder)
    Path("umplugin.toml").write_text('store = "store"\n[moodle]\nprefix = "real_"')
    code, out, _ = command("demo", "--set", "paths.Mine=Announcements")
    assert code == 0 and "Mine" in Path("umplugin-demo/course-2/routes.html").read_text()
    assert "Making Sense of Data (invented)" in Path(out.split("Open ")[1].strip()).read_text()
    for arguments in (("--store", campus.folder), ("--out", campus.folder.parent)):
        assert "not the demo's store" in command("demo", *arguments)[2]
    assert dump(campus.folder) == before
