"""The downloads of a real Moodle against the figures worked out from its database."""

import json
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.sources.files.made import events, notes, read, roles
from umplugin.analysis.inputs import Inputs
from umplugin.core.errors import InputError
from umplugin.features.collaboration import model as collaboration

MADRID = {"timezone": "Europe/Madrid"}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "moodle-site" / "downloads"


@pytest.fixture(scope="module")
def forums(folder):
    return [folder / f"forum_export_{name}.csv" for name in ("cafe", "general", "news", "qanda", "team")]


@pytest.fixture(scope="module")
def expected(folder):
    return pd.read_csv(folder.parent / "expected-course-2.csv", dtype={"user": str}).set_index("user")


def assert_indicators(course, expected):
    found = next(
        rows for table, rows in collaboration.analyse(Inputs(course)).items() if table.name == "collaboration"
    )
    columns = [column for column in expected if column.endswith(("_thrd", "_msg"))]
    assert len(columns) == 12
    np.testing.assert_allclose(
        found.set_index("user").loc[expected.index, columns], expected[columns], atol=1e-6
    )


@pytest.mark.parametrize(
    ("log", "settings"),
    [
        ("logs_course2.csv", {}),
        ("logs_course2.xlsx", MADRID),
        ("logs_course2.json.gz", MADRID),
        ("logs_course2_teacher2_new_york_tz.csv.gz", MADRID | {"files__timezone": "America/New_York"}),
    ],
)
def test_logs_with_forum_exports(folder, forums, expected, log, settings):
    course = read(folder / log, *forums, **settings)
    assert course.events["user"].value_counts()[expected.index].tolist() == expected["events"].tolist()
    assert_indicators(course, expected)
    assert "no export" not in notes(course)


def test_a_log_without_descriptions_joins_the_exports_by_name(folder, forums, expected, tmp_path):
    log = pd.read_csv(folder / "logs_course2.csv", dtype=str).drop(columns=["Description", "Origin"])
    log.assign(Time=log["Time"].str[:-3]).to_csv(tmp_path / "logs.csv", index=False)
    course = read(tmp_path / "logs.csv", *forums)
    # Those who never posted have no id in any file.
    assert_indicators(course, expected[expected["n_msg"] > 0])
    assert course.events["user"].value_counts()["7"] == expected["events"]["7"]
    assert "share the name: Alex Kim" in notes(course)
    assert "Team forum" not in notes(course)


def test_logs_alone_give_approximate_posts(folder):
    course = read(folder / "logs_course2.csv")
    assert not course.replies_known
    assert "approximate" in notes(course)
    assert {user for user, role in roles(course).items() if role == "staff"} == {"2", "3", "4", "5", "6"}


def test_a_forum_without_an_export_is_named(folder, forums):
    assert "not counted: Team forum." in notes(read(folder / "logs_course2.csv", *forums[:-1]))


def test_readable_dates_give_the_same_posts(folder):
    exact = read(folder / "forum_export_general.csv").posts
    readable = read(folder / "forum_export_general_humandates_striphtml.csv", **MADRID).posts
    assert dict(zip(readable["post"], readable["time"], strict=True)) == dict(
        zip(exact["post"], exact["time"] // 60 * 60, strict=True)
    )


def test_grades_are_the_roster_and_namesakes_are_not_guessed(folder, expected):
    course = read(*(folder / f"{name}_course2.csv" for name in ("logs", "grades", "participants")))
    assert set(course.students) == set(expected.index)
    totals = course.grades[course.grades["name"] == ""].set_index("user")["grade"]
    assert totals["29"] == 218.25
    assert not {"15", "16"} & {*totals.index, *course.members["user"]}
    assert "share the name: Alex Kim" in notes(course)


def test_addresses_tell_namesakes_apart(folder):
    course = read(folder / "backup_course2.mbz", folder / "grades_course2.csv")
    assert "share the name" not in notes(course)


def test_grades_in_an_unknown_language(folder, tmp_path):
    grades = pd.read_csv(folder / "grades_course2.csv", dtype=str)
    grades.columns = [*"abcdef", *(f"Koe: {n} (Tod.)" for n in range(7)), "Osa (Tod.)", "Yht. (Tod.)", "z"]
    grades.to_csv(tmp_path / "grades.csv", index=False)
    found = read(folder / "logs_course2.csv", tmp_path / "grades.csv").grades
    assert found.set_index(["user", "name"])["grade"]["29", ""] == 218.25


def members(folder):
    with tarfile.open(folder / "backup_course2.mbz") as backup:
        return {member.name: backup.extractfile(member).read() for member in backup if member.isfile()}


def as_zip(path, files):
    with zipfile.ZipFile(path, "w") as backup:
        for name, content in files.items():
            backup.writestr(name, content)
    return path


def test_backup(folder, expected, tmp_path):
    course = read(folder / "backup_course2.mbz")
    assert list(course.students) == list(expected.index)
    assert_indicators(course, expected)
    truth = json.loads((folder.parent / "truth.json").read_text("utf-8"))
    open_to = course.items.set_index("item")["open_to"]
    for name, state in {"hidden": "none", "restricted_group": "some", "in_subsection": "all"}.items():
        assert open_to[str(truth["traps"]["activities"][name]["cmid"])] == state
    assert course.dropped["anonymous"] == truth["courses"]["2"]["totals"]["log_anonymous"]
    assert events(read(as_zip(tmp_path / "zipped.mbz", members(folder)))) == events(course)


def test_backups_without_logs_users_or_an_end(folder, tmp_path):
    files = {name: content for name, content in members(folder).items() if "logstores" not in name}
    course = read(as_zip(tmp_path / "a.mbz", files))
    assert (course.has_log, len(course.posts)) == (False, 1134)
    del files["users.xml"]
    with pytest.raises(InputError, match="without users"):
        read(as_zip(tmp_path / "b.mbz", files))
    (tmp_path / "c.mbz").write_bytes((folder / "backup_course2.mbz").read_bytes()[:50_000])
    with pytest.raises(InputError, match="truncated"):
        read(tmp_path / "c.mbz")
