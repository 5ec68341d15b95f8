"""Files in shapes that are easy to take for something else."""

import json

import pandas as pd
import pytest

from tests.sources.files.made import log_text, logged, read, roles, write
from umplugin.core.errors import InputError, Question

CLASS = {"31": "Ana Ruiz", "32": "Bo Lind", "33": "Cy Okoro"}
VISITS = [logged(f"2{day}/03/24, 10:0{day}", id, name) for day in (1, 2) for id, name in CLASS.items()]
EDIT = logged("20/03/24, 09:00", "5", "Tess Hale", "updated the 'page' activity with course module id '5'.")
ROLES = dict.fromkeys(CLASS, "student") | {"5": "staff"}


@pytest.mark.parametrize(
    ("case", "students", "staff"),
    [
        ("review-ids-reversed", 3, 1),
        ("date-column-as-person", 3, 0),
        ("extra-userid-column", 3, 1),
        ("no-year-by-student", 3, 0),
        ("json-rows", 3, 1),
        ("legacy-log-report", 3, 1),
        ("xapi-as-grades", 3, 0),
        ("names-only-roster", 3, 1),
    ],
)
def test_shapes_of_public_files(shared, case, students, staff):
    course = read(*(shared.parent / "cases" / case).iterdir(), files__year=2018)
    assert sorted(roles(course).values()) == ["staff"] * staff + ["student"] * students
    assert all(name.replace(" ", "").isalpha() for name in course.people["name"])


@pytest.mark.parametrize("reviewer_first", [True, False])
def test_the_names_say_who_reviewed_whom(tmp_path, reviewer_first):
    reviews = []
    for id, name in CLASS.items():
        first, second = ("5", id) if reviewer_first else (id, "5")
        deed = f"has had their attempt with id '9' reviewed by the user with id '{second}' "
        deed += "for the quiz with course module id '7'."
        reviews.append(logged("23/03/24, 10:00", first, "Tess Hale", deed, affected=name))
    assert roles(read(write(tmp_path / "log.csv", log_text(*VISITS, *reviews)))) == ROLES


def test_an_id_with_several_names_is_refused(tmp_path):
    mixed = [
        logged("23/03/24, 10:00", id, name) for id, name in zip(CLASS, reversed(CLASS.values()), strict=True)
    ]
    with pytest.raises(
        InputError,
        match=r"one id several names, such as 31 \(Ana Ruiz, Cy Okoro\).*taken for a Logs download",
    ):
        read(write(tmp_path / "log.csv", log_text(*VISITS, *mixed)))


def test_more_staff_than_students_is_a_question(tmp_path):
    edits = [
        logged("23/03/24, 10:00", id, CLASS[id], "updated the course with id '2'.") for id in ("31", "32")
    ]
    log = write(tmp_path / "log.csv", log_text(*VISITS, EDIT, *edits))
    with pytest.raises(Question, match=r"more staff \(3\) than students \(1\)"):
        read(log)
    assert roles(read(log, files__students="31,32")) == ROLES


def test_a_person_is_not_a_time(tmp_path):
    file = write(
        tmp_path / "log.csv",
        "user,time,item,who\n09:00,2024-03-21 09:05,a,ana\n10:00,2024-03-21 10:05,a,bo\n",
    )
    with pytest.raises(Question, match="people called '09:00'") as asked:
        read(file)
    assert "who" in asked.value.choices
    assert set(read(file, files__events__user="who").students) == {"ana", "bo"}


def test_a_logs_download_as_json_rows_or_with_a_column_of_ids(tmp_path):
    rows = [*VISITS, EDIT]
    assert roles(read(write(tmp_path / "log.json", json.dumps([rows])))) == ROLES
    frame = pd.read_csv(write(tmp_path / "log.csv", log_text(*rows)))
    frame.insert(1, "userid", [*CLASS, *CLASS, "5"])
    assert roles(read(write(tmp_path / "log.csv", frame.to_csv(index=False)))) == ROLES


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("user,Date,Time,item", "a,21/03/2024,14:05,x"),
        ("user;Time;Date;item", "a;2:05 PM;2024-03-21;x"),
        ("Date,Hour,user,item", "2024-03-21 00:00:00,14:05:00,a,x"),
        (
            "Fecha,Hora,Nombre completo del usuario,Contexto del evento,Nombre evento",
            "21 mar 2024,14:05,a,Página: x,Módulo de curso visto",
        ),
    ],
)
def test_a_date_and_a_time_in_two_columns(tmp_path, header, row):
    course = read(write(tmp_path / "log.csv", f"{header}\n{row}\n"))
    assert course.events["time"].tolist() == [pd.Timestamp("2024-03-21 14:05", tz="UTC").timestamp()]


