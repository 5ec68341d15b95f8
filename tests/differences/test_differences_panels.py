"""The panels of differences and calibration, and the calibration's forms."""

import re
from contextlib import contextmanager
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest

from tests.differences.test_differences import random_log
from tests.routes.test_routes_page import AnyLinks
from tests.served import text_of
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.features.collaboration import COLLABORATION
from umplugin.features.differences import DIFFERENCES
from umplugin.settings import Settings
from umplugin.store import CourseInfo, Store
from umplugin.store.encoding import encode
from umplugin.views.access import Forbidden
from umplugin.views.forms import Rejected, all_forms
from umplugin.views.pages import pages
from umplugin.views.prompts import note_prompts
from umplugin.views.render import render_page
from umplugin.views.view import View
from umplugin.views.viewer import Viewer

TEACHER = Viewer("t", "teacher", groups=None, grades=True, configure=True)


class Site:
    def __init__(self, folder, course):
        self.store, self.course = Store(folder, create=True), course
        self.run()

    def run(self):
        inputs = Inputs(self.course, entries=self.store.typed.entries(course="1"))
        self.results = analyse_course(inputs, ["roster", "collaboration", "profiles", "differences"])
        self.store.results.write(CourseInfo("1", "Course", "UTC", self.course.as_of), encode(self.results))

    @contextmanager
    def view(self, viewer=TEACHER, **query):
        with self.store.results.reading("1") as snapshot:
            yield View(snapshot, self.store.typed, viewer, Settings(), AnyLinks("1", "", {}), query)

    def panel(self, name, viewer=TEACHER, **query):
        with self.view(viewer, **query) as view:
            page = next(page for page, panels in pages().items() if name in [each.name for each in panels])
            return "".join(
                re.findall(rf'(?s)<section[^>]* id="um-{name}">.*?</section>', render_page(view, page))
            )

    def post(self, form, viewer=TEACHER, **fields):
        with self.view(viewer) as view:
            all_forms()[form].submit(view, fields)

    def saved(self, kind):
        return {entry.user: entry.value for entry in self.store.typed.entries(course="1", kind=kind)}

    def tutor(self):
        """A viewer limited to the first group, that group's students, and everyone else."""
        group = self.course.members["group"].iloc[0]
        own = self.course.students.isin(self.course.members["user"][self.course.members["group"] == group])
        return (
            replace(TEACHER, groups=frozenset([group])),
            self.course.students[own],
            self.course.students[~own],
        )


@pytest.fixture
def site(tmp_path, simulated_course):
    return Site(tmp_path, simulated_course)


def test_a_planted_habit_reads_as_a_sentence_and_markup_stays_text(tmp_path):
    events = random_log(0, planted=(0, 0.8)).astype({"user": "str"}).replace({"action": {"c": "<b>%s"}})
    grades = pd.DataFrame({"user": np.arange(60).astype(str), "grade": np.arange(60.0)})
    html = Site(tmp_path, build_course(events=events, grades=grades)).panel("differences")
    assert "top third by grade: using “a”, then using “<b>%s”, then using “f”." in text_of(html)
    assert "as common in the top third as in the bottom third" in text_of(html)
    assert "<b>" not in html


def test_comparisons_need_the_whole_class_and_the_right_to_see_grades(site):
    tutor = site.tutor()[0]
    assert "The clearest habit" in site.panel("differences")
    assert "limited to your own groups" in site.panel("differences", tutor)
    assert "across the whole class" in site.panel("differences", group=min(tutor.groups))
    html = site.panel("differences", replace(TEACHER, grades=False))
    assert "drawn from grades" in html and "<svg" not in html


def test_nothing_that_is_part_of_the_grade_explains_it(site):
    table = site.results[DIFFERENCES].query("comparison.str.startswith('grades')")
    assessed = table["pattern"].str.contains("quiz|submit|review")
    assert (assessed & (table["q"] < 0.001)).any() and not table["shown"][assessed].any()


def test_the_standard_measure_is_kept_where_it_follows_the_labels_better(site):
    table = site.results[COLLABORATION]
    labels = 9 - pd.qcut(table["metric_1"].rank(method="first"), 9, labels=False)
    site.post(
        "labels", **{f"label_{user}": str(label) for user, label in zip(table["user"], labels, strict=True)}
    )
    site.run()
    html = site.panel("calibration")
    assert "so keep it" in html and 'name="indicators"' not in html


def test_labels_lead_to_a_metric_that_can_be_adopted_and_dropped(site):
    before = site.results[COLLABORATION]
    labels = 9 - pd.qcut(before["n_reply_thrd"].rank(method="first"), 9, labels=False)
    assert "0 of 60 done" in site.panel("calibration")
    site.post(
        "labels", **{f"label_{user}": str(label) for user, label in zip(before["user"], labels, strict=True)}
    )
    site.run()
    html = site.panel("calibration")
    assert "most closely: replies in their discussions" in text_of(html)
    assert site.results[COLLABORATION]["grade"].equals(before["grade"])
    offered = unescape(re.search(r'name="indicators" value="([^"]+)"', html)[1])
    with pytest.raises(Rejected):
        site.post("own_metric", indicators="n_msg")
    with pytest.raises(Forbidden):
        site.post("own_metric", site.tutor()[0], indicators=offered)
    site.post("own_metric", indicators=offered)
    site.run()
    terms = before[offered.split(",")]
    expected = (terms / terms[terms > 0].quantile(0.9)).clip(upper=1).mean(axis=1)
    assert site.results[COLLABORATION]["grade"].tolist() == pytest.approx(expected.tolist())
    site.post("own_metric", indicators="")
    site.run()
    assert site.results[COLLABORATION]["grade"].equals(before["grade"])


def test_labels_given_the_wrong_way_round_offer_no_metric(site):
    table = site.results[COLLABORATION]
    labels = 1 + pd.qcut(table["n_msg"].rank(method="first"), 9, labels=False)
    site.post(
        "labels", **{f"label_{user}": str(label) for user, label in zip(table["user"], labels, strict=True)}
    )
    site.run()
    html = site.panel("calibration")
    assert "Check that 1 stands for" in html
    assert 'name="indicators"' not in html


def test_labels_are_saved_whole_or_not_at_all(site):
    tutor, (first, second, *_), (stranger, *_) = site.tutor()
    with pytest.raises(Rejected):
        site.post("labels", **{f"label_{first}": "3", f"label_{second}": "10"})
    with pytest.raises(Forbidden):
        site.post("labels", tutor, **{f"label_{first}": "3", f"label_{stranger}": "4"})
    assert site.saved("label") == {}
    site.post("labels", tutor, **{f"label_{first}": "3"})
    site.post("labels", **{f"label_{stranger}": "9"})
    assert site.saved("label") == {first: 3, stranger: 9}
    assert f'"label_{stranger}"' not in site.panel("calibration", tutor)
    with site.view(Viewer(first, "student")) as view:
        assert view.entries("label") == []
    site.post("labels", **{f"label_{first}": ""})
    assert site.saved("label") == {stranger: 9}


def test_a_prompt_is_noted_once_and_only_for_the_student_in_person(site, monkeypatch):
    student = Viewer(site.course.students[0], "student")
    for now, viewer in enumerate([TEACHER, replace(student, logged_in_as=True), student, student]):
        monkeypatch.setattr("time.time", lambda now=now: now)
        with site.view(viewer) as view:
            note_prompts(view, items=["7"])
    assert site.saved("prompt") == {student.user: 2}
