from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.work.made import CLASS, at, course_with, states, table
from umplugin.analysis.inputs import Inputs
from umplugin.core.course import completed
from umplugin.core.phrases import Unavailable
from umplugin.features.work import EXCUSED, EXPECTED, JOINED
from umplugin.features.work.states import Work
from umplugin.features.work.tables import unchanged_until


def test_each_state_by_the_students_own_deadline():
    course = course_with(
        [("essay", CLASS[6:], 9), ("essay", ["s0", "s1"], 12)],
        [("essay", "", 10), ("essay", "s1", 13), ("essay", "s2", 50)],
        exempt=pd.DataFrame({"item": "essay", "user": ["s3", "s4"], "excused": [True, False]}),
    )
    expected = {"s0": "late", "s1": "done", "s2": "due", "s3": "excused", "s5": "missing"}
    assert states(course, "essay") == expected | dict.fromkeys(CLASS[6:], "done")
    [task] = table(course, "tasks").to_dict("records")
    counts = {"asked": 10, "done": 8, "late": 1, "missing": 1, "excused": 1, "days_late": 2}
    assert counts.items() <= task.items()
    assert unchanged_until(Inputs(course)) == at(50) + 1


@given(st.lists(st.integers(0, 30), min_size=12, max_size=12), st.integers(1, 30), st.integers(1, 35))
def test_states_agree_with_a_plain_reading_of_the_times(days, due, now):
    course = course_with(
        [("a", [user], day) for user, day in zip(CLASS, days, strict=True) if day], [("a", "", due)], now=now
    )
    done = {
        user: "late" if day > due else "done" for user, day in zip(CLASS, days, strict=True) if 0 < day <= now
    }
    rest = "due" if now <= due else "missing" if len(done) >= 4 else None
    expected = {user: done.get(user, rest) for user in CLASS if done.get(user, rest)}
    assert states(course, "a") == expected


def test_without_a_deadline_a_task_is_due_once_the_class_has_stopped():
    hand_ins = [("lab", CLASS[2:6], 10), ("lab", CLASS[6:], 11), ("lab", ["s0"], 30)]
    assert states(course_with(hand_ins, now=10.5), "lab").keys() == set(CLASS[2:6])
    assert states(course_with(hand_ins, now=12), "lab")["s1"] == "due"
    assert states(course_with(hand_ins, now=13.1), "lab")["s1"] == "missing"
    assert states(course_with(hand_ins), "lab")["s0"] == "done"
    assert unchanged_until(Inputs(course_with(hand_ins, now=12))) == at(13) + 1


def test_nobody_owes_what_was_due_before_they_were_enrolled():
    people = pd.DataFrame({"user": CLASS, "enrolled": [at(20)] + [0] * 11})
    assert "s0" not in states(course_with([("a", CLASS[2:], 9)], [("a", "", 10)], people=people), "a")


def test_a_mark_above_zero_stands_for_a_hand_in_and_a_zero_does_not():
    marks = [
        ("a", "s0", 15, 70),
        ("a", "s1", 15, 0),
        *(("a", user, 15, 10 * n) for n, user in enumerate(CLASS[8:], 1)),
    ]
    course = course_with([("a", CLASS[2:], 9)], [("a", "", 10)], marks)
    assert [states(course, "a")[user] for user in ("s0", "s1")] == ["done", "missing"]
    assert states(course.until(at(14)), "a")["s0"] == "missing"
    task = table(course, "tasks").iloc[0]
    assert task[["to_mark", "lowest", "lower", "median", "upper", "highest"]].tolist() == [
        6,
        10,
        20,
        30,
        40,
        70,
    ]


def test_boxes_of_different_groups_are_one_task_each_week():
    # The second group's first lab is nearer in time to the first group's second.
    hand_ins = [
        (f"Lab {week} group {group}", users, 7 * week + day)
        for week in (1, 2, 3)
        for group, users, day in (("A", CLASS[:6], 0), ("B", CLASS[6:11], 4))
    ]
    tasks = table(course_with([*hand_ins, ("Lab 1 group A (late)", ["s11"], 20)]), "tasks")
    assert tasks["items"].map(sorted).tolist() == [
        ["Lab 1 group A", "Lab 1 group A (late)", "Lab 1 group B"],
        ["Lab 2 group A", "Lab 2 group B"],
        ["Lab 3 group A", "Lab 3 group B"],
    ]
    assert tasks["missing"].tolist() == [0, 1, 1]


