"""Read-only connections, time limits, retries, and one sentence for each failure."""

import os
import signal
import socket
import subprocess
import threading
import time

import pyarrow as pa
import pytest
import sqlalchemy as sa

from tests.servers import MariaDB
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.settings.moodle import MoodleSettings
from umplugin.sources.database.address import database_url
from umplugin.sources.database.bulk import bulk_address
from umplugin.sources.database.connection import Database
from umplugin.sources.database.failures import DatabaseFailure, Unreachable
from umplugin.sources.sites import open_site

NUMBER = pa.schema([("n", pa.int64())])
ENDLESS = "SELECT COUNT(*) AS n FROM {0} a, {0} b WHERE a.id + b.userid > 0".format(
    "mdl_logstore_standard_log"
)


def connect(url, **limits):
    settings = MoodleSettings(**limits)
    return Database(database_url(url, settings), settings)


def failure(url, store, **moodle):
    with pytest.raises(InputError) as raised:
        open_site(str(url), Settings(store=store, moodle=moodle)).load("77", 0)
    assert "\n" not in str(raised.value) and not store.exists()
    return str(raised.value)


@pytest.fixture(params=["sqlite", "mariadb", "postgresql"])
def url(request):
    return request.getfixturevalue(f"sample_{request.param}")


@pytest.fixture(params=["mariadb", "postgresql"])
def server(request):
    return request.getfixturevalue(request.param)


def test_even_the_owner_cannot_write(url):
    with pytest.raises(DatabaseFailure, match=r"(?i)read.?only"):
        connect(url).rows("DELETE FROM mdl_user WHERE id = 0")


def test_every_query_has_a_time_limit(url):
    database = connect(url, query_seconds=0.3)
    for ask in (lambda: database.rows(ENDLESS), lambda: database.arrow(ENDLESS, NUMBER)):
        with pytest.raises(DatabaseFailure, match="time limit"):
            ask()
    assert database.rows("SELECT 1") == [(1,)]


@pytest.mark.parametrize("fast", [False, True], ids=["driver", "connectorx"])
def test_a_frozen_server_is_given_up_on(postgresql, monkeypatch, fast):
    monkeypatch.setattr("umplugin.sources.database.connection.GRACE_SECONDS", 0.5, raising=False)
    database, frozen = connect(postgresql.create_database(), query_seconds=3), []
    database.arrow("SELECT 1 AS n", NUMBER)
    sleeper = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"

    def freeze():
        while not frozen:
            frozen.extend(pid for (pid,) in connect(postgresql.url()).rows(sleeper))
        os.kill(frozen[0], signal.SIGSTOP)

    threading.Thread(target=freeze).start()
    thaw = threading.Timer(30, lambda: os.kill(frozen[0], signal.SIGCONT))
    thaw.start()
    query = "SELECT 1::bigint AS n FROM pg_sleep(2)"
    try:
        with pytest.raises(Unreachable, match="No answer came"):
            database.arrow(query, NUMBER) if fast else database.rows(query)
    finally:
        thaw.cancel()
        os.kill(frozen[0], signal.SIGCONT)


def test_a_wrong_prefix_or_course(url, tmp_path):
    assert "--set moodle.prefix=mdl_" in failure(url, tmp_path / "store", prefix="m_")
    assert "no course 77" in failure(url, tmp_path / "store")


def test_a_wrong_password_database_or_port(server, tmp_path):
    url, store = server.create_database(), tmp_path / "store"
    refusal = failure(url, store, password="hunter2")
    assert "password was refused" in refusal and "hunter2" not in refusal
    assert "does not exist" in failure(url + "x", store)
    assert "option in the" in failure(url + "?sslmod=require", store)
    assert "no table mdl_config" in failure(url, store)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Cannot reach" in failure(url.replace(str(server.port), str(deaf.getsockname()[1])), store)


