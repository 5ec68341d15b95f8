import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.databases import SAMPLE_AS_OF
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.core.days import DAY
from umplugin.core.entries import Entry
from umplugin.core.phrases import Unavailable, say
from umplugin.features.reading import RECOMMENDATIONS
from umplugin.features.reading.recommendations.evaluation import evaluate
from umplugin.settings import Settings
from umplugin.sources.files import read_courses
from umplugin.sources.sites import open_site

START = 1_700_000_000


def course_of(events, students=12, weekly=True, items=None, **parts):
    """Three weeks of three pages: a1 to c3. Events are (user, day, item)."""
    pages = pd.DataFrame({"item": [week + n for week in "abc" for n in "123"], "kind": "page"})
    rows = [(str(user), START + int(day * DAY), item) for user, day, item in events]
    return build_course(
        people=pd.DataFrame({"user": range(students)}),
        items=pages.assign(section=pages["item"].str[0], **items or {}),
        sections=pd.DataFrame({"section": list("abc"), "start": (START + 7 * DAY * np.arange(3)) * weekly}),
        events=pd.DataFrame(rows, columns=["user", "time", "item"]),
        **parts,
    )


def recommended(course, entries=(), **changed):
    inputs = Inputs(course, Settings(**changed), entries)
    return analyse_course(inputs, ["preferences", "recommendations"])[RECOMMENDATIONS]


def items_for(table, user):
    return table["item"][table["user"] == str(user)].tolist()


def reasons_for(table, user):
    return table["reason"][table["user"] == str(user)].map(say).tolist()


def everyone(day, item, users=range(11)):
    return [(user, day, item) for user in users]


def test_a_newcomer_gets_this_weeks_material_with_what_the_class_opens_first():
    table = recommended(course_of(everyone(0, "a1") + everyone(9, "a1") + everyone(8, "b3")))
    assert items_for(table, 11) == ["b3", "b1", "b2"]
    assert reasons_for(table, 11)[1] == "It is part of the course's current material."


def test_before_anyone_has_come_the_first_section_is_current():
    assert items_for(recommended(course_of([], weekly=False)), 0) == ["a1", "a2", "a3"]


def test_without_dates_the_current_section_is_where_the_class_is():
    table = recommended(course_of(everyone(0, "a1") + everyone(20, "c2"), weekly=False))
    assert items_for(table, 11) == ["c2", "c1", "c3"]


def test_students_follow_their_own_half_of_the_class():
    halves = {"a1": range(15), "a2": range(15, 30)}
    events = [event for item, users in halves.items() for event in everyone(0, item, users)]
    table = recommended(
        course_of(events + everyone(8, "b1", range(1, 15)) + everyone(8, "b2", range(16, 30)), 30)
    )
    assert (items_for(table, 0)[0], items_for(table, 15)[0]) == ("b1", "b2")
    assert reasons_for(table, 0)[0] == "Students who open what you open have used it lately."


def test_the_students_level_and_predicted_preference_decide_between_equals():
    events = (
        everyone(0, "a1")
        + everyone(0, "a2")
        + everyone(8.05, "b1", range(1, 11))
        + everyone(8, "b2", range(1, 11))
    )
    course = course_of(events)
    assert items_for(recommended(course), 0)[0] == "b1"
    liked = [Entry("1", "rating", str(user), "b2", 5) for user in range(1, 11)]
    assert items_for(recommended(course, liked), 0)[0] == "b2"
    own = [Entry("1", "rating", "0", "a1", 1), Entry("1", "rating", "0", "a2", 5)]
    levels = {"topics": {"All": ["*"]}, "levels": {"beginning": ["*1"], "advanced": ["*2"]}}
    table = recommended(course, own, preferences=levels)
    assert (items_for(table, 0)[0], reasons_for(table, 0)[0]) == (
        "b2",
        "It matches your level in this topic.",
    )


@pytest.mark.parametrize(
    ("active", "extra", "parts"),
    [
        (9, everyone(1, "c3", range(1, 9)), {}),
        (12, [(5, 1, "c3")], {}),
        (
            12,
            everyone(1, "c3", [1, 2]),
            {
                "items": {"open_to": ["all"] * 8 + ["some"]},
                "access": pd.DataFrame({"item": "c3", "user": range(3)}),
            },
        ),
    ],
    ids=["small class", "one classmate", "small team"],
)
def test_what_a_few_classmates_did_changes_nothing(active, extra, parts):
    usual = everyone(0, "a1", range(active))
    before, after = (recommended(course_of(events, **parts)) for events in (usual, usual + extra))
    assert (items_for(after, 0), reasons_for(after, 0)) == (items_for(before, 0), reasons_for(before, 0))