def test_rows_by_student_without_a_year_begin_after_the_long_break(tmp_path):
    days = ["20 Jan", "5 Dec", "3 Sep", "8 Apr", "10 Feb", "1 Oct", "2 Mar", "15 Nov"]
    rows = "".join(f"s{number // 3},{day} 10:00,x\n" for number, day in enumerate(days))
    times = read(write(tmp_path / "log.csv", "user,time,item\n" + rows), files__year=2022).events["time"]
    assert pd.to_datetime(times, unit="s").dt.year.tolist() == [2022] * 4 + [2023] * 4


@pytest.mark.parametrize("title", ["Student name", "Class of 2024\n\nFull name"])
def test_a_list_of_names_is_the_class(tmp_path, title):
    write(tmp_path / "log.csv", log_text(*VISITS, EDIT))
    write(tmp_path / "class.txt", f"{title}\nRuiz Ana\nBo Lind\nDee Absent\n")
    assert roles(read(tmp_path)) == ROLES | {"33": "other", "Dee Absent": "student"}


@pytest.mark.parametrize("linked", [True, False])
def test_an_old_moodles_report(tmp_path, linked):
    deeds = [
        ("Ana Ruiz", "resource view", "Map"),
        ("Bo Lind", "forum add post", "My secret"),
        ("Tess Hale", "course update mod", "resource 4"),
    ]
    link = " (http://lms/mod/resource/view.php?id=4)"
    rows = [
        f"GEO\t2012 Mai 14 9:0{n}\t192.0.2.1\t{who}\t{what}{link * (linked and n != 1)}\t{about}"
        for n, (who, what, about) in enumerate(deeds)
    ]
    header = "Gespeichert: 15. Mai 2012\nKurs\tZeit\tIP-Adresse\tVollständiger Name\tAktion\tInformation\n"
    course = read(write(tmp_path / "log.txt", header + "\n".join(rows) + "\n"))
    assert roles(course) == {"Ana Ruiz": "student", "Bo Lind": "student", "Tess Hale": "staff"}
    assert course.items["name"].tolist() == ["Course page", "Map"] and len(course.posts) == 1


def test_work_tables_may_be_empty_or_give_deadlines_by_group(tmp_path):
    write(tmp_path / "events.csv", "user,time,item\na,2024-03-21 10:00,x\n")
    write(tmp_path / "people.csv", "user,group\na,Red\nb,Blue\nc,Blue\n")
    write(tmp_path / "submissions.csv", "user,item,time,score\n")
    write(
        tmp_path / "due.csv",
        "item,due,group,user\nLab,2024-03-22,Red,\nLab,2024-03-25,blue,\nLab,2024-03-28,,c\n",
    )
    due = read(tmp_path).deadlines.set_index("user")["time"]
    assert pd.to_datetime(due, unit="s").dt.day.to_dict() == {"a": 22, "b": 25, "c": 28}


def test_namesakes_miss_no_work_that_only_their_unjoined_grades_show(tmp_path):
    names = CLASS | {"34": "Ana Ruiz", "35": "Di Absent"}
    write(tmp_path / "log.csv", log_text(*(logged("21/03/24, 10:00", *each) for each in names.items())))
    marks = dict.fromkeys(names, "70.00 %") | {"35": "-"}
    header = ["First name", "Last name", "Email address", "Assignment: Talk (Percentage)"]
    rows = [[*name.split(), f"{id}@example.org", marks[id], marks[id]] for id, name in names.items()]
    write(tmp_path / "grades.csv", [[*header, "Course total (Percentage)"], *rows])
    course = read(tmp_path)
    assert sorted(course.exempt["user"]) == ["31", "34"]
    assert sorted(course.marks["user"]) == ["32", "33"]
