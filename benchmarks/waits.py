"""Static pages beside the run that they show, and the first demo beside the second.

Wall time of whole commands.
"""

import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.harness import SHARED, best_seconds, print_table
from umplugin.demo import simulate, write_sqlite


def seconds(folder: Path, *arguments: object, **variables: str) -> float:
    command = [sys.executable, "-m", "umplugin", *map(str, arguments)]
    options = {"cwd": folder, "env": os.environ | variables, "stdout": subprocess.DEVNULL}
    return best_seconds(lambda: subprocess.run(command, check=True, **options), repeats=1)


def rows(folder: Path):
    cache = {"NUMBA_CACHE_DIR": str(folder / "numba")}
    first, second = (seconds(folder, "demo", "--out", name, **cache) for name in ("first", "second"))
    yield "The first demo, over the second", first, second, first / second
    site = simulate(2000, days=66)
    as_of = datetime.fromtimestamp(site.as_of, UTC).isoformat()
    sources = {
        "OULAD BBB": [SHARED / "oulad" / "bbb-2013b"],
        "2,000 students in 400 teams": [write_sqlite(site, folder / "moodle.sqlite"), "--as-of", as_of],
    }
    for name, source in sources.items():
        # The first compiles what the demo did not need.
        run = [seconds(folder, "run", *source, "--store", f"{name} {turn}", **cache) for turn in (1, 2)][1]
        pages = seconds(folder, "render", "--store", f"{name} 2", "--out", f"{name} pages")
        yield f"Static pages of {name}, over its run", pages, run, pages / run


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Wait", "Seconds", "Beside", "Ratio"], rows(Path(scratch)))
