import numpy as np
import pandas as pd
import pytest

from umplugin.analysis.inputs import Inputs
from umplugin.core.course import build_course
from umplugin.core.entries import Entry
from umplugin.core.phrases import Unavailable
from umplugin.features.differences.coding import coded_steps, coded_traces
from umplugin.settings import Settings

MONDAY = 1_757_894_400
WEEK = 7 * 86_400


def inputs_of(rows, entries=(), settings=None, **parts):
    events = pd.DataFrame(rows, columns=["user", "time", "action", "item"])
    course = build_course(events=events.assign(time=events["time"] + MONDAY), **parts)
    return Inputs(course, Settings(differences=settings or {}), entries)


def codes(*given, **named):
    _, items, steps = coded_steps(inputs_of(*given, **named))
    return [steps[item].name for item in items]


def test_a_read_lasts_until_the_next_event_even_one_that_is_left_out():
    rows = [
        ("a", 0, "read", "p"),
        ("a", 14, "view_course", ""),
        ("a", 40, "download", "f"),
        ("a", 55, "read", "p"),
    ]
    assert codes(rows) == ["reading(short)", "reading(long)", "reading(last)"]


def test_whole_minutes_cannot_tell_a_short_read():
    assert codes([("a", 0, "read", "p"), ("a", 0, "read", "q"), ("a", 60, "reply", "f")]) == [
        "reading",
        "reading",
        "strategy.post",
    ]


def test_the_current_section_is_this_weeks_and_takes_in_its_subsections():
    sections = pd.DataFrame(
        [("general", "", 0), ("1", "", MONDAY), ("1a", "1", 0), ("2", "", MONDAY + WEEK)],
        columns=["section", "parent", "start"],
    )
    items = pd.DataFrame({"item": sections["section"], "section": sections["section"]})
    reads = [
        (-60, "1"),
        (0, "1a"),
        (60, "2"),
        (120, "general"),
        (WEEK, "1"),
        (WEEK + 60, "2"),
        (3 * WEEK, "2"),
    ]
    assert codes([("a", time, "read", item) for time, item in reads], sections=sections, items=items) == [
        "reading",
        "reading(relevant)",
        "reading(irrelevant)",
        "reading",
        "reading(irrelevant)",
        "reading(relevant)",
        "reading",
    ]


def test_without_dates_the_current_section_is_where_most_students_read():
    items = pd.DataFrame({"item": ["x", "y"], "section": ["1", "2"]})
    rows = [
        *[("a", 60 * n, "read", "x") for n in range(3)],
        ("a", WEEK, "read", "x"),
        ("b", 0, "read", "y"),
        ("c", 0, "read", "y"),
    ]
    assert (
        codes(rows, items=items, sections=items[["section"]])
        == ["reading(irrelevant)"] * 3 + ["reading(relevant)"] * 3
    )


def test_a_quiz_takes_the_score_of_its_own_attempt():
    attempts = pd.DataFrame(
        [("q", "a", 0, 0.66), ("q", "a", 601, 0.67), ("q", "b", 0, np.nan), ("r", "c", 0, 1.0)],
        columns=["item", "user", "time", "score"],
    )
    rows = [
        (user, time, "submit_quiz", "q")
        for user, time in [("a", 1), ("a", 600), ("a", 900), ("b", 0), ("c", 0)]
    ]
    assert codes(rows, submissions=attempts.assign(time=attempts["time"] + MONDAY)) == [
        "monitoring.quiz(failed)",
        "monitoring.quiz(passed)",
        *["monitoring.quiz"] * 3,
    ]


def test_only_the_first_action_that_follows_a_students_own_prompt_is_prompted():
    entries = [
        Entry("1", "prompt", user, key, MONDAY + 30)
        for user, key in [
            ("a", "item:p"),
            ("b", "action:reply"),
            ("c", "item:p"),
            ("gone", "item:p"),
            ("a", "item:gone"),
        ]
    ]
    rows = [
        ("a", 0, "read", "p"),
        ("a", 60, "read", "p"),
        ("a", 120, "read", "p"),
        ("b", 60, "read", "p"),
        ("b", 120, "reply", "f"),
        ("c", 2 * WEEK, "read", "p"),
    ]
    assert codes(rows, entries) == [
        "reading",
        "reading(prompted)",
        "reading",
        "reading",
        "strategy.post(prompted)",
        "reading",
    ]


def test_settings_replace_the_table_and_unknown_actions_keep_their_names():
    rows = [
        ("a", 0, "Theory", "t"),
        ("a", 5, "reply", "f"),
        ("a", 9, "read", "p"),
        ("a", 11, "Lab", "l"),
        ("a", 12, "Home", "h"),
    ]
    items = pd.DataFrame({"item": ["h"], "kind": "course"})
    coding = {"Theory": "reading", "reply": "strategy", "read": ""}
    assert codes(rows, settings={"coding": coding}, items=items) == ["reading(short)", "strategy", "Lab"]
    assert codes(rows[:1], settings={"coding": coding, "qualifiers": False}) == ["reading"]


def test_runs_condense_within_a_session_only():
    rows = [
        ("a", time, action, "") for time, action in [(0, "x"), (1, "x"), (2, "y"), (9000, "y"), (9001, "y")]
    ]
    traces, steps = coded_traces(inputs_of(rows, settings={"condense": True}))
    assert [steps[item].name for item in traces.items] == ["x", "y", "y"]
    assert traces.offsets.tolist() == [0, 2, 3]


def test_a_log_of_nothing_but_navigation_says_so():
    with pytest.raises(Unavailable, match="only moved between pages"):
        codes([("a", 0, "view_course", "")])