def test_a_reason_speaks_of_classmates_only_when_ten_did_it():
    table = recommended(course_of(everyone(0, "a1") + everyone(1, "c3", range(1, 10))))
    assert (items_for(table, 0)[0], reasons_for(table, 0)[0]) == ("c3", "You have not opened it yet.")


def test_once_the_class_has_gone_no_reason_says_lately():
    events = everyone(0, "a1") + everyone(1, "a3", range(1, 11))
    assert "lately" in reasons_for(recommended(course_of(events)), 0)[0]
    assert "lately" not in str(reasons_for(recommended(course_of([*events, (1, 300, "a1")])), 0))


ITEM = st.sampled_from([week + n for week in "abc" for n in "123"])


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 400), ITEM), max_size=60),
    st.lists(st.sampled_from(["all", "some", "none"]), min_size=9, max_size=9),
    st.lists(st.booleans(), min_size=9, max_size=9),
    st.lists(st.tuples(ITEM, st.integers(0, 11)), max_size=10),
)
def test_everyone_gets_as_many_as_possible_and_only_what_is_new_and_open(events, open_to, listed, access):
    course = course_of(
        events,
        items={"open_to": open_to, "listed": listed},
        access=pd.DataFrame(access, columns=["item", "user"]),
    )
    table = recommended(course)
    for user in range(12):
        allowed = {
            row.item
            for row in course.items.itertuples()
            if row.listed and (row.open_to == "all" or (row.open_to == "some" and (row.item, user) in access))
        } - {item for who, _, item in events if who == user}
        assert (
            len(allowed & set(items_for(table, user))) == len(items_for(table, user)) == min(3, len(allowed))
        )


def test_a_course_over_the_limit_is_refused_with_the_cure():
    assert "max_cells" in say(recommended(course_of([]), recommendations={"max_cells": 107}))


def test_nobody_on_the_sample_site_gets_what_moodle_would_not_offer(shared, sample_sqlite, tmp_path):
    truth = json.loads((shared / "moodle-site" / "truth.json").read_text())
    site = open_site(sample_sqlite, Settings(store=tmp_path))
    with closing(sqlite3.connect(sample_sqlite.removeprefix("sqlite:///"))) as database:
        unlisted = {
            id
            for (id,) in database.execute("SELECT id FROM mdl_course_modules WHERE visibleoncoursepage = 0")
        }
        opened = set(
            database.execute(
                "SELECT userid, contextinstanceid FROM mdl_logstore_standard_log "
                "WHERE contextlevel = 70 AND action = 'viewed' AND realuserid IS NULL"
            )
        )
    visible = truth["courses"]["2"]["moodle_api"]["uservisible_cmids"]
    # A long list reaches the items that a top three would leave untested.
    table = recommended(site.load("2", SAMPLE_AS_OF), recommendations={"count": 20})
    assert table["user"].nunique() == 57
    for user, item in zip(table["user"], table["item"].map(int), strict=True):
        assert item in visible[user]
        assert item not in unlisted
        assert (int(user), item) not in opened


@pytest.mark.parametrize("name", ["lorraine", "uef"])
def test_the_ranking_beats_every_baseline_on_real_courses(shared, name):
    [course] = read_courses([shared / name], Settings())
    rates = evaluate(Inputs(course)).set_index("method")["hit@3"]
    assert rates["umplugin"] > rates.drop("umplugin").max()


def test_baselines_match_the_reference_figures(shared):
    events = pd.read_csv(shared / "uef" / "events.csv.gz", parse_dates=["time"])
    events["time"] = events["time"].astype("datetime64[s]").astype(int)
    events.loc[events["item"].str.match("Course:|Other"), "item"] = ""
    rates = evaluate(Inputs(build_course(events=events)))["hit@3"]
    assert rates[:4].tolist() == pytest.approx([0.53, 0.80, 0.50, 0.76], abs=0.02)


def test_a_course_with_nothing_to_replay_says_so():
    with pytest.raises(Unavailable, match="anything new"):
        evaluate(Inputs(course_of(everyone(0, "a1") + everyone(30, "a1"))))
