import os
import pickle
import re
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from filelock import FileLock

from tests.pipeline.support import COURSES, LOG, NOW, QUICK
from umplugin.core.days import DAY
from umplugin.core.entries import Entry
from umplugin.core.errors import Stopped
from umplugin.pipeline.course import Done, Job, attempt
from umplugin.pipeline.workers import Workers
from umplugin.settings.load import settings_from
from umplugin.sources.moodle import MoodleSite
from umplugin.store.typed import TypedStore

EVERY_ANALYSIS = {"run.analyses": []}


def test_processes_and_two_dask_workers_give_the_tables_of_one_process(campus):
    from distributed import LocalCluster

    assert not campus.run(EVERY_ANALYSIS).failed
    alone = campus.tables()
    assert alone["2"]["patterns"]
    assert campus.fresh_tables(EVERY_ANALYSIS | {"run.workers": 2}) == alone
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert campus.fresh_tables(EVERY_ANALYSIS | {"run.scheduler": cluster.scheduler_address}) == alone
        assert all(cluster.get_client().run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("elsewhere", ["processes", "dask"])
def test_workers_move_unchanged_courses_on_as_a_first_run_would(campus, monkeypatch, elsewhere):
    from distributed import LocalCluster

    monkeypatch.setattr("umplugin.pipeline.site.RENEWALS_IN_A_JOB", 1)
    campus.execute(
        "UPDATE mdl_quiz SET timeopen = 0, timeclose = 0",
        f"DELETE FROM {LOG} WHERE timecreated >= {NOW - DAY}",
    )
    campus.run()
    before = campus.tables()
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        where = {"run.scheduler": cluster.scheduler_address} if elsewhere == "dask" else {"run.workers": 2}
        report = campus.run(where, as_of=NOW + DAY // 2)
    assert sorted(report.unchanged) == COURSES
    assert before != campus.tables() == campus.fresh_tables(as_of=NOW + DAY // 2)


def test_a_worker_without_the_store_leaves_nothing_behind(campus):
    settings = settings_from({"store": campus.folder, "run.analyses": QUICK})
    assert isinstance(attempt(MoodleSite(campus.url, settings), Job("2", int(time.time()), settings)), Done)
    assert not campus.folder.exists()


def test_processes_start_from_a_folder_that_they_cannot_enter(campus, monkeypatch, tmp_path):
    # Root enters any folder that exists, so a path that leads nowhere stands for a closed one.
    monkeypatch.chdir(tmp_path)
    getcwd = os.getcwd
    monkeypatch.setattr(os, "getcwd", lambda: getcwd().replace(tmp_path.name, "closed"))
    assert sorted(campus.run({"run.workers": 2}).analysed) == COURSES


class Fatal:
    """Ends the process that unpickles it, as the system does when memory runs out."""

    def __reduce__(self):
        return os._exit, (9,)


def test_a_course_that_kills_its_process_takes_no_other_along(campus):
    settings = settings_from({"store": campus.folder, "run.analyses": QUICK})
    jobs = [Job(id, int(time.time()), settings, [Fatal()] * (id == "2")) for id in COURSES]
    site, finished = MoodleSite(campus.url, settings), {}
    with Workers(settings.run, len(jobs)) as workers:
        for job in jobs:
            workers.submit(partial(attempt, site, job), partial(finished.__setitem__, job.course))
        workers.drain()
    assert {course: isinstance(outcome, Done) for course, outcome in finished.items()} == {
        "2": False,
        "3": True,
        "4": True,
    }


def test_workers_end_with_a_run_that_is_killed(campus):
    run = psutil.Popen(
        [sys.executable, "-m", "umplugin", "run", campus.url, "--store", campus.folder],
        stderr=subprocess.DEVNULL,
    )
    while run.poll() is None and len(children := run.children()) < 3:
        time.sleep(0.05)
    run.send_signal(signal.SIGKILL)
    run.wait()
    _, left = psutil.wait_procs(children, timeout=60)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
    assert not campus.run().failed


def test_a_failing_course_keeps_its_results_and_stops_no_other(campus, monkeypatch):
    campus.run()
    before, load = campus.tables(), MoodleSite.load
    for course, user in ((2, 3), (3, 15)):
        campus.visit(course, user)
    with monkeypatch.context() as patch:
        patch.setattr(MoodleSite, "load", lambda site, id, as_of: {"3": load(site, id, as_of)}[id])
        report = campus.run()
    assert (list(report.failed), list(report.analysed), report.exit_code) == (["2"], ["3"], 1)
    assert campus.tables()["2"] == before["2"]
    assert "KeyError" in campus.store.results.progress_of("2").error
    assert list(campus.run().analysed) == ["2"]
    assert not campus.store.results.progress_of("2").error


def test_a_time_budget_takes_the_stalest_course_first(campus):
    reports = [campus.run({"run.minutes": 1e-9}) for _ in range(4)]
    assert [report.current for report in reports] == [["2"], ["3"], ["4"], ["2"]]
    assert [(len(report.left), report.exit_code) for report in reports] == [(2, 0)] * 4
    assert campus.tables() == campus.fresh_tables()


def test_runs_do_not_overlap(campus):
    with FileLock(campus.store.folder / "run.lock"), pytest.raises(Stopped, match="Another run"):
        campus.run()
    assert not campus.tables()


def test_a_worker_gets_neither_the_secret_nor_what_no_analysis_reads(campus, monkeypatch):
    sent, submit = [], Workers.submit

    def spy(workers, work, record):
        sent.append(pickle.dumps(work))
        return submit(workers, work, record)

    monkeypatch.setattr(Workers, "submit", spy)
    campus.store.typed.put(Entry("2", "context", "4", "personal", {"about": "private words"}, "4", "nobody"))
    campus.run({"secret": "the signing secret"})
    assert len(sent) == 3
    assert not re.search(b"private words|the signing secret|umplugin-invented-site", b"".join(sent))


def test_the_record_of_erasures_is_not_read_again_for_each_course(campus, monkeypatch):
    for user in range(1000, 1200):
        campus.store.typed.put(Entry("", "erasure", "", f'["{user}", ""]', 1, readers="nobody"))
    read, entries = [], TypedStore.entries

    def counting(*arguments, **where):
        read.append(where.get("kind"))
        return entries(*arguments, **where)

    monkeypatch.setattr(TypedStore, "entries", counting)
    campus.run(course="2")
    counts = []
    for gap, course in ((20, "2"), (25, None)):
        read.clear()
        campus.run({"sessions.gap_minutes": gap}, course=course)
        counts.append(read.count("erasure"))
    assert counts[0] == counts[1]


def test_a_fault_is_logged_with_its_traceback_and_without_its_data(campus, monkeypatch, caplog):
    def faulty(inputs):
        raise KeyError(inputs.course.people["name"].iloc[0])

    campus.execute("UPDATE mdl_user SET lastname = 'Nameless'")
    monkeypatch.setattr("umplugin.features.activity.sessions.analyse", faulty)
    said = "".join(campus.run().problems())
    assert "in faulty" in caplog.text and "KeyError" in said
    assert "Nameless" not in caplog.text + said
