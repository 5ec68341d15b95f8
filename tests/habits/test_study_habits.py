"""Study habits by hand, and on the real courses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import adjusted_rand_score

from tests.habit_classes import DAY, START, two_kinds
from tests.sources.files.made import read
from umplugin import HabitClassifier, InputError, find_rules, sample_tables
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.core.phrases import say
from umplugin.features import habits as tables
from umplugin.features.habits.inputs import action_log, outcome_of
from umplugin.features.habits.wording import STUDY
from umplugin.mining.habits.outcome import linked_habits
from umplugin.mining.habits.stability import agreement
from umplugin.mining.significance import rank_correlation
from umplugin.settings import Settings


def course_of(openings, **parts):
    """Each is a user, a day and a page."""
    events = pd.DataFrame(
        [(user, START + int(day * DAY), "read", page) for user, day, page in openings],
        columns=["user", "time", "action", "item"],
    )
    items = pd.DataFrame({"item": [*"abcd", "quiz"], "kind": ["page"] * 4 + ["quiz"]})
    return build_course(events=events, items=items, **parts)


def test_the_five_habits_by_hand():
    openings = [("p", 0, "a"), ("p", 1, "a"), ("p", 7, "b"), ("p", 21, "d"), ("p", 7.1, "quiz")]
    openings += [("q", 1, "a"), ("q", 1.2, "a"), ("q", 8, "b"), ("r", 2, "a"), ("s", 15, "c")]
    hand_ins = pd.DataFrame({"item": "quiz", "user": ["q", "p"], "time": [START + 8 * DAY, START + 9 * DAY]})
    log = action_log(Inputs(course_of(openings, submissions=hand_ins)))
    # Two of four students used weeks 1 and 2, and pages a and b. The first of four has 7/8 of them behind.
    expected = [
        [1, 1, 7 / 8, 1 / 2, 5 / 8],
        [1, 1, 5 / 8, 0, 7 / 8],
        [1 / 2, 1 / 2, 3 / 8, 0, np.nan],
        [0, 0, np.nan, 0, np.nan],
    ]
    np.testing.assert_allclose(log.habits.at(START + 21 * DAY), expected)


@given(
    st.lists(st.tuples(st.sampled_from("pqr"), st.integers(1, 20), st.sampled_from("abcd"))),
    st.integers(1, 20),
)
def test_nothing_later_bears_on_the_habits_at_a_time(openings, day):
    course, time = course_of([*((user, 0, "a") for user in "pqr"), *openings]), START + day * DAY
    whole, then = (action_log(Inputs(each)).habits.at(time) for each in (course, course.until(time)))
    np.testing.assert_array_equal(whole, then)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4, max_size=30))
def test_the_statistics_agree_with_peers(pairs):
    one, other = np.array(pairs).T
    assert agreement(one, other) == pytest.approx(adjusted_rand_score(one, other))
    if np.ptp(one) and np.ptp(other):
        expected = stats.spearmanr(one, other, alternative="greater")
        assert rank_correlation(one, other) == pytest.approx((expected.statistic, expected.pvalue), abs=1e-6)


def found_in(course):
    return analyse_course(Inputs(course), ["behaviours"])


@pytest.fixture(scope="module", params=["lorraine", "uef", "oulad/aaa-2013j"])
def real(request, shared):
    course = read(shared / request.param)
    first, last = Inputs(course).events.span
    course = course.until(int(first + 0.7 * (last - first))) if request.param != "uef" else course
    return course, found_in(course)


def test_a_real_course_has_a_habit_and_clusters_that_go_with_results(real):
    placed = real[1][tables.BEHAVIOURS]
    assert real[1][tables.HABIT_RESULTS]["linked"].any()
    assert np.ptp(placed.groupby("cluster")["outcome"].mean()) >= 0.6 * placed["outcome"].std()


def test_a_grouping_is_shown_only_if_it_held_a_week_earlier(real):
    course, found = real
    before = found_in(course.until(course.as_of - 7 * DAY))[tables.BEHAVIOURS]
    both = found[tables.BEHAVIOURS].merge(before, on="user")
    held = adjusted_rand_score(both["cluster_x"], both["cluster_y"]) >= 0.6
    assert held or not found[tables.HABIT_BASIS]["stable"][0]


def test_each_name_is_true_of_most_members(real):
    rows = real[1][tables.BEHAVIOURS].merge(real[1][tables.FEATURES])
    for cluster, members in rows.groupby("cluster"):
        rest, said = rows[rows["cluster"] != cluster], say(members["description"].iloc[0])
        for habit, words in STUDY.items():
            assert words.more not in said or (members[habit] > rest[habit].mean()).mean() > 0.6
            assert words.less not in said or (members[habit] <= rest[habit].mean()).mean() > 0.6


def test_each_tip_has_the_students_own_numbers_and_room_to_change(real):
    tips = real[1][tables.HINTS].merge(real[1][tables.STUDY_HABITS])
    assert len(tips)
    for row in tips.to_dict("records"):
        part, whole = (row["hint"]["values"]["figure"]["values"][name] for name in ("count", "all"))
        assert part < whole and (part, whole) in [
            (row[words.part], row[words.whole]) for words in STUDY.values()
        ]


def test_shuffled_grades_seldom_give_a_link(real):
    inputs, random = Inputs(real[0]), np.random.default_rng(0)
    habits, outcomes = action_log(inputs).habits.at(real[0].as_of), outcome_of(inputs).values
    assert sum(bool(linked_habits(habits, random.permutation(outcomes))) for _ in range(200)) <= 10


def test_a_fine_grained_log_keeps_the_papers_features(shared):
    assert action_log(Inputs(read(shared / "epm"))).study is None


def test_tests_in_the_wrong_order_give_no_gain():
    events, grades = two_kinds()
    tests = [grades.assign(name=name, time=START + day * DAY) for name, day in (("A", 1), ("B", 8))]
    inputs = Inputs(build_course(events=events, grades=pd.concat(tests)))
    assert outcome_of(
        replace(inputs, settings=Settings(behaviours={"pre_test": "A", "post_test": "B"}))
    ).is_gain
    outcome = outcome_of(replace(inputs, settings=Settings(behaviours={"pre_test": "B", "post_test": "A"})))
    assert not outcome.is_gain and "“A” came before “B”" in say(outcome.remark)


def test_the_classifier_can_rest_on_study_habits():
    events, _, people, grades = sample_tables()
    classifier = HabitClassifier(study_habits=True).fit(events, people=people, grades=grades)
    both = classifier.predict(events, people=people).merge(
        find_rules(events, people=people, table="behaviours"), on="user"
    )
    assert (both["cluster_x"] == both["cluster_y"]).mean() > 0.9
    with pytest.raises(InputError, match="Call predict"):
        classifier.follow()
