"""CPU seconds of every command and Python entry point, on a tiny and a large invented course.

Commands are whole processes, start-up included. Functions are timed after a first call has loaded their code.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

import umplugin
from benchmarks.harness import print_table
from umplugin.demo import simulate, write_sqlite
from umplugin.demo.courses import plain_tables, read_course

# Unlike the courses of the demo, the tests and the other benchmarks.
TERM = {"days": 66, "activity": 1.4, "seed": 31}
TINY = 24
FILES = "events.csv posts.csv people.csv grades.csv"
FIRST_RUN = "run {url} --as-of {as_of}"
MINE = "mine sessions.txt --min-count {min_count} --kind closed"
# In order: most read the store that the first run writes.
COMMANDS = (
    "--help",
    "check {url}",
    FIRST_RUN,
    f"{FIRST_RUN} --out pages",
    f"run {FILES} --store from-files",
    "render --out pages",
    "status --set pages.stale_hours=1e9",
    "export students",
    "export preferences",
    "export preferences --format xlsx",
    *(f"evaluate {name}" for name in ("levels", "attention", "recommendations", "behaviours")),
    MINE,
    "backup typed.sqlite",
    "restore typed.sqlite",
    "person export {user}",
    "person erase {user}",
    "block",
)
# Each function's frames, the main one first.
FUNCTIONS = {
    "student_totals": "events people",
    "find_patterns": "events people",
    "match_paths": "events people paths",
    "code_actions": "events people",
    "find_profiles": "events people grades",
    "find_differences": "events people grades",
    "behaviour_features": "events people",
    "find_rules": "events people grades",
    "attention_list": "events people posts",
    "infer_preferences": "events people",
    "recommend": "events people",
    "collaboration_model": "posts people",
    "network_measures": "posts people",
    "evaluate_recommendations": "events people",
    "evaluate_behaviours": "events people grades",
    "mine_sequences": "clicks min_count",
    "cluster_students": "variables",
    "predict_preferences": "known",
}


@dataclass
class Subject:
    """A course as a database, as files in `folder`, and as the arguments of commands and functions."""

    folder: Path
    given: dict

    @classmethod
    def of(cls, students: int, folder: Path) -> "Subject":
        folder.mkdir()
        site = simulate(students, **TERM)
        events, posts, people, grades = tables = plain_tables(read_course(site))
        for name, frame in zip(FILES.split(), tables, strict=True):
            frame.to_csv(folder / name, index=False)
        coded = umplugin.code_actions(events, people=people)
        clicks = coded.rename(columns={"session": "sequence", "code": "item"})
        steps = (clicks["item"].cat.codes.astype(str) + " -1 ").groupby(clicks["sequence"]).sum()
        (folder / "sessions.txt").write_text("-2\n".join([*steps, ""]))
        given = {"events": events, "posts": posts, "people": people, "grades": grades, "clicks": clicks}
        given |= {
            "url": write_sqlite(site, folder / "moodle.sqlite"),
            "as_of": datetime.fromtimestamp(site.as_of, UTC).isoformat(),
            "user": site.students["user"].iloc[0],
            "min_count": max(2, len(steps) // 100),
            "paths": {"revise": '"Notes: *" ; "Quiz *"'},
            "variables": pd.crosstab(coded["user"], coded["code"]),
            "known": umplugin.infer_preferences(events, people=people),
        }
        return cls(folder, given)

    def command(self, line: str, **variables: str) -> float:
        if line.startswith(FIRST_RUN):
            shutil.rmtree(self.folder / "umplugin-store", ignore_errors=True)
        arguments = [sys.executable, "-m", "umplugin", *line.format_map(self.given).split()]
        options = {"cwd": self.folder, "env": os.environ | variables, "stdout": subprocess.DEVNULL}
        return cpu_seconds(lambda: subprocess.run(arguments, check=True, **options))

    def function(self, name: str) -> float:
        main, *others = FUNCTIONS[name].split()
        function, keywords = getattr(umplugin, name), {key: self.given[key] for key in others}

        def call() -> None:
            with suppress(umplugin.Unavailable):
                function(self.given[main], **keywords)

        return cpu_seconds(call)


def cpu_seconds(job: Callable[[], object]) -> float:
    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    job()
    return used() - before


def rows(tiny: Subject, large: Subject, only: str) -> Iterator[tuple[object, ...]]:
    for compiling in ("demo", f"run {FILES} --store warm", MINE):
        tiny.command(compiling)
    for line in COMMANDS:
        if only in line or line == FIRST_RUN:
            name = line.replace(" --as-of {as_of}", "").format(url="URL", min_count="N", user="USER")
            yield f"`umplugin {name}`", f"{tiny.command(line):.2f}", f"{large.command(line):.2f}"
    for name in FUNCTIONS:
        if only in name:
            tiny.function(name)
            yield f"`{name}`", f"{tiny.function(name):.2f}", f"{large.function(name):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000, help="of the large course")
    parser.add_argument("--only", default="", help="time what has this in its name")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sizes = {"tiny": TINY, "large": given.students}
        subjects = [Subject.of(size, Path(folder, name)) for name, size in sizes.items()]
        titles = [
            f"{size:,} students, {len(subject.given['events']):,} events"
            for size, subject in zip(sizes.values(), subjects, strict=True)
        ]
        print_table(["CPU seconds", *titles], rows(*subjects, given.only))


if __name__ == "__main__":
    main()
