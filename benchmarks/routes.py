"""Times patterns, expected paths and the Routes page on simulated courses of growing size.

python -m benchmarks.routes [STUDENTS...]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import best_seconds, print_table
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course, run_analysis
from umplugin.demo.courses import simulated_course
from umplugin.pipeline.crawl import FileLinks
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Store
from umplugin.store.encoding import encode
from umplugin.views.pages import find_page
from umplugin.views.render import render_page
from umplugin.views.view import View
from umplugin.views.viewer import owner

RUNS = 3
# Never completed, with every state alive at every event: near the most that a path can cost.
WIDEST_PATH = "(" + " || ".join("*" * 10) + ") ; nowhere"


def analysis_seconds(course, name, earlier=(), settings=None, runs=RUNS):
    """Each run has a study of its own, since a study remembers what it has mined."""
    studies = [Inputs(course, settings or Settings()) for _ in range(runs)]
    for inputs in studies:
        assert len(inputs.events.time)
        analyse_course(inputs, earlier)
    return best_seconds(lambda: run_analysis(name, studies.pop()), runs)


def page_seconds(course):
    """The first view after a run, which totals the students' rows."""
    results = encode(analyse_course(Inputs(course), ["roster", "stops", "patterns", "paths"]))
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder), create=True)

        def first_view():
            store.results.write(CourseInfo(course.id, course.name, course.timezone, course.as_of), results)
            with store.results.reading(course.id) as snapshot:
                view = View(snapshot, store.typed, owner(), Settings(), FileLinks(snapshot.info))
                return best_seconds(lambda: render_page(view, find_page("routes", "teacher")), 1)

        return min(first_view() for _ in range(RUNS))


def measure(students):
    course = simulated_course(students)
    return (
        students,
        len(course.events),
        analysis_seconds(course, "patterns"),
        analysis_seconds(course, "paths", ["patterns"]),
        analysis_seconds(course, "paths", ["patterns"], Settings(paths={"widest": WIDEST_PATH}), runs=1),
        page_seconds(course),
    )


if __name__ == "__main__":
    header = ["Students", "Events", "Patterns, s", "Section paths, s", "Widest path, s", "Page, s"]
    print_table(header, map(measure, map(int, sys.argv[1:] or [60, 500, 5000])))
