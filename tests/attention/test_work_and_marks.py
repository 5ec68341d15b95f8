from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.files.made import read
from tests.work.made import CLASS, at, course_with
from umplugin.analysis.inputs import Inputs
from umplugin.cli import cli
from umplugin.core.course import DATED, build_course
from umplugin.core.phrases import say
from umplugin.features.attention.evaluation import evaluate_attention
from umplugin.features.attention.ranking import Ranking

DEADLINES = [(f"Task {n}", "", 7 * n) for n in range(1, 6)]


def listed(course, column="reasons", with_marks=True):
    table = Ranking(Inputs(course)).table(with_marks)
    return {user: say(said) for user, said in zip(table["user"], table[column], strict=True) if said}


def handing_in(**missed):
    return [
        (box, [user for user in CLASS if int(box[-1]) not in missed.get(user, ())], day - 1)
        for box, _, day in DEADLINES
    ]


def marked(**own):
    return [
        (box, user, day + 1, own.get(user, [70] * 5)[int(box[-1]) - 1])
        for box, _, day in DEADLINES
        for user in CLASS
    ]


def test_missing_work_flags_and_orders_and_a_single_old_miss_is_a_remark():
    course = course_with(handing_in(s3=range(6), s2=(1, 2, 4), s1=(4, 5), s0=(1,), s4=(5,)), DEADLINES)
    assert list(listed(course).items()) == [
        ("s3", "handed in none of the 5 tasks due"),
        ("s2", "handed in 2 of the 5 tasks due"),
        ("s1", "has not handed in the last 2 tasks"),
    ]
    assert listed(course, "remarks") == {
        "s0": "has not handed in “Task 1”",
        "s4": "has not handed in “Task 5”",
    }
    assert listed(course_with(handing_in(s4=(5,)), DEADLINES)) == {"s4": "has not handed in “Task 5”"}


def test_low_and_falling_marks_flag_only_for_those_who_may_see_them():
    marks = marked(s5=[30] * 5, s6=[80, 80, 80, 50, 50], s7=[70, 45, 70, 70, 70])
    course = course_with(handing_in(), DEADLINES, marks)
    assert listed(course) == {
        "s5": "marks average 30%, where 70% is typical",
        "s6": "marks fell from 80% to 50%",
    }
    assert listed(course, "remarks") == {"s7": "a low mark in “Task 2”"}
    assert listed(course, with_marks=False) == listed(course, "remarks", with_marks=False) == {}


def test_a_test_that_the_whole_class_fails_flags_nobody():
    marks = [("Task 1", user, 8, 3 * number) for number, user in enumerate(CLASS)]
    assert listed(course_with(handing_in(), DEADLINES, marks)) == {}


def test_someone_who_hands_in_their_work_is_flagged_only_for_a_long_absence():
    course = course_with(handing_in(), DEADLINES, days={"s0": range(30), "s1": range(15)})
    assert listed(course).keys() == {"s1"}
    assert listed(course, "remarks")["s0"].startswith("no visit for 11 days")


@given(st.integers(10, 80), st.integers(0, 1000))
def test_nothing_dated_after_the_as_of_time_changes_the_list(simulated_course, day, seed):
    now, random = simulated_course.start + day * 86_400, np.random.default_rng(seed)
    changed = {}
    for name in DATED:
        frame = getattr(simulated_course, name)
        later = frame[frame["time"] > now].sample(frac=0.5, random_state=seed)
        later = later.assign(user=random.permutation(later["user"].to_numpy()))
        later = later.assign(**{column: 0.0 for column in ("points", "grade", "score") if column in frame})
        changed[name] = pd.concat([frame[frame["time"] <= now], later])
    other = build_course(
        **{name: getattr(simulated_course, name) for name in simulated_course.__dataclass_fields__}
        | changed
        | {"as_of": now}
    )
    assert Ranking(Inputs(other)).table(True).equals(Ranking(Inputs(simulated_course.until(now))).table(True))


def test_a_mark_counts_from_the_time_that_it_was_given():
    course = course_with(handing_in(), DEADLINES, marked(s5=[10] * 5))
    assert [listed(course.until(at(day))).keys() for day in (7.9, 8)] == [set(), {"s5"}]


def test_the_student_who_handed_in_nothing_on_lorraine_is_near_the_top(shared):
    order = listed(read(shared / "lorraine", as_of=1702281600))
    assert order["255"] == "handed in none of the 6 tasks due" and list(order).index("255") < 12


@pytest.mark.parametrize(
    ("name", "start", "clicks", "least"),
    [("aaa-2013j", "2013-10-01", 0.676, 0.76), ("bbb-2013b", "2013-02-01", 0.737, 0.81)],
)
def test_the_list_foresees_failing_on_oulad(shared, name, start, clicks, least):
    times = [int(pd.Timestamp(start).timestamp()) + (day + 1) * 86_400 - 1 for day in (28, 60, 120)]
    means = (
        evaluate_attention(Inputs(read(shared / "oulad" / name)), times=times).groupby("method")["auc"].mean()
    )
    assert means["click count"] == pytest.approx(clicks, abs=0.002) and means["attention list"] >= least


def test_precision_and_recall_of_those_flagged():
    grades = pd.DataFrame({"user": CLASS, "grade": [0, 1, 0, 0] + [2] * 8})
    course = replace(
        course_with(handing_in(s0=range(6), s1=range(6)), DEADLINES, grades=grades), pass_or_fail=True
    )
    row = evaluate_attention(Inputs(course), times=[at(39)]).iloc[0]
    assert row[["flagged", "precision", "recall", "outcome"]].tolist() == [2 / 12, 1 / 2, 1 / 3, "failing"]


def test_the_command_judges_the_list_at_a_time(simulated_store):
    arguments = ["evaluate", "attention", "--at", "2025-10-20", "--store", str(simulated_store.folder)]
    output = CliRunner().invoke(cli, arguments).output
    assert "At 2025-10-20" in output and "were flagged" in output and "precision  recall" in output
