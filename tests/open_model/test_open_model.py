from contextlib import contextmanager

import pandas as pd
import pytest

from tests.served import text_of
from tests.web.forms import open_form
from umplugin.core.roster import MEMBERS
from umplugin.features.collaboration import ASSESSMENT, COLLABORATION, TEAMS
from umplugin.settings import Settings
from umplugin.store.encoding import encode
from umplugin.views.access import Forbidden
from umplugin.views.forms import Rejected, all_forms
from umplugin.views.links import Links
from umplugin.views.listing import listing
from umplugin.views.pages import STUDENT_PATH, find_page
from umplugin.views.render import render_page
from umplugin.views.view import View
from umplugin.views.viewer import Viewer

TEACHER = Viewer("3", "teacher", groups=None, grades=True, configure=True)


class PlainLinks(Links):
    def to(self, path, query):
        return path

    def form(self, name):
        return name


class Class:
    """A team of the simulated course, and the means to act as anyone in it."""

    def __init__(self, store):
        self.store = store
        with self.view(TEACHER) as view:
            self.team = view.rows(TEAMS)[0]["team"]
            members = [row["user"] for row in view.rows(MEMBERS) if row["group"] == self.team]
            self.student, self.mate, *_ = (Viewer(u, "student", None) for u in members if u in view.students)
            self.mate_name = view.names[self.mate.user]

    @contextmanager
    def view(self, viewer, subject=""):
        with self.store.results.reading("2") as snapshot:
            yield View(
                snapshot, self.store.typed, viewer, Settings(), PlainLinks("2", "", {}), subject=subject
            )

    def post(self, viewer, form, fields):
        with self.view(viewer) as view:
            all_forms()[form].submit(view, fields)

    def read(self, viewer, path):
        with self.view(viewer) as view:
            return text_of(render_page(view, find_page(path, viewer.role)))


@pytest.fixture
def course(own_store):
    return Class(own_store)


@pytest.mark.parametrize(
    ("arm", "level", "counts"),
    [("assessment", True, False), ("process", False, True), ("combined", True, True), ("none", False, False)],
)
def test_a_team_gets_the_portlet_that_the_teacher_chose(course, arm, level, counts):
    course.post(TEACHER, "options", {f"arm.{course.team}": arm})
    portlet = course.read(course.student, "portlet")
    assert ("Your level so far" in portlet, "Discussions started" in portlet) == (level, counts)


def test_a_level_needs_half_the_class_or_the_teachers_word(course):
    with course.view(TEACHER) as view:
        info, few_post = view.course, pd.DataFrame(view.rows(ASSESSMENT)).assign(most_post=False)
    course.store.results.write(info, encode({ASSESSMENT: few_post}), keep_others=True)
    with course.view(course.student) as view:
        [own] = view.own(ASSESSMENT)
        assert (own["level"], own["grade"], view.rows(COLLABORATION)) == (None, None, [])
    course.post(TEACHER, "options", {"show_levels": "1"})
    assert "Your level so far" in course.read(course.student, "portlet")


@pytest.mark.parametrize(("started", "explained"), [(0, True), (1, False)])
def test_a_student_who_only_replies_learns_what_holds_the_level_down(course, started, explained):
    with course.view(TEACHER) as view:
        info, rows = view.course, pd.DataFrame(view.rows(ASSESSMENT))
    changed = rows.assign(level="low", n_msg=7, n_thrd=started, weakest="n_reply_msg")
    course.store.results.write(info, encode({ASSESSMENT: changed}), keep_others=True)
    block = course.read(course.student, "portlet")
    assert ("have not started one" in block, "Start a discussion" in block) == (explained, explained)


def test_names_with_numbers_sort_as_people_count(course):
    rows = [{"name": name} for name in ("s10", "S2", "é1", "f")]
    with course.view(TEACHER) as view:
        assert [row["name"] for row in listing(view, "x", rows, ["name"]).rows] == ["é1", "f", "S2", "s10"]


def test_teammates_levels_are_hidden_until_the_teacher_allows_them(course):
    assert course.mate_name not in course.read(course.student, STUDENT_PATH)
    course.post(TEACHER, "options", {"team_levels": "1"})
    assert course.mate_name in course.read(course.student, STUDENT_PATH)
    moved_out = Viewer(course.student.user, "student", frozenset(["another"]))
    assert course.mate_name not in course.read(moved_out, STUDENT_PATH)


def test_a_dispute_reaches_the_teacher_until_it_is_dealt_with(course):
    course.post(course.student, "dispute", {"inference": "level", "comment": "We meet in person"})
    assert "We meet in person" in course.read(TEACHER, "overview")
    assert "We meet in person" not in course.read(course.mate, STUDENT_PATH)
    course.post(TEACHER, "settle", {"user": course.student.user, "inference": "level"})
    assert "said to be wrong" not in course.read(TEACHER, "overview")
    assert "We meet in person" in course.read(course.student, STUDENT_PATH)


def test_options_refuse_a_tutor_and_an_unknown_choice(course):
    with pytest.raises(Forbidden):
        course.post(Viewer("5", "teacher", frozenset([course.team]), configure=True), "options", {})
    with pytest.raises(Rejected):
        course.post(TEACHER, "options", {"grouping": "no such grouping"})


def test_a_tutor_sees_only_their_own_teams(course):
    with course.view(Viewer("5", "teacher", frozenset([course.team]))) as view:
        assert [row["team"] for row in view.rows(TEAMS)] == [course.team]
        assert {row["group"] for row in view.rows(MEMBERS)} == {course.team}


def test_a_dispute_is_answered_read_opened_again_and_reworded(served):
    page = f"students/{served.student}"
    # The student's page has no habits while that analysis is off, and the dispute must stay within reach.
    served.post("student", "dispute", {"inference": "habits", "comment": "Not me"})
    served.run("--only", "sessions")
    assert "1 student disputes a finding" in served.get("tutor", "portlet").text
    open_form(served, "tutor", "overview", "settle")({"answer": "Thanks, <noted>"})
    assert "disputes a finding" not in served.get("teacher", "portlet").text
    assert "Not me Answer: Thanks, <noted>" in text_of(served.get("teacher", page).text)
    assert "have dealt with your note" in served.get("student", "portlet").text
    assert "Thanks, &lt;noted&gt;" in served.get("student", page).text
    assert "Thanks" not in served.get("classmate", f"students/{served.stranger}").text
    open_form(served, "teacher", "overview", "settle", undo="1")()
    assert "have not dealt with this yet" in served.get("student", page).text
    open_form(served, "teacher", "overview", "settle")({"answer": "Looked again"})
    open_form(served, "student", page, "dispute", inference="habits")({"comment": "Still not me"})
    assert "Still not me Earlier answer: Looked again" in text_of(served.get("teacher", "overview").text)
    open_form(served, "student", page, "dispute", inference="habits")({"withdraw": "1"})
    assert "not me" not in served.get("teacher", "overview").text


def test_each_part_of_about_me_has_its_own_readers(served):
    page = f"students/{served.student}"
    answers = {"about": "Mine alone", "commitments": "Night shifts", "readers.work": "teachers"}
    open_form(served, "student", page, "context")(answers)
    for path in (page, f"{page}/model.json", f"{page}/model.owl"):
        seen = served.get("teacher", path).text
        assert "Night shifts" in seen and "Mine alone" not in seen
        assert "Mine alone" in served.get("student", path).text
