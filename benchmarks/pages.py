"""Each page and CSV download over HTTP, for 2,000 students and 60 tasks: just after a run, and again."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.service import COURSE, TEACHER, milliseconds, run, serving, signed
from umplugin.core.catalogue import catalogue
from umplugin.demo import simulate, write_sqlite
from umplugin.demo.syllabus import START
from umplugin.store import Store

STUDENTS, TASKS = 2000, 60
PAGES = ["portlet", "overview", "work", "work?grid_show=missing", "collaboration", "routes", "habits"]
PAGES += ["students", "students?roster_order=-marks", "students/100"]


def add_tasks(file: Path) -> None:
    """Assignments a day and a half apart. A tenth of the class misses each, and a tenth is late."""
    with closing(sqlite3.connect(file)) as moodle, moodle:
        (present,) = moodle.execute("SELECT count(*) FROM mdl_grade_items WHERE itemtype = 'mod'").fetchone()
        for id in range(1000, 1000 + TASKS - present):
            due = START + (id - 999) * 130_000
            name = f"'Exercise sheet {id - 999}'"
            moodle.executescript(f"""
                INSERT INTO mdl_assign (id, course, name, duedate) VALUES ({id}, 2, {name}, {due});
                INSERT INTO mdl_course_modules (id, course, module, instance, section)
                    SELECT {id}, 2, id, {id}, 1 FROM mdl_modules WHERE name = 'assign';
                UPDATE mdl_course_sections SET sequence = sequence || ',{id}' WHERE section = 0;
                INSERT INTO mdl_assign_submission (assignment, userid, status, timemodified)
                    SELECT {id}, id, 'submitted', {due} - 9000 * (8 - abs(random()) % 10)
                    FROM mdl_user WHERE random() % 10;
                INSERT INTO mdl_grade_items
                    (id, courseid, itemtype, itemname, itemmodule, iteminstance, grademax)
                    VALUES ({id}, 2, 'mod', {name}, 'assign', {id}, 100);
                INSERT INTO mdl_grade_grades (itemid, userid, finalgrade, timemodified)
                    SELECT {id}, userid, 40 + abs(random()) % 60, timemodified + 200000
                    FROM mdl_assign_submission WHERE assignment = {id};
            """)


def analysed(folder: Path) -> Path:
    site = simulate(STUDENTS)
    source = write_sqlite(site, folder / "moodle.sqlite")
    add_tasks(folder / "moodle.sqlite")
    run(source, folder / "store", site.as_of)
    return folder / "store"


def measure(store: Path, paths: list[str]) -> None:
    results = Store(store).results
    with serving(store) as connect:

        def timed(path: str, after_a_run: bool) -> float:
            if after_a_run:
                results.set_info(results.info(COURSE))
            return milliseconds(connect(), f"/courses/{COURSE}/{path}", signed(TEACHER))

        print_table(
            ["Request", "After a run, ms", "Again, ms"],
            (
                (path, *(round(min(timed(path, fresh) for _ in range(3))) for fresh in (True, False)))
                for path in paths
            ),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        downloads = [f"export/{name}" for name, table in catalogue().items() if table.exported]
        measure(analysed(Path(folder)), [*PAGES, *downloads])
