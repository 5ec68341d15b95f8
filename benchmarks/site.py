"""A university's runs, beside the time that pandas needs just to fetch its log.

    python -m benchmarks.site [--courses 500] [--url URL --tenth-url URL]

It loads simulated sites into throwaway servers, which takes about ten minutes. A MariaDB database named by
--url is filled if it is empty and else used as it is; the rows added to it are removed at the end.
"""

import argparse
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd
import sqlalchemy as sa

from benchmarks.harness import print_table
from benchmarks.site_runs import log_scans, measured_run
from tests.servers import MariaDB, PostgreSQL
from umplugin.core.days import DAY, HOUR
from umplugin.demo import load, simulate
from umplugin.demo.campus import SITE_IDENTIFIER
from umplugin.demo.syllabus import END

LOG = "mdl_logstore_standard_log"
# The columns that umplugin reads.
COLUMNS = (
    "eventname, contextlevel, contextinstanceid, objectid, userid, courseid, anonymous, origin, realuserid"
)
CORE = ("--only", "collaboration,network,patterns")
PIECE = 500_000


def prepared(url, courses):
    """A site whose courses are all still running, so that each needs its refresh in every run."""
    engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
    if not sa.inspect(engine).get_table_names():
        load(simulate(40 * courses, courses=courses, class_size=100, activity=1.02), url)
    with engine.connect() as connection:
        if (
            connection.scalar(sa.text("SELECT value FROM mdl_config WHERE name = 'siteidentifier'"))
            != SITE_IDENTIFIER
        ):
            raise SystemExit("That database is not a simulated site, and the benchmark writes to it.")
        connection.execute(sa.text(f"UPDATE mdl_course SET enddate = {END + 28 * DAY} WHERE id > 1"))
    return engine


def fetch_with_pandas(engine):
    started, rows = time.perf_counter(), 0
    for first in range(0, pd.read_sql(f"SELECT MAX(id) FROM {LOG}", engine).iloc[0, 0], PIECE):
        query = f"SELECT id, timecreated, {COLUMNS} FROM {LOG} WHERE id > {first} AND id <= {first + PIECE}"
        rows += len(pd.read_sql(query, engine))
    return time.perf_counter() - started, rows


@contextmanager
def new_activity(engine, every=10, hour=None):
    """One course in so many lives its last day again, or all of it within one hour of the next."""
    with engine.connect() as connection:
        courses = connection.scalars(sa.text(f"SELECT id FROM mdl_course WHERE id % {every} = 0")).all()
        recent = f"courseid IN ({', '.join(map(str, courses))}) AND timecreated >="
        copied = f"{COLUMNS}, edulevel, contextid"
        time = f"timecreated + {DAY}" if hour is None else f"{END + hour * HOUR} + timecreated % {HOUR}"
        try:
            connection.exec_driver_sql(
                f"INSERT INTO {LOG} ({copied}, timecreated) SELECT {copied}, {time} FROM {LOG} "
                f"WHERE {recent} {END - DAY} AND timecreated < {END}",
                execution_options={"no_parameters": True},
            )
            yield
        finally:
            connection.exec_driver_sql(f"DELETE FROM {LOG} WHERE {recent} {END}")


def timings(url, tenth_url, courses, folder):
    engine, tenth = prepared(url, courses), prepared(tenth_url, courses // 10)
    measured_run(tenth_url, folder / "compiled", END, "--course", "2")
    pandas, rows = fetch_with_pandas(engine)
    yield f"pandas.read_sql, {rows:,} rows", pandas, "", ""
    first = measured_run(url, folder / "store", END + 9 * HOUR)
    yield "First run", first.seconds, f"{first.seconds / pandas:.2f} of pandas", first.megabytes
    with new_activity(engine, every=1, hour=9):
        for label, hour in (("An hour later, with activity in every course", 10), ("Then with none", 11)):
            run = measured_run(url, folder / "store", END + hour * HOUR)
            yield label, run.seconds, f"{run.seconds / first.seconds:.2f} of the first", run.megabytes
    core = measured_run(url, folder / "core", END, *CORE)
    yield f"First run, {CORE[1]}", core.seconds, f"{core.seconds / pandas:.2f} of pandas", core.megabytes
    tenth.dispose()


def plans(url, store):
    engine = prepared(url, 50)
    if not store.exists():
        measured_run(url, store, END, *CORE)
    with new_activity(engine):
        queries, scans = log_scans(url, store, END + 3 * DAY, CORE[1].split(","))
    return engine.dialect.name, queries, len(scans)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", type=int, default=500)
    parser.add_argument("--url")
    parser.add_argument("--tenth-url")
    given = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if not (given.url and given.tenth_url):
            server = stack.enter_context(MariaDB("--innodb-buffer-pool-size=7G", "--innodb-log-file-size=2G"))
        url, tenth_url = (each or server.create_database() for each in (given.url, given.tenth_url))
        header = ["Run", "Seconds", "Ratio", "Peak MB, all processes"]
        print_table(header, timings(url, tenth_url, given.courses, folder))
        size = sum(file.stat().st_size for file in (folder / "store").rglob("*"))
        print(f"\nThe store takes {size / 1e6:,.0f} MB.\n")
        postgresql = stack.enter_context(PostgreSQL()).create_database()
        stores = {url: folder / "core", postgresql: folder / "postgresql"}
        header = ["Server", "Log queries in a later run", "Whole-table scans"]
        print_table(header, (plans(*pair) for pair in stores.items()))


if __name__ == "__main__":
    main()
