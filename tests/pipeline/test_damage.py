"""Each kind of damage to either database is named with its cure, and the cure works."""

import sqlite3
from contextlib import closing

import pytest

from tests.pipeline.support import Campus
from tests.served import SECRET
from tests.support import umplugin
from umplugin.settings.load import settings_from
from umplugin.web.app import create_app


def execute(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


def overwrite_the_middle(file, _):
    content = file.read_bytes()
    file.write_bytes(content[:8192] + b"\xa5" * (len(content) - 8192))


DAMAGE = {
    "missing": lambda file, _: file.unlink(),
    "empty": lambda file, _: file.write_bytes(b""),
    "not a database": lambda file, _: file.write_bytes(b"text" * 5000),
    "cut short": lambda file, _: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "overwritten": overwrite_the_middle,
    "version garbled": lambda file, place: execute(
        file,
        "UPDATE alembic_version SET version_num = 'x?'"
        if place[0] == "entries"
        else "PRAGMA user_version = 1515870810",
    ),
    "a table gone": lambda file, place: execute(file, f"DROP TABLE {place[0]}"),
    "values garbled": lambda file, place: execute(file, "UPDATE {} SET {} = '[1,'".format(*place)),
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A store with an entry, a backup of it, and an erasure since. No connection to it is left open."""
    campus = Campus.on_sqlite(tmp_path_factory.mktemp("whole"))
    campus.execute("UPDATE mdl_user SET lastname = 'Erased' || id WHERE id IN (4, 5)")
    campus.run()
    campus.note("2", "6")
    for arguments in (("backup", campus.folder.with_name("backup")), ("person", "erase", 4)):
        assert umplugin(*arguments, "--store", campus.folder).returncode == 0
    return campus


@pytest.fixture
def damaged(whole, tmp_path, command):
    def damage(name, kind, place):
        store = tmp_path / "umplugin-store"
        store.mkdir()
        for database in ("typed.sqlite", "results.sqlite"):
            with closing(sqlite3.connect(whole.folder / database)) as source:
                source.execute("VACUUM INTO ?", [str(store / database)])
        (tmp_path / "backup").write_bytes(whole.folder.with_name("backup").read_bytes())
        client = create_app(settings_from({"store": store, "secret": SECRET})).test_client()
        DAMAGE[kind](store / name, place)
        return Campus(whole.url, store), client

    return damage


def run(command, campus):
    return command("run", campus.url, "--only", "sessions", "--workers", 1, "--as-of", "2026-01-01")


def holds(campus, text):
    return any(text in file.read_bytes() for file in campus.folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("kind", DAMAGE)
def test_lost_entries_stop_everything_until_they_are_restored(damaged, command, tmp_path, kind):
    campus, client = damaged("typed.sqlite", kind, ("entries", "value"))
    backup = (tmp_path / "backup").read_bytes()
    assert client.get("/health").status_code == 503
    for code, _, errors in (run(command, campus), command("status"), command("backup", "backup")):
        assert code == 1 and "typed.sqlite is" in errors and "umplugin restore" in errors
        assert "Traceback" not in errors and "results.sqlite" not in errors
    assert (tmp_path / "backup").read_bytes() == backup
    assert command("restore", "backup")[0] == run(command, campus)[0] == 0
    assert campus.notes() == [("2", "6", "typed")]
    assert not holds(campus, b"Erased4")
    assert client.get("/health").status_code == 200


def test_without_a_backup_the_erasures_still_hold(damaged, command):
    campus, _ = damaged("typed.sqlite", "missing", None)
    assert command("restore", "--without-backup")[0] == run(command, campus)[0] == 0
    assert holds(campus, b"Erased5") and not holds(campus, b"Erased4")


@pytest.mark.parametrize("kind", list(DAMAGE)[2:])
def test_damaged_results_stop_no_backup_restore_or_erasure(damaged, command, kind):
    campus, client = damaged("results.sqlite", kind, ("result_rows", "rows"))
    assert client.get("/health").status_code == 503
    for code, _, errors in (command("status"), command("export", "students", "--course", 2)):
        assert code == 1 and "results.sqlite is damaged" in errors and "Traceback" not in errors
    assert command("backup", "backup")[0] == command("restore", "backup")[0] == 0
    assert command("person", "erase", 5)[0] == 0
    assert not holds(campus, b"Erased5")
    assert run(command, campus)[0] == command("status", "--set", "pages.stale_hours=1e9")[0] == 0
    assert campus.notes() == [("2", "6", "typed")]


def test_a_store_made_anew_does_not_overwrite_the_old_ones_backup(whole, command, tmp_path):
    (tmp_path / "backup").write_bytes(whole.folder.with_name("backup").read_bytes())
    run(command, whole)
    code, _, errors = command("backup", "backup")
    assert code == 2 and "another store" in errors
    assert command("restore", "backup")[0] == command("backup", "backup")[0] == 0
