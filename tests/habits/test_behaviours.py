import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.habit_classes import DAY, START, two_kinds
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.core.entries import Entry
from umplugin.core.phrases import say
from umplugin.features.attention import ATTENTION
from umplugin.features.habits import (
    BEHAVIOURS,
    CHOSEN_MODEL,
    CLUSTERS,
    FEATURES,
    HABIT_BASIS,
    HABIT_MODEL,
    HINTS,
    OWN_HABITS,
)
from umplugin.settings import Settings

EVENTS, GRADES = two_kinds()
HASTY = {f"hasty{number}" for number in range(12)}


def results(events=EVENTS, grades=None, entries=(), **settings):
    inputs = Inputs(build_course(events=events, grades=grades), Settings(**settings), entries)
    return analyse_course(inputs, ["behaviours", "attention"])


def members(found, cluster):
    return set(found[BEHAVIOURS].query(f"cluster == {cluster}")["user"])


def test_planted_habits_are_found_and_linked_to_grades():
    found = results(grades=GRADES)
    assert members(found, 2) == HASTY
    clusters, grades = found[CLUSTERS], GRADES["grade"]
    assert clusters["standing"].tolist() == ["higher", "lower"]
    assert clusters["p"][0] == pytest.approx(
        stats.ttest_ind(grades[:18], grades[18:], equal_var=False).pvalue
    )
    assert "longer pauses" not in say(clusters["description"][1])
    assert "shorter pauses" not in say(clusters["description"][0])


def test_only_the_lower_cluster_gets_a_hint_and_only_one():
    hints = results(grades=GRADES)[HINTS]
    assert sorted(hints["user"]) == sorted(HASTY)
    # The hasty already take more quizzes than anyone.
    assert all(say(hint).startswith("Try ") and "Try answering" not in say(hint) for hint in hints["hint"])


@pytest.mark.parametrize(
    ("grades", "explanation"),
    [
        (None, "no grades yet"),
        (GRADES[:20], "Too few students have a result"),
        (GRADES.assign(grade=[50, 60, 70] * 10), "could be chance"),
    ],
)
def test_without_a_significant_link_nothing_is_called_better(grades, explanation):
    found = results(grades=grades)
    assert explanation in say(found[HABIT_BASIS]["no_link"][0])
    assert set(found[BEHAVIOURS]["standing"]) == {""}
    assert found[HINTS].empty


def copies(count):
    one = EVENTS[EVENTS["user"] == "careful0"]
    return pd.concat([one.assign(user=f"copy{n}", time=one["time"] + 7 * n) for n in range(count)])


@pytest.mark.parametrize(
    ("events", "explanation"),
    [
        (two_kinds(5, 4)[0], "So far 9 have"),
        (copies(30), "all work in the same way"),
        (pd.concat([copies(30), two_kinds(0, 2)[0]]), "do not fall into distinct ways"),
    ],
)
def test_no_cluster_is_invented(events, explanation):
    assert explanation in say(results(events)[BEHAVIOURS])


def test_an_unusual_student_does_not_hide_the_clusters():
    odd = pd.DataFrame({"user": "odd", "time": START + np.arange(40) * 1700, "action": "reply", "item": "x"})
    assert members(results(pd.concat([EVENTS, odd])), 2) - {"odd"} == HASTY


def test_echoes_and_students_who_did_little_stay_out():
    echoes = EVENTS.assign(action="other", time=EVENTS["time"] + 1, echo=True)
    brief = EVENTS[:5].assign(user="brief")
    pd.testing.assert_frame_equal(results(pd.concat([EVENTS, echoes, brief]))[FEATURES], results()[FEATURES])


def test_proportional_gain_by_hand():
    pre = GRADES.assign(name="Pre", grade=[10] + [6] * 17 + [2] * 12, maximum=10)
    post = GRADES.assign(name="Post", grade=[70] * 18 + [60] * 12, maximum=100)
    found = results(grades=pd.concat([pre, post]), behaviours={"pre_test": "pre", "post_test": "Post"})
    table = found[BEHAVIOURS].set_index("user")
    # A perfect pre-test leaves no room to gain. (0.7 - 0.6) / 0.4, and (0.6 - 0.2) / 0.8.
    np.testing.assert_allclose(table["outcome"][["careful0", "careful1", "hasty0"]], [np.nan, 25, 50])
    assert table["standing"]["hasty0"] == "higher"


def test_only_dated_grades_reach_the_attention_list():
    assert not results(grades=GRADES)[ATTENTION]["habit_reason"].any()
    listed = results(grades=GRADES.assign(time=START))[ATTENTION]
    assert set(listed["user"][listed["habit_reason"] != ""]) == HASTY


def test_students_see_no_comparison_in_a_small_class():
    found = results(grades=GRADES, pages={"min_class": 31})
    assert (len(found[BEHAVIOURS]), len(found[OWN_HABITS]), len(found[HINTS])) == (30, 0, 0)


@pytest.fixture(scope="module")
def last_year():
    model = results(grades=GRADES)[HABIT_MODEL].to_dict("records")[0]
    return [Entry("1", CHOSEN_MODEL, "", "", {"name": "Last year", "model": model})]


def test_an_earlier_course_places_a_class_too_young_to_cluster(last_year):
    events = two_kinds(days=1, seed=5, start=START + 364 * DAY)[0]
    assert "So far 0 have" in say(results(events)[BEHAVIOURS])
    found = results(events, entries=last_year)
    assert len(members(found, 2) ^ HASTY) <= 1
    assert found[CLUSTERS]["standing"].tolist() == ["higher", "lower"]
    assert set() < set(found[HINTS]["user"]) <= members(found, 2)


def test_an_earlier_course_with_other_actions_is_not_used(last_year):
    found = results(EVENTS.assign(action=EVENTS["action"].str.upper()), entries=last_year)
    assert "Last year are not used" in say(found[HABIT_BASIS]["remark"][0])
    assert found[CLUSTERS]["standing"].tolist() == ["", ""]


def test_an_earlier_course_places_nobody_who_has_barely_begun(last_year):
    found = results(EVENTS[:3], entries=last_year)
    assert found[BEHAVIOURS].empty and found[HINTS].empty
    assert found[CLUSTERS]["students"].tolist() == [0, 0]
