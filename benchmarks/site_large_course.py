"""Time and memory for one course of 10,000 students and 5M events, read from MariaDB."""

import tempfile
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.site_runs import measured_run
from tests.servers import MariaDB
from umplugin.demo import load, simulate
from umplugin.pipeline.stored import stored_inputs
from umplugin.settings import Settings


def main():
    site = simulate(10_000, activity=1.45)
    with MariaDB("--innodb-buffer-pool-size=3G") as server, tempfile.TemporaryDirectory() as folder:
        url = server.create_database()
        load(site, url)
        measured = measured_run(url, folder, site.as_of)
        course = stored_inputs(Settings(store=Path(folder))).course
    row = len(course.students), len(course.events), *measured
    print_table(["Students", "Events", "Seconds", "Peak MB"], [row])


if __name__ == "__main__":
    main()