def test_two_small_pieces_of_optional_work_are_not_joined_by_chance():
    tasks = table(course_with([("Poem", ["s0"], 10), ("Sketch", ["s1", "s2"], 10)]), "tasks")
    assert tasks[["asked", "missing"]].to_numpy().tolist() == [[1, 0], [2, 0]]


def test_a_teacher_splits_joins_and_excuses():
    course = course_with([("a", CLASS[:4], 10), ("b", CLASS[4:11], 10), ("c", CLASS[9:], 30)])
    assert table(course, "tasks")["items"].tolist() == [["a", "b"], ["c"]]
    assert len(table(course, "tasks", (JOINED, "", "a", "a"), (JOINED, "", "b", "b"))) == 3
    assert set(states(course, "a", *((JOINED, "", box, "a") for box in "abc")).values()) == {"done"}
    assert states(course, "a", (EXCUSED, "s11", "b", True))["s11"] == "excused"
    assert "s11" not in states(course, "a", (EXPECTED, "", "b", False))
    assert states(course, "c", (EXPECTED, "", "c", True))["s0"] == "missing"


def test_where_students_start_on_days_of_their_own_no_deadline_is_guessed():
    days = {user: range(5 * number, 60) for number, user in enumerate(CLASS)}
    course = course_with([("a", CLASS[:8], 36)], days=days, now=59)
    assert "missing" not in states(course, "a").values()


def test_too_many_boxes_are_refused():
    with pytest.raises(Unavailable, match="too many pieces of work"):
        table(course_with([(str(box), ["s0"], 1) for box in np.arange(2001)]), "tasks")


@pytest.mark.parametrize(
    ("other", "users", "day", "due"),
    [("Final essay", ["s0"], 11, 35), ("Essay 2", ["s0"], 11, 30), ("Lab report", CLASS[:3], 13, 14)],
)
def test_tasks_with_deadlines_of_their_own_stay_apart(other, users, day, due):
    course = course_with(
        [("Essay", CLASS[2:], 9), (other, users, day)], [("Essay", "", 10), (other, "", due)], now=20
    )
    assert states(course, "Essay")["s0"] == "missing"


def test_a_box_for_late_work_does_not_move_the_deadline():
    hand_ins = [("Essay", CLASS[4:], 9), ("Essay late", CLASS[:2], 15)]
    found = states(course_with(hand_ins, [("Essay", "", 10), ("Essay late", "", 30)], now=28), "Essay")
    assert (found["s0"], found["s2"], found["s4"]) == ("late", "missing", "done")


def test_a_student_owes_the_box_of_their_own_group():
    members = pd.DataFrame({"user": CLASS, "group": ["a"] * 6 + ["b"] * 6})
    hand_ins = [("Lab group A", CLASS[1:6], 9), ("Lab group B", CLASS[7:], 11)]
    deadlines = [("Lab group A", "", 10), ("Lab group B", "", 14)]
    found = states(course_with(hand_ins, deadlines, now=12, members=members), "Lab group A")
    assert (found["s0"], found["s6"]) == ("missing", "due")


def test_work_with_only_personal_deadlines_is_asked_of_those_who_have_one():
    course = course_with([("resit", ["s1"], 9)], [("resit", "s1", 10), ("resit", "s2", 10)])
    assert states(course, "resit") == {"s1": "done", "s2": "missing"}


def test_hiding_a_task_after_its_deadline_leaves_it_missing():
    hidden = pd.DataFrame({"item": ["essay"], "user": ""})
    assert (
        states(course_with([("essay", CLASS[2:], 9)], [("essay", "", 10)], exempt=hidden), "essay")["s0"]
        == "missing"
    )


def test_a_pile_that_is_half_marked_is_missing_for_nobody():
    marks = [("paper", user, 20 + number / 100, 70) for number, user in enumerate(CLASS)]
    assert set(states(course_with(marks=marks[:7]), "paper").values()) == {"done"}
    assert states(course_with(marks=marks[:11]), "paper")["s11"] == "missing"


def test_a_deadline_that_nobody_met_is_still_listed():
    assert table(course_with(deadlines=[("essay", "", 10)]), "tasks")["done"].tolist() == [0]


def test_whom_a_mark_lets_into_a_task_is_told_only_with_marks():
    items = pd.DataFrame({"item": ["page", "resit"], "open_to": ["all", "some"], "by_marks": [False, True]})
    access = pd.DataFrame({"item": "resit", "user": ["s0", "s1"]})
    course = course_with([("resit", ["s0"], 9)], [("resit", "", 10)], access=access)
    work = Work(Inputs(replace(course, items=completed("items", items))))
    assert "".join(work.tasks[0].state).strip() == "dm"
    assert not "".join(work.by_hand_ins[0].state).strip()
