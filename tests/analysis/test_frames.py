"""Frames as researchers really hold them, and the one calling convention."""

import inspect

import numpy as np
import pandas as pd
import pytest

import umplugin
from tests.habit_classes import two_kinds
from umplugin import InputError

EVENTS = pd.DataFrame(
    {
        "user": [7, 7, 7, 10],
        "time": ["2025-03-03 10:00:00", "2025-03-03 10:25:00", "2025-03-04 09:00:00", "2025-03-03 23:30:00"],
        "action": "read",
        "item": ["a", "b", "a", "a"],
    }
)
TIMES = pd.to_datetime(EVENTS["time"])
FUNCTIONS = [name for name in umplugin.__all__ if name.islower() and name not in ("read", "sample_tables")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_one_frame_comes_first_and_one_comes_back(name):
    signature = inspect.signature(getattr(umplugin, name))
    first, *rest = signature.parameters.values()
    assert first.annotation is signature.return_annotation is pd.DataFrame
    assert all(parameter.kind is parameter.KEYWORD_ONLY for parameter in rest)
    assert first.name not in ("events", "posts") or {"people", "sequence"} & set(signature.parameters)


@pytest.mark.parametrize(
    "events",
    [
        EVENTS,
        EVENTS.iloc[::-1, ::-1],
        EVENTS.astype({"user": float}),
        EVENTS.astype({"user": "category"}),
        EVENTS.convert_dtypes(dtype_backend="pyarrow"),
        EVENTS.rename(columns={"user": "Student ID", "time": "timestamp"}),
        EVENTS.assign(time=TIMES).set_index("time"),
        EVENTS.assign(time=TIMES.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        EVENTS.assign(time=TIMES.dt.as_unit("ms").astype(np.int64), action=None),
    ],
)
def test_any_way_of_holding_a_log_gives_ids_that_merge(events):
    totals = umplugin.student_totals(events).merge(pd.DataFrame({"user": [7, 10]}))
    assert totals[["user", "events", "sessions"]].to_numpy().tolist() == [[7, 3, 2], [10, 1, 1]]
    assert totals["last_seen"][1] == pd.Timestamp("2025-03-03 23:30Z")


@pytest.mark.filterwarnings("error")
def test_a_student_who_never_came_is_listed_without_a_warning():
    people = pd.DataFrame({"user": [7, 10, 11], "role": "student"})
    assert umplugin.student_totals(EVENTS, people=people)["events"].tolist() == [3, 1, 0]


def test_settings_go_by_their_dotted_keys():
    assert umplugin.student_totals(EVENTS, settings={"sessions.gap_minutes": 20})["sessions"][0] == 3


def test_rules_hold_for_students_only_and_say_whose_grades_were_left_out():
    events, grades = two_kinds()
    people = grades[["user"]].assign(role=["teacher"] + ["student"] * 29)
    by_user = pd.concat([grades.set_index("user")["grade"], pd.Series({"stranger": 1}, name="grade")])
    with pytest.warns(UserWarning, match="match nobody.*stranger"):
        placed = umplugin.find_rules(
            events, people=people, grades=by_user.rename_axis("user"), table="behaviours"
        )
    assert set(placed["user"]) == set(people["user"][1:])
    assert (placed["user"].str.startswith("hasty") == (placed["standing"] == "lower")).all()


@pytest.mark.parametrize(
    ("events", "options", "cause"),
    [
        ("events.csv", {}, "DataFrame, not str"),
        (None, {}, "DataFrame, not NoneType"),
        (EVENTS.head(0), {}, "no rows"),
        (EVENTS.drop(columns="time"), {}, "lacks a column"),
        (EVENTS, {"table": "rules"}, "Choose one of patterns"),
        (EVENTS, {"settings": {"sessions.gap": 20}}, "did you mean sessions.gap_minutes"),
    ],
)
def test_a_mistake_is_named(events, options, cause):
    with pytest.raises(InputError, match=cause):
        umplugin.find_patterns(events, **options)
