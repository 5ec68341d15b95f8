from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import run_analysis
from umplugin.core.course import build_course
from umplugin.features.activity import RECENT_SESSIONS, SESSIONS, STUDENTS
from umplugin.sources.moodle_pages import without_automatic_views

# Two hours before Madrid's midnight, on the night when the clocks go back.
START = 1761422400
log = st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 200).map(lambda step: START + 600 * step)))


@given(log)
def test_totals_agree_with_a_plain_count(events):
    people = pd.DataFrame({"user": list("abc"), "role": ["student", "student", "staff"]})
    frame = pd.DataFrame(events, columns=["user", "time"])
    course = build_course(timezone="Europe/Madrid", people=people, events=frame)
    students = run_analysis("sessions", Inputs(course))[STUDENTS].set_index("user")
    assert list(students.index) == ["a", "b"]
    for user, row in students.iterrows():
        times = sorted(time for who, time in events if who == user)
        gaps = [later - earlier for earlier, later in pairwise(times)]
        assert row.events == len(times)
        assert row.sessions == bool(times) + sum(gap > 1800 for gap in gaps)
        assert row.minutes == pytest.approx(sum(gap for gap in gaps if gap <= 1800) / 60)
        assert row.active_days == len(
            {datetime.fromtimestamp(t, ZoneInfo(course.timezone)).date() for t in times}
        )
        assert row.last_seen == times[-1] if times else pd.isna(row.last_seen)


def test_recent_sessions_name_what_was_opened():
    events = pd.DataFrame(
        {
            "user": "a",
            "time": [START + s for s in (0, 60, 120, 180, 9000)],
            "item": ["home", "x", "y", "x", ""],
        }
    )
    items = pd.DataFrame(
        {"item": ["home", "x", "y"], "name": ["", "X", "Y"], "kind": ["course", "page", "page"]}
    )
    results = run_analysis(
        "sessions", Inputs(build_course(timezone="Europe/Madrid", events=events, items=items))
    )
    assert results[RECENT_SESSIONS][["minutes", "items"]].to_numpy().tolist() == [[0, []], [3, ["X", "Y"]]]
    # Saturday at 22:00, and Sunday in its first hour.
    assert results[SESSIONS]["hour"].tolist() == [5 * 24 + 22, 6 * 24]


def test_the_rows_that_moodle_adds_to_one_click_on_an_assignment_are_echoes():
    view, submit = "view_assignment", "submit"
    rows = [(0, view, "a"), (1, view, "a"), (2, view, "b"), (50, view, "a")]
    rows += [(90, view, "a"), (90, submit, "a"), (90, view, "a"), (91, view, "a")]
    events = pd.DataFrame(rows, columns=["time", "action", "item"]).assign(user="ana")
    inputs = Inputs(
        without_automatic_views(build_course(events=events.assign(time=events["time"] + START)), 2)
    )
    kept = zip(inputs.events.time - START, inputs.events.action, strict=True)
    assert [(time, inputs.actions[action]) for time, action in kept] == [
        (0, view),
        (2, view),
        (50, view),
        (90, submit),
    ]
    assert run_analysis("sessions", inputs)[STUDENTS]["events"].tolist() == [8]
