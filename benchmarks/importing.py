"""Importing 3M log rows from MariaDB, against pandas.read_sql over PyMySQL.

python -m benchmarks.importing [URL...]

Without URLs, it simulates two sites in a throwaway server.
Each side runs in a new process, timed after its imports. pandas fetches the same rows and columns.
umplugin connects, counts the rows, writes the mirror, and in a second figure builds every Course.
"""

import multiprocessing
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import sqlalchemy as sa

from benchmarks.harness import print_table
from tests.servers import MariaDB
from umplugin.demo import load, simulate
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.moodle.schema import OPTIONAL

LOG = "logstore_standard_log"
ROWS, ROWS_A_STUDENT = 3_050_000, 365


def with_pandas(url):
    query = f"SELECT id, {', '.join(OPTIONAL[LOG].split())} FROM mdl_{LOG} WHERE courseid + 0 > 1"
    return len(pd.read_sql(query, sa.create_engine(url)))


def with_umplugin(url, build_courses):
    with tempfile.TemporaryDirectory() as store:
        site, now = MoodleSite(url, Settings(store=store)), 2**31
        courses = site.fingerprints(site.course_ids(), now)
        site.prefetch(courses)
        if build_courses:
            built = (site.load(id, now) for id in courses)
            return sum(len(course.events) + sum(course.dropped.values()) for course in built)
        return sum(pq.read_metadata(site.mirror.path(id)).num_rows for id in courses)


def measured(job, *arguments):
    started = time.perf_counter()
    rows = job(*arguments)
    seconds = time.perf_counter() - started
    # Unlike getrusage, this does not inherit the parent's peak.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return rows, seconds, int(peak[1]) // 1024


def in_new_process(*job):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measured, *job).result()


def compare(name, url):
    theirs = in_new_process(with_pandas, url)
    yield name, "pandas.read_sql", *theirs, 1.0
    for label, build_courses in (("umplugin, to the mirror", False), ("umplugin, to Courses", True)):
        ours = in_new_process(with_umplugin, url, build_courses)
        yield name, label, *ours, theirs[1] / ours[1]


def simulated_sites():
    students = ROWS // ROWS_A_STUDENT
    with MariaDB("--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G") as server:
        for name, size in (("courses of 100", 100), ("one course", students)):
            url = server.create_database()
            load(simulate(students, courses=students // size, class_size=size), url)
            yield name, url


def main(urls):
    sites = [(sa.make_url(url).database, url) for url in urls] or simulated_sites()
    rows = (row for site in sites for row in compare(*site))
    print_table(("Site", "Reader", "Rows", "Seconds", "Peak MB", "Speed-up"), rows)


if __name__ == "__main__":
    main(sys.argv[1:])
