import re
from gettext import NullTranslations

import numpy as np
import pandas as pd
import pytest

from tests.sources.files.made import download, events, logged, notes, read, roles, write
from umplugin.analysis.events import student_events_of
from umplugin.core.errors import InputError
from umplugin.core.phrases import say
from umplugin.settings import Settings
from umplugin.sources.files import course_from_frames

EVENTS = (
    "user,time,action,item\n1,2024-03-01 10:00,open,a\n2,2024-03-01 09:00,run,\n3,2024-03-01 11:00,open,a\n"
)
TEN = 1709287200


def test_tables_make_one_course(tmp_path):
    write(tmp_path / "a.csv", EVENTS)
    write(
        tmp_path / "b.csv", "user,name,role,group\n1,Ana,Student,x\n1,Ana,student,y\n2,Bo,Teacher,\n4,Cy,,x\n"
    )
    write(tmp_path / "c.csv", "user;grade\n1;7,5\n4;absent\nnobody;3\n")
    write(tmp_path / "notes.txt", "Nothing to read here")
    course = read(tmp_path)
    assert events(course, "user time action item")[:2] == [
        ("2", TEN - 3600, "run", ""),
        ("1", TEN, "open", "a"),
    ]
    assert course.name == tmp_path.name
    assert roles(course) == {"1": "student", "2": "staff", "3": "other", "4": "student"}
    assert course.members.to_numpy().tolist() == [["x", "1"], ["y", "1"], ["x", "4"]]
    assert course.grades[["user", "grade"]].to_numpy().tolist() == [["1", 7.5]]
    for said in ("left out: nobody", "line 3 ('absent')", "notes.txt"):
        assert said in notes(course)


def test_ids_that_look_alike_stay_apart(tmp_path):
    write(tmp_path / "events.csv", f"user,time,action\na1,{TEN},open\n")
    write(tmp_path / "grades.csv", "user,grade\na-1,3\na1,4\nA1,5\n")
    assert read(tmp_path).grades[["user", "grade"]].to_numpy().tolist() == [["a1", 4]]


def test_threads_follow_from_parents(tmp_path):
    rows = ["a,,1", "b,a,2", "c,b,1", "d,gone,2", "e,d,1", "f,g,1", "g,f,2"]
    path = write(tmp_path / "p.csv", "post,parent,user,time\n" + "".join(f"{row},{TEN}\n" for row in rows))
    posts = read(path).posts
    assert posts["thread"].tolist()[:5] == ["a", "a", "a", "gone", "gone"]
    assert (posts["parent"] == "").sum() == 1
    assert read(path, files__absent_parent_starts_thread=True).posts["thread"].tolist()[3:5] == ["d", "d"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("user,role\n1,wizard\n", "files.staff_roles"),
        ("user,grade\n1,5\n1,6\n", "several grades, at lines 2, 3"),
        ("user,grade\n1,good\n2,weak\n", "no grade that is a number"),
        ('user,grade\n1,"1,234"\n', "decimals or thousands"),
        ("user,grade\n1.23457E+15,5\n", "rounded the ids"),
        ("user,grade\n1,5,5\n2,6,5\n", "more cells than the header"),
        (f"post,parent,user,time\n1,,1,{TEN}\n1,,2,{TEN}\n", "share an id"),
    ],
)
def test_what_cannot_be_told_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "events.csv", EVENTS), write(tmp_path / "table.csv", table))


def test_data_frames_keep_their_ids_and_zones():
    time = pd.to_datetime(["2024-03-01 11:00", "2024-03-01 12:00"])
    posts = pd.DataFrame({"post": [1, 2], "parent": [np.nan, 1], "user": [7, 8], "time": time})
    aware = pd.DataFrame({"user": [7], "time": pd.to_datetime([TEN], unit="s", utc=True), "action": ["open"]})
    course = course_from_frames(aware, posts, settings=Settings(timezone="Europe/Madrid"))
    assert course.posts[["parent", "user", "time"]].to_numpy().tolist() == [
        ["", "7", TEN],
        ["1", "8", TEN + 3600],
    ]
    assert events(course, "user time") == [("7", TEN)]
    with pytest.raises(InputError, match="posts frame lacks a column"):
        course_from_frames(posts=posts.drop(columns="parent"))


def test_uef_has_its_published_sessions(shared):
    course = read(shared / "uef")
    assert (len(course.events), len(course.students), len(course.grades)) == (95_626, 130, 130)
    assert len(set(student_events_of(course, 30).session)) == 8158


def test_settings_map_other_column_names(tmp_path):
    path = write(tmp_path / "events.csv", f"who,when,user,verb\n7,{TEN},browser,open\n")
    with pytest.raises(InputError, match=r"files\.events\.user"):
        read(tmp_path)
    course = read(path, files__events={"user": "Who", "time": "when", "action": "verb"})
    assert (events(course, "user time action"), course.has_posts) == ([("7", TEN, "open")], False)


def test_a_student_without_a_grade_stays_a_student(tmp_path):
    write(tmp_path / "events.csv", [["user", "time", "action"], *([n, TEN, "open"] for n in range(20))])
    write(tmp_path / "grades.csv", [["user", "grade"], *([n, n] for n in range(19))])
    assert len(read(tmp_path).students) == 20


@pytest.mark.parametrize(("graded", "students"), [(19, 19), (18, 20)])
def test_grades_are_a_logs_roster_only_if_nearly_complete(tmp_path, graded, students):
    download(tmp_path / "logs.csv", [logged("13/01/25, 10:00:30", n, f"Name {n}") for n in range(10, 30)])
    write(tmp_path / "grades.csv", [["user", "grade"], *([10 + n, n or "absent"] for n in range(graded))])
    assert len(read(tmp_path).students) == students


def test_canvas(shared):
    course = read(shared / "ubc-canvas")
    assert "files.absent_parent_starts_thread" in notes(course)
    assert (len(course.posts), len(course.students)) == (1611, 33)
    assert roles(course)["INSTRUCTOR"] == "staff"
    assert course.grades.set_index("user")["grade"]["LEARNER_4"] == 82.9


def test_a_dash_is_nobody(tmp_path):
    write(tmp_path / "a.csv", EVENTS + "-,2024-03-01 10:00,open,a\nNULL,2024-03-01 10:00,open,a\n")
    write(tmp_path / "b.csv", "user,group\n1,x\n-,-\n")
    course = read(tmp_path)
    assert (list(course.students), len(course.events), len(course.members)) == (["1", "2", "3"], 3, 1)
    assert sum(course.dropped.values()) == 2


def test_faults_and_their_places_can_be_translated(tmp_path):
    class Shouting(NullTranslations):
        def gettext(self, text):
            return re.sub(r"(?<![(\w])(?<!\))[a-z]+", lambda word: word[0].upper(), text)

        def ngettext(self, singular, plural, num):
            return self.gettext(singular if num == 1 else plural)

    course = read(write(tmp_path / "a.csv", EVENTS + "1,never,open,a\n"), files__bad_share=0.5)
    assert "NO READABLE TIME AT LINE 5 ('never')" in say(list(course.notes), Shouting())
