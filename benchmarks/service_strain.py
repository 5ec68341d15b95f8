"""The service with 2,000 students: its memory over 200 runs, and a block's wait during large downloads."""

import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.service import COURSE, TEACHER, Server, call, milliseconds, run, serving, signed
from umplugin.demo import simulate, write_sqlite
from umplugin.store import Store
from umplugin.store.encoding import Encoded

PAGES = ("overview", "collaboration", "routes", "habits", "students")


def memory_over_runs(server: Server, store: Path) -> dict[int, float]:
    results, sizes = Store(store).results, {}
    for number in range(1, 201):
        info = results.info(COURSE)
        assert info
        # To the service, this is a new run.
        results.write(info, Encoded(), keep_others=True)
        assert all(call(server(), TEACHER, page)[0] == 200 for page in PAGES)
        sizes[number] = server.megabytes()
    return {number: sizes[number] for number in (1, 25, 50, 100, 200)}


def waits_during_downloads(server: Server, students: list[str], format: str) -> list[float]:
    viewers = cycle([viewer for user in students for viewer in (TEACHER, {"sub": user, "role": "student"})])
    waits = []
    with ThreadPoolExecutor(4) as pool:
        downloads = [
            pool.submit(call, server(), TEACHER, f"export/preferences?format={format}") for _ in range(4)
        ]
        while not all(download.done() for download in downloads):
            waits.append(milliseconds(server(), f"/courses/{COURSE}/portlet", signed(next(viewers))))
    assert all(download.result()[0] == 200 for download in downloads)
    return waits


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site, store = simulate(2000, days=74), Path(folder, "store")
        run(write_sqlite(site, Path(folder, "moodle.sqlite")), store, site.as_of)
        with serving(store) as server:
            print_table(["Runs", "MB"], memory_over_runs(server, store).items())
            students = site.students["user"].tolist()
            waits = {format: waits_during_downloads(server, students, format) for format in ("xlsx", "csv")}
            print_table(
                ["Four downloads as", "Blocks", "Median, ms", "Longest, ms"],
                (
                    (format, len(times), statistics.median(times), max(times))
                    for format, times in waits.items()
                ),
            )


if __name__ == "__main__":
    main()
