"""Blocks are answered whatever else the store and the service are doing."""

import gc
import sqlite3
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.served import COURSE
from umplugin.store import Store
from umplugin.store.encoding import Encoded
from umplugin.store.typed import TypedStore


def test_old_runs_leave_the_memory(served):
    client, results, sizes = served.client(), Store(served.store).results, []
    tracemalloc.start()
    for _ in range(8):
        results.write(results.info(COURSE), Encoded(), keep_others=True)
        client.get(f"/courses/{COURSE}/export/preferences", headers=served.headers("teacher"))
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < 1.3 * sizes[1]


def test_a_block_does_not_wait_for_a_busy_store(served):
    client = served.client()
    with closing(sqlite3.connect(served.store / "typed.sqlite")) as writer, ThreadPoolExecutor() as pool:
        writer.execute("BEGIN IMMEDIATE")
        shown = pool.submit(client.get, f"/courses/{COURSE}/portlet", headers=served.headers("student"))
        try:
            assert "You might open next" in shown.result(timeout=20).text
        finally:
            writer.rollback()
    served.get("student", "portlet")
    assert Store(served.store).typed.entries(kind="prompt")


def test_a_full_disk_stops_forms_and_not_blocks(served, monkeypatch, caplog):
    def full(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    monkeypatch.setattr(TypedStore, "put", full)
    assert served.get("student", "portlet").status_code == 200
    assert served.post("student", "context", {"about": "words"}).status_code == 503
    assert "Free some space" in caplog.text


def test_a_large_download_is_written_by_another_process(served, monkeypatch):
    here = []
    monkeypatch.setattr("umplugin.views.export._xlsx", lambda rows: here.append(threading.get_ident()) or b"")
    assert served.get("teacher", "export/preferences?format=xlsx").data.startswith(b"PK")
    assert not here


def test_a_fault_is_logged_with_its_place_and_without_its_data(served, monkeypatch, caplog):
    def faulty(view, *_):
        raise KeyError(view.names[served.student])

    monkeypatch.setattr("umplugin.views.view.View.team_entries", faulty)
    assert served.get("student", f"students/{served.student}").status_code == 500
    assert "in faulty" in caplog.text and "KeyError" in caplog.text
    assert f"-x{served.student}x" not in caplog.text and f"students/{served.student}" not in caplog.text