def test_unusable_urls(tmp_path):
    store = tmp_path / "store"
    assert "does not exist" in failure(f"sqlite:///{tmp_path}/absent.sqlite", store)
    assert not list(tmp_path.iterdir())
    for url in ("mysql://u:hunter@2@db.invalid/m", "mysql://u:hunter2/m"):
        assert "URL cannot be read" in failure(url, store) and "hunter" not in failure(url, store)
    assert "Use MariaDB" in failure("oracle://u@db.invalid/m", store)


def test_a_restart_is_ridden_out_and_a_lasting_stop_reported(server):
    url = server.create_database()
    patient, hasty = connect(url, retries=9, retry_seconds=0.2), connect(url, retries=1, retry_seconds=0)
    assert hasty.arrow("SELECT 1 AS n", NUMBER) == patient.arrow("SELECT 1 AS n", NUMBER)
    server.stop()
    starter = threading.Thread(target=server.start)
    try:
        with pytest.raises(Unreachable):
            hasty.arrow("SELECT 2 AS n", NUMBER)
    finally:
        starter.start()
    assert patient.arrow("SELECT 2 AS n", NUMBER).to_pylist() == [{"n": 2}]
    starter.join()


def test_a_connection_cut_in_mid_read_never_gives_part_of_the_rows(mariadb):
    url = mariadb.create_database()
    digits = " UNION ".join(f"SELECT {digit} AS d" for digit in range(10))
    tables = ", ".join(f"({digits}) t{place}" for place in range(5))
    number = " + ".join(f"t{place}.d * {10**place}" for place in range(5)) + " + 1"
    slow = f"SELECT {number} + SLEEP(IF({number} = 50000, 1, 0)) AS n FROM {tables}"
    watcher, killed = connect(url), []

    def cut():
        running = (
            "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND db = DATABASE()"
        )
        for _ in range(500):
            killed.extend(watcher.rows(running))
            if killed:
                return mariadb.execute(f"KILL {killed[0][0]}")
            time.sleep(0.01)

    cutter = threading.Thread(target=cut)
    cutter.start()
    rows = connect(url, retry_seconds=0).arrow(slow, NUMBER)
    cutter.join()
    assert killed and len(rows) == 100000


def test_resting_takes_a_multiple_of_the_querys_time(mariadb, monkeypatch):
    pauses, database = [], connect(mariadb.url(), rest=3)
    with monkeypatch.context() as patch:
        patch.setattr(
            time,
            "sleep",
            lambda s: threading.current_thread() is threading.main_thread() and pauses.append(s),
        )
        database.rows("SELECT SLEEP(0.05)")
    assert len(pauses) == 1 and pauses[0] >= 0.15


def test_the_log_travels_over_tls(mariadb):
    server = type(mariadb)()
    with server:
        key, certificate = server.folder / "key.pem", server.folder / "certificate.pem"
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
        )
        key.chmod(0o644)
        certificate.chmod(0o644)
        server.stop()
        server.options = (f"--ssl-key={key}", f"--ssl-cert={certificate}")
        server.start()
        status = f"{'information' if type(server) is MariaDB else 'performance'}_schema.session_status"
        query = f"SELECT LENGTH(variable_value) AS n FROM {status} WHERE variable_name = 'SSL_CIPHER'"
        for options in (f"ssl_ca={certificate}", "ssl_check_hostname=false", "ssl_cipher=HIGH"):
            assert connect(f"{server.url('mysql')}?{options}").arrow(query, NUMBER)["n"][0].as_py() > 0


@pytest.mark.parametrize(
    "url",
    [
        "mysql://u:p@db/m?ssl_cert=me.pem",
        "postgresql://u:p@db/m?sslmode=verify-full",
        "postgresql://u:p@db/m?options=-csearch_path%3Dother",
        "postgresql://u@db/m",
    ],
)
def test_options_that_the_fast_reader_would_ignore_rule_it_out(url):
    assert bulk_address(sa.make_url(url), encrypted=True) is None
