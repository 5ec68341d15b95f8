import gc
import multiprocessing
import os
import random
import resource
import signal
import time
from contextlib import suppress

import pytest

from tests.pipeline.support import COURSES, Campus, small_site
from tests.servers import MariaDB
from umplugin.core.errors import InputError, Stopped
from umplugin.demo import load
from umplugin.sources.database.connection import Database

KILLS = int(os.environ.get("KILLS", 10))
pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


@pytest.fixture
def states(tmp_path):
    """Two states of one site that share a store, each with the tables that it should give."""
    campuses = [Campus.on_sqlite(tmp_path / str(days), days) for days in (50, 60)]
    for campus in campuses:
        campus.folder = tmp_path / "store"
    campuses[0].note("2", "4")
    return [(campus, campus.fresh_tables()) for campus in campuses]


def forked(job):
    gc.collect()  # SQLite's connections must not cross a fork.
    process = multiprocessing.get_context("fork").Process(target=job)
    process.start()
    return process


def assert_old_or_new(states):
    campus = states[0][0]
    found = campus.tables()
    assert list(found) == COURSES
    for course in COURSES:
        assert found[course] in [tables[course] for _, tables in states]
    assert campus.notes() == [("2", "4", "typed")]
    return found


def test_kills_at_random_moments_leave_old_or_new_results(states):
    states[0][0].run()
    started = time.monotonic()
    forked(states[1][0].run).join()
    seconds, chance, kills, mixed = time.monotonic() - started, random.Random(0), 0, 0
    found = assert_old_or_new(states)
    while kills < KILLS:
        campus, expected = states[found["2"] == states[0][1]["2"]]
        process = forked(campus.run)
        process.join(chance.uniform(0, seconds))
        process.kill()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills += process.exitcode != 0
        found = assert_old_or_new(states)
        mixed += all(found != tables for _, tables in states)
        if kills % 5 == 0:
            assert not campus.run().failed
            found = campus.tables()
            assert found == expected
    assert mixed or KILLS < 50
    assert {file.name for file in (campus.folder / "events").iterdir()} == {f"{id}.parquet" for id in COURSES}


@pytest.mark.parametrize("room", [0, 40_000, 200_000])
def test_a_full_disk_is_reported_and_loses_nothing(states, room):
    (old, _), (new, expected) = states
    old.run()

    def run_without_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        with suppress(Stopped, InputError):
            raise SystemExit(10 + new.run().exit_code)
        raise SystemExit(11)

    process = forked(run_without_room)
    process.join()
    assert process.exitcode == 11
    assert_old_or_new(states)
    assert not new.run().failed
    assert new.tables() == expected


@pytest.mark.usefixtures("mariadb")
def test_a_database_that_stops_mid_read_is_made_good_by_the_next_run(states, monkeypatch):
    (old, before), (_, expected) = states
    old.run()
    with MariaDB() as server:
        campus, fetch = Campus(server.create_database(), old.folder), Database.arrow
        load(small_site(60), campus.url)

        def stop_in_the_second_course(database, query, schema):
            if "courseid = 3" in query:
                server.process.kill()
                server.process.wait()
            return fetch(database, query, schema)

        with monkeypatch.context() as patch:
            patch.setattr(Database, "arrow", stop_in_the_second_course)
            report = campus.run({"moodle.retry_seconds": 0, "run.outages": 1})
        assert (list(report.failed), report.left, report.exit_code) == (["3"], ["4"], 1)
        assert assert_old_or_new(states) == before | {"2": expected["2"]}
        server.start()
        assert not campus.run().failed
        assert campus.tables() == expected
