"""From sending a form until its page shows the effect, over HTTP, with the kernels compiled."""

import json
import tempfile
import time
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.service import TEACHER, call, run, serving
from umplugin.demo import simulate, write_sqlite

SIZES = (200, 2000)


def changes(connection):
    """Each form with its fields, its page, and what that page says only once the results are there."""
    rows = json.loads(call(connection, TEACHER, "export/collaboration?format=json")[1])[:40]
    labels = {f"label_{row['user']}": 9 - min(row["n_msg"] // 2, 8) for row in rows}
    path = {"expression": '"Notes: *" ; "Quiz *"'}
    gain = {"pre": "Starting quiz", "post": "Quiz 3: Drawing conclusions"}
    return {
        "The first after the service starts (a path)": (
            "path",
            path | {"name": "A"},
            "routes",
            "<strong>A</strong>",
        ),
        "A path": ("path", path | {"name": "B"}, "routes", "<strong>B</strong>"),
        "40 labels": ("labels", labels, "collaboration", "Agreement with the labels"),
        "What measures doing well": ("options", {"outcome": "Starting quiz"}, "habits", "grade in “Starting"),
        "A gain test": ("gain_tests", gain, "habits", "gain from"),
    }


def measure(students):
    site = simulate(students, days=74, seed=5)
    with tempfile.TemporaryDirectory() as folder:
        run(write_sqlite(site, Path(folder, "moodle.sqlite")), Path(folder, "store"), site.as_of)
        with serving(Path(folder, "store")) as connect:
            for name, (form, fields, page, effect) in changes(connect()).items():
                started = time.perf_counter()
                assert call(connect(), TEACHER, form, fields)[0] == 303
                while b"not ready yet" in (
                    shown := call(connect(), TEACHER, f"{page}?saved=clusters&behind=1")[1]
                ):
                    time.sleep(0.05)
                assert effect.encode() in shown
                yield name, time.perf_counter() - started


if __name__ == "__main__":
    seconds = [dict(measure(size)) for size in SIZES]
    print_table(
        ["Seconds", *(f"{size:,} students" for size in SIZES)],
        ([name, *(each[name] for each in seconds)] for name in seconds[0]),
    )
