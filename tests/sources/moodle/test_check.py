"""`umplugin check`, and the account that it prints."""

import csv
import io
import re
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from tests.databases import SAMPLE_AS_OF
from tests.sources.moodle.helpers import LOG, assert_same_course, course_at, execute
from tests.support import umplugin
from umplugin.cli import cli
from umplugin.core.errors import InputError
from umplugin.demo import load, simulate
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite


def check(*arguments):
    return CliRunner().invoke(cli, ["check", *arguments], catch_exceptions=False).output


@pytest.fixture(scope="module", params=["mariadb", "postgresql"])
def account(request):
    server, owner = request.getfixturevalue(request.param), request.getfixturevalue(f"sample_{request.param}")
    execute(owner, "INSERT INTO mdl_config (id, name, value) VALUES (99999, 'smtppass', 'hush')")
    printed = check(owner)
    server.run_script(owner, printed.encode())
    return SimpleNamespace(
        url=re.search(r"\S+://\S+", printed)[0], owner=owner, server=server, printed=printed
    )


def test_findings(account):
    for finding in ("Connection: OK", "Moodle: 4.5.6", "Time zone: Europe/Madrid", "logstore_standard is on"):
        assert finding in account.printed
    assert "restricted already" in check(account.url)


def test_the_account_reads_the_same_course_under_either_name(account, sample_sqlite, tmp_path):
    expected = course_at(sample_sqlite, tmp_path / "expected")
    assert_same_course(course_at(account.url, tmp_path / "printed"), expected)
    password = sa.make_url(account.url).password
    assert_same_course(course_at(account.owner, tmp_path, user="umplugin", password=password), expected)


def test_a_run_under_the_account_gives_the_expected_values(account, shared, tmp_path):
    done = umplugin(
        "run",
        account.url,
        "--course",
        2,
        "--only",
        "sessions,collaboration",
        "--as-of",
        "2025-12-09T09:00:52Z",
        "--store",
        tmp_path,
    )
    assert done.returncode == 0, done.stderr
    found = {}
    for table in ("students", "collaboration"):
        text = CliRunner().invoke(cli, ["export", table, "--store", str(tmp_path)]).output.lstrip("\ufeff")
        for row in csv.DictReader(io.StringIO(text)):
            found.setdefault(row.pop("user"), {}).update(row)
    expected = list(
        csv.DictReader((shared / "moodle-site" / "expected-course-2.csv").read_text().splitlines())
    )
    assert list(found) == [row["user"] for row in expected]
    for row in expected:
        ours = found[row.pop("user")]
        assert [float(ours[name]) for name in row] == pytest.approx([*map(float, row.values())], abs=1e-6)


def test_the_account_can_read_nothing_private_and_write_nothing(account):
    place = "public" if "postgres" in account.url else sa.make_url(account.owner).database
    for statement in (
        "SELECT message FROM mdl_forum_posts",
        "SELECT subject FROM mdl_forum_posts",
        "SELECT name FROM mdl_forum_discussions",
        "SELECT fullmessage FROM mdl_messages",
        "SELECT password FROM mdl_user",
        f"SELECT ip FROM {LOG}",
        f"SELECT other FROM {LOG}",
        f"SELECT userid FROM {LOG}",
        f"SELECT realuserid FROM {LOG}",
        f"SELECT message FROM {place}.mdl_forum_posts",
        f"SELECT value FROM {place}.mdl_config",
        "SELECT value FROM mdl_config_plugins",
        "UPDATE mdl_user SET deleted = 1 WHERE id = 0",
    ):
        with pytest.raises(sa.exc.DBAPIError, match=r"denied|doesn't exist"):
            execute(account.url, statement)


def test_its_routines_give_no_secret_and_no_anonymous_author(account, tmp_path):
    queries = MoodleSite(account.url, Settings(store=tmp_path)).queries
    assert "hush" not in str(queries.call("config"))
    numbers = queries.call("log_by_id", 0, 10**9)[0][1].split()
    actors = dict(zip(numbers[::2], numbers[1::2], strict=True))
    anonymous = execute(account.owner, f"SELECT id FROM {LOG} WHERE anonymous = 1")
    assert {actors[str(id)] for (id,) in anonymous} == {"-1"}


def test_the_url_may_name_the_database_of_the_routines(account, tmp_path):
    url = sa.make_url(account.url)
    if url.get_backend_name() == "mysql":
        url = url.set(database=f"{url.database}_umplugin")
    assert len(course_at(url.render_as_string(hide_password=False), tmp_path).students) == 57


@pytest.mark.parametrize("kind", ["mariadb", "postgresql"])
def test_nothing_of_ours_stands_in_the_way_of_an_upgrade_or_a_backup(request, kind):
    # A server of its own, since the whole of it is dumped, and since there is one account to a server.
    with type(request.getfixturevalue(kind))() as server:
        owner = server.create_database()
        load(simulate(4, days=7), owner)
        name = sa.make_url(owner).database
        if kind == "mariadb":
            broken = f"CREATE VIEW {name}_umplugin.mdl_url AS SELECT id FROM {name}.mdl_url"
            execute(owner, f"CREATE DATABASE {name}_umplugin", broken, "DROP TABLE mdl_url")
        server.run_script(owner, check(owner).encode())
        widen = "MODIFY value LONGTEXT" if kind == "mariadb" else "ALTER COLUMN value TYPE varchar"
        execute(owner, f"ALTER TABLE mdl_config {widen}")
        execute(owner, *(f"DROP TABLE {table}" for table in ("mdl_feedback", "mdl_config_plugins", LOG)))
        assert b"mdl_course_modules" in server.dump(owner)
        server.run_script(owner, check(owner).encode())


def test_messages_are_granted_on_request_and_taken_back(account, tmp_path):
    def mentions():
        settings = Settings(store=tmp_path, preferences={"relational_index": True})
        return MoodleSite(account.url, settings).load("2", SAMPLE_AS_OF).mentions

    opted_in = check(account.owner, "--set", "preferences.relational_index=true")
    account.server.run_script(account.owner, opted_in.encode())
    assert len(mentions())
    account.server.run_script(account.owner, check(account.owner).encode())
    with pytest.raises(InputError, match="apply the SQL"):
        mentions()
