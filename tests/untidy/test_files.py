"""The same rules, where the course comes from files."""

import pandas as pd
from click.testing import CliRunner

from tests.sources.files.made import download, logged, notes, read, roles, write
from umplugin.analysis.inputs import Inputs
from umplugin.cli import cli
from umplugin.core.days import DAY
from umplugin.features.attention.ranking import Ranking
from umplugin.store import Store

MONDAY = 1_709_542_800
NAMES = [
    f"{first} Example" for first in ("Ada", "Bruno", "Chiara", "Dmitri", "Ewa", "Farouk", "Grit", "Hye-jin")
]


def events(path, rows):
    return write(
        path / "events.csv", [("user", "time", "item"), *((user, time, "Notes") for user, time in rows)]
    )


def visits(users, days):
    """Rows of a Logs download, newest first."""
    times = (
        (user, pd.Timestamp(MONDAY + day * DAY + user * 600, unit="s")) for day in days for user in users
    )
    return [logged(str(time), user, f"Student {user}") for user, time in times][::-1]


def test_a_graded_student_who_has_not_come_is_in_the_class_and_a_misspelt_one_is_not(tmp_path):
    log = events(tmp_path, [(name, MONDAY + day * DAY) for name in NAMES for day in (0, 1, 7)])
    graded = [*NAMES[1:], "Adda Example", "Zacharias Quill"]
    course = read(log, write(tmp_path / "grades.csv", [("user", "grade"), *((name, 5) for name in graded)]))
    assert set(roles(course)) == {*NAMES, "Zacharias Quill"}
    assert Ranking(Inputs(course)).table(True).query("flagged")["user"].tolist() == ["Zacharias Quill"]


def test_one_row_from_the_future_moves_nothing(tmp_path):
    course = read(events(tmp_path, [("a", MONDAY), ("b", MONDAY + 60), ("a", 2_600_000_000)]))
    assert (course.as_of, dict(course.dropped)) == (MONDAY + 60, {"dated in the future": 1})


def test_a_reset_in_a_download_counts_only_with_a_new_class(tmp_path):
    reset = logged("2024-03-14 12:00:00", 2, "Teacher", "", context="Course: Data")
    reset[5:7] = "Course reset ended", "The reset of the course with id '2' has ended."
    for later, kept in ((range(7, 12), 100), (range(17, 22), 50)):
        rows = [*visits(later, range(11, 21)), reset, *visits(range(7, 12), range(10))]
        assert len(read(download(tmp_path / "logs.csv", rows)).events) == kept


def test_last_years_class_in_a_download_is_left_out(tmp_path):
    rows = visits(range(17, 22), range(364, 380)) + visits(range(7, 12), range(30))
    course = read(download(tmp_path / "logs.csv", rows))
    assert course.students.tolist() == ["17", "18", "19", "20", "21"] and "5 former students" in notes(course)


def test_the_percentage_of_a_grades_download_is_the_outcome(tmp_path):
    header = ["First name", "Last name", "Email address", "Course total (Real)", "Course total (Percentage)"]
    grades = [
        header,
        ["Ada", "Example", "a@example.invalid", "190", "76.00 %"],
        ["Bruno", "Example", "b@example.invalid", "402", "67.00 %"],
    ]
    course = read(
        events(tmp_path, [(name, MONDAY) for name in NAMES[:2]]), write(tmp_path / "grades.csv", grades)
    )
    assert Inputs(course).outcome(undated=True).tolist() == [76, 67]


def test_a_time_without_an_offset_is_in_the_zone_that_a_backup_shows(shared, tmp_path):
    backup = shared / "moodle-site" / "downloads" / "backup_course2.mbz"
    arguments = [
        "run",
        str(backup),
        "--as-of",
        "2025-09-22T08:00",
        "--only",
        "sessions",
        "--store",
        str(tmp_path),
    ]
    assert CliRunner().invoke(cli, arguments).exit_code == 0
    assert Store(tmp_path).results.info("2").as_of == pd.Timestamp("2025-09-22T08:00+02:00").timestamp()
