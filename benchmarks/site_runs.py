"""Watching a run: its time, the memory of all its processes, and the plans of its queries."""

import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from unittest.mock import patch

import psutil

from umplugin.pipeline.request import Request
from umplugin.pipeline.run import run
from umplugin.settings.load import settings_from
from umplugin.sources.database.connection import Database


class Measured(NamedTuple):
    seconds: float
    megabytes: float


def measured_run(url, store, as_of, *options):
    """The command, start-up included. Memory is the peak of the summed resident sizes."""
    moment = datetime.fromtimestamp(as_of, UTC).isoformat()
    command = [sys.executable, "-m", "umplugin", "run", url, "--store", str(store), "--as-of", moment]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([*command, "--quiet", *options])
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
            process.wait(0.2)
    if process.wait():
        raise SystemExit("The run failed.")
    return Measured(time.perf_counter() - started, peak / 1e6)


def log_scans(url, store, as_of, analyses):
    """How many queries a run sends about the log, and those whose plan reads the whole table."""
    settings = settings_from({"store": store, "run.workers": 1, "run.analyses": analyses})
    with (
        patch.object(Database, "result", autospec=True, side_effect=Database.result) as small,
        patch.object(Database, "arrow", autospec=True, side_effect=Database.arrow) as large,
    ):
        report = run([url], Request(settings, as_of=datetime.fromtimestamp(as_of, UTC)))
    assert report.analysed
    assert not report.failed
    sent = [call.args[:2] for call in small.call_args_list + large.call_args_list]
    about_log = [(database, query) for database, query in sent if "logstore_standard_log" in query]
    return len(about_log), [query for database, query in about_log if _scans(database, query)]


def _scans(database, query):
    """Reading a whole index and fetching each row counts as a scan too."""
    plan = database.rows(f"EXPLAIN {query}")
    if database.dialect == "mysql":
        steps = [step for step in plan if "logstore" in (step.table or "")]
        counting = [
            step.type == "index" and step.key != "PRIMARY" and "Using index" in step.Extra for step in steps
        ]
        return any(
            step.type in ("ALL", "index") and not only for step, only in zip(steps, counting, strict=True)
        )
    lines = [line for (line,) in plan]
    return any(
        "logstore" in line and ("Seq Scan" in line or ("Index Scan" in line and "Index Cond" not in after))
        for line, after in zip(lines, [*lines[1:], ""], strict=True)
    )
