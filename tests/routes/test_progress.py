"""Twelve students in a weekly course, of which two weeks are over and the third has just begun."""

import pandas as pd

from tests.habit_classes import DAY, START
from umplugin.analysis.frames import FrameInputs
from umplugin.core.course import build_course
from umplugin.core.phrases import say
from umplugin.features.routes import MATERIAL_ITEMS, PATH_STEPS, ROUTES
from umplugin.settings import Settings

CLASS = [f"s{number}" for number in range(12)]
ITEMS = pd.DataFrame(
    [(f"p{week}", "page", str(week), "") for week in (1, 2, 3, 4)]
    + [("quiz", "quiz", "3", ""), ("book", "book", "1", "")]
    + [(f"book:{number}", "chapter", "1", "book") for number in (1, 2, 3)],
    columns=["item", "kind", "section", "parent"],
)
VISITS = [
    (CLASS[:11], 0, ["p1", "book:1"]),
    (CLASS[1:8], 7, ["p2", "book:2"]),
    (CLASS[:4], 15, ["p3", "quiz", "p1"]),
    (CLASS[:2], 1, ["book:3"]),
]


def analysed(analysis, table, **paths):
    events = [
        (user, START + day * DAY + 70 * step + 1, "read", item)
        for users, day, items in VISITS
        for user in users
        for step, item in enumerate(items)
    ]
    course = build_course(
        events=pd.DataFrame(events, columns=["user", "time", "action", "item"]),
        people=pd.DataFrame({"user": CLASS}),
        items=ITEMS,
        sections=pd.DataFrame(
            {"section": list("1234"), "name": list("ABCD"), "start": range(START, START + 28 * DAY, 7 * DAY)}
        ),
    )
    inputs = FrameInputs(course, Settings(paths=paths))
    return inputs.table_of(analysis, table), inputs.results


def test_how_far_the_class_has_got():
    table = analysed("patterns", "progress")[0]
    assert table[["name", "this_far", "skipped", "stopped", "settled"]].to_numpy().tolist() == [
        ["A", 11, 0, 1, True],
        ["B", 8, 1, 3, True],
        ["C", 4, 0, 4, False],
    ]


def test_what_the_class_has_not_reached_is_not_skipped():
    items = analysed("patterns", "material")[1][MATERIAL_ITEMS].set_index("item")["new"]
    assert items.to_dict() == {
        "p1": False,
        "p2": False,
        "p3": True,
        "book": False,
        "book:1": False,
        "book:2": False,
    }


def test_only_routes_that_surprise_are_shown():
    takers, results = analysed("patterns", "route_students")
    assert set(takers["pattern"]) == {"quiz → p1", "p3 → p1"}
    assert "around a quiz" in " ".join(map(say, results[ROUTES]["reason"]))


def test_a_step_is_due_once_the_class_has_had_time_for_it():
    assert analysed("paths", "paths", mine="p1 ; p2 ; p3 ; p4")[1][PATH_STEPS]["due"][0] == [
        True,
        True,
        False,
        False,
    ]
