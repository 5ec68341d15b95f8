import re
from dataclasses import replace

import pandas as pd
import pytest

from tests.routes.test_routes import outlined_course
from tests.served import text_of
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Store
from umplugin.store.encoding import encode
from umplugin.views.access import Forbidden
from umplugin.views.forms import Rejected, all_forms
from umplugin.views.links import Links
from umplugin.views.pages import find_page
from umplugin.views.render import render_page
from umplugin.views.view import View
from umplugin.views.viewer import Viewer

TEACHER = Viewer("t", "teacher", groups=None, configure=True)
TUTOR = replace(TEACHER, groups=frozenset({"g"}))


class AnyLinks(Links):
    def to(self, path, query):
        return path

    def form(self, name):
        return name


class Site:
    def __init__(self, folder, course):
        self.store, self.course = Store(folder, create=True), course
        self.run()

    def run(self):
        inputs = Inputs(self.course, entries=self.store.typed.entries(course="1"))
        results = analyse_course(inputs, ["roster", "stops", "patterns", "paths"])
        self.store.results.write(CourseInfo("1", "Course", "UTC", self.course.as_of), encode(results))

    def page(self, viewer=TEACHER, **posted):
        with self.store.results.reading("1") as snapshot:
            view = View(snapshot, self.store.typed, viewer, Settings(), AnyLinks("1", "", {}))
            try:
                if posted:
                    all_forms()["path"].submit(view, posted)
            except Rejected:
                assert view.rejection
            return str(render_page(view, find_page("routes", "teacher")))

    def saved(self):
        return {entry.key: entry.value for entry in self.store.typed.entries(course="1", kind="path")}


@pytest.fixture
def site(tmp_path):
    members = pd.DataFrame({"group": "g", "user": ["cai", "dee"]})
    return Site(tmp_path, outlined_course(groups=members[["group"]].head(1), members=members))


def test_the_whole_class(site):
    text = text_of(site.page())
    assert "4 started; 3 finished, 2 of them in one visit" in text
    assert "1 student got as far as “Notes” and has not opened “Book” since" in text
    assert "1 went to “Quiz”" in text
    assert "Notes → Quiz 2 " in text
    assert "Unloved Opened by 0 of 5" in text


def test_a_tutor_gets_only_their_own_students_figures(site):
    html = site.page(TUTOR)
    text = text_of(html)
    assert "2 started; 1 finished, 0 of them in one visit" in text
    assert "Unloved Opened by 0 of 2" in text and "Extra Opened by 0 of 1" in text
    assert "of 5" not in text and "Minimum support" not in text and 'action="path"' not in html
    with pytest.raises(Forbidden):
        site.page(TUTOR, name="Mine", expression="Notes")


def test_a_path_is_added_counted_changed_and_removed(site):
    assert "figures are not ready yet" in site.page(name="Short", step1="Notes", step2=" Quiz")
    assert site.saved() == {"Short": "Notes ; Quiz"}
    site.run()
    assert "Short 4 started; 4 finished, 3 of them" in text_of(site.page())
    changed = site.page(original="Short", name="Long", expression="Notes | Book", step1="Quiz")
    assert site.saved() == {"Long": "(Notes | Book) ; Quiz"}
    assert "4 finish" not in text_of(changed)
    site.page(original="Long", remove="1")
    assert site.saved() == {}
    site.run()
    assert "Removed: Long" in (text := text_of(site.page())) and "Week 1 4 started" in text
    assert "Removed" not in site.page(undo="1")
    assert site.saved() == {"Long": "(Notes | Book) ; Quiz"}


def test_any_number_of_steps_can_be_picked(site):
    steps = {f"step{number}": "Notes" if number % 2 else "Quiz" for number in range(1, 8)}
    assert 'name="step11"' in site.page(name="Long", more="1", **steps) and site.saved() == {}
    assert 'name="step7" value="Notes"' in site.page(name="Long", **steps)
    assert site.saved() == {"Long": " ; ".join(steps.values())}


def test_a_funnel_reads_in_words_and_has_no_more_finishers_than_starters(site):
    site.page(name="Both", expression='(Notes || Quiz) ; ["Ex*"] ; (Book | Quiz)')
    site.run()
    text = text_of(site.page())
    assert "1. Notes and Quiz" in text and "2. Ex… (optional), then Book or Quiz" in text
    started, finished = re.search(r"Both (\d+) started; (\d+) finished", text).groups()
    assert started >= finished


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"expression": "Notes ; Quizz"}, "Notes ; <mark>Quizz</mark>"),
        ({"expression": "Notes ; (Quiz"}, "Notes ; <mark>(</mark>Quiz"),
        ({"expression": "Notes <b>"}, "<mark>&lt;b&gt;</mark>"),
        ({"step1": "Notez"}, "Did you mean “Notes”?"),
        ({"expression": ""}, "The path is empty"),
        ({"expression": "||".join(["Notes"] * 11)}, "too many orders"),
        ({"name": " ", "expression": "Quiz"}, "Give the path a name"),
        ({"name": "Old", "expression": "Quiz"}, "already a path called"),
    ],
)
def test_a_mistake_is_pointed_at_and_nothing_is_lost(site, fields, shown):
    site.page(name="Old", expression="Notes")
    assert shown in site.page(**{"name": "New", **fields})
    assert site.saved() == {"Old": "Notes"}


def test_paths_can_be_set_before_anyone_comes(tmp_path):
    items = pd.DataFrame({"item": ["1", "2", "3"], "name": ["Task", "Task", 'Say "hi"*']})
    site = Site(tmp_path, build_course(people=pd.DataFrame({"user": ["ana"]}), items=items))
    assert "No student has visited" in site.page(name="Plan", step1="Task (2)", step2='Say "hi"*')
    assert site.saved() == {"Plan": r'2 ; "Say \"hi\"\*"'}
