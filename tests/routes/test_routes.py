from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.mining.test_sequences import brute_force
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.core.entries import Entry
from umplugin.core.phrases import say
from umplugin.features.routes import FUNNELS, MATERIAL, TRANSITIONS
from umplugin.settings import Settings
from umplugin.settings.load import settings_from
from umplugin.sources.files import read_courses
from umplugin.store.encoding import encode
from umplugin.store.results import in_memory

ITEMS = pd.DataFrame(
    [
        ("0", "Home", "course", "", "", "all"),
        ("1", "Notes", "page", "", "s1", "all"),
        ("2", "Book", "book", "", "s1", "all"),
        ("2:1", "One", "chapter", "2", "s1", "all"),
        ("2:2", "Two", "chapter", "2", "s1", "all"),
        ("3", "Extra", "page", "", "s1", "some"),
        ("4", "Quiz", "quiz", "", "s1", "all"),
        ("5", "Hidden", "page", "", "s1", "none"),
        ("6", "Unloved", "url", "", "s1", "all"),
        ("7", "Later", "page", "", "s2", "all"),
    ],
    columns=["item", "name", "kind", "parent", "section", "open_to"],
)
SESSIONS = {
    "ana": ["0 1 0 2 2:1 2:2 0 4 4 4"],
    "ben": ["1 3 2:1 1 4"],
    "cai": ["1 2", "4"],
    "dee": ["1 4", "1"],
}


def log(sessions):
    return pd.DataFrame(
        [
            (user, 10**9 + day * 86400 + step, "read", item)
            for user, own in sessions.items()
            for day, session in enumerate(own)
            for step, item in enumerate(session.split())
        ],
        columns=["user", "time", "action", "item"],
    )


def outlined_course(**parts):
    return build_course(
        events=log(SESSIONS),
        items=ITEMS,
        sections=pd.DataFrame({"section": ["s1", "s2"], "name": ["Week 1", "Week 2"]}),
        people=pd.DataFrame({"user": [*SESSIONS, "eve"]}),
        access=pd.DataFrame({"item": "3", "user": ["ben", "cai"]}),
        **parts,
    )


def tables(course, entries=(), **settings):
    values = {key.replace("__", "."): value for key, value in settings.items()}
    results = analyse_course(
        Inputs(course, settings_from(values), entries), ["roster", "stops", "patterns", "paths"]
    )
    with in_memory(encode(results)) as stored:
        totals = {
            table: pd.DataFrame(stored.rows(table), columns=table.columns)
            for table in (FUNNELS, MATERIAL, TRANSITIONS)
        }
    return {table.name: found for table, found in (totals | results).items()}


def cells(frame, *columns):
    return list(frame[list(columns)].itertuples(index=False, name=None))


def test_patterns_leave_out_the_course_page_repeats_and_a_chapters_book():
    found = tables(outlined_course())
    assert cells(found["patterns"], "pattern", "students", "support") == [("Notes → One → Quiz", 2, 0.4)]
    assert cells(found["pattern_limits"], "min_students", "min_support") == [(2, 0.4)]


def test_a_set_support_is_a_share_of_all_students():
    found = tables(outlined_course(), patterns__min_support=0.6)
    assert cells(found["patterns"], "pattern", "students") == [("Notes → Quiz", 3)]


@given(
    st.lists(st.lists(st.text("abc", min_size=1, max_size=6), min_size=1, max_size=3), min_size=1, max_size=4)
)
def test_patterns_agree_with_brute_force(students):
    course = build_course(events=log({str(n): map(" ".join, own) for n, own in enumerate(students)}))
    collapsed = [
        (number, [item for at, item in enumerate(session) if session[at - 1 : at] != item])
        for number, own in enumerate(students)
        for session in own
    ]
    owners, sessions = zip(*collapsed, strict=True)
    expected = {
        " → ".join(pattern): count for pattern, count in brute_force(sessions, owners, 2, "maximal").items()
    }
    assert dict(cells(tables(course)["patterns"], "pattern", "students")) == expected


def test_a_long_route_that_everyone_takes_is_cut_to_fit():
    route = " ".join(f"p{number}" for number in range(30))
    found = tables(build_course(events=log({user: [route] for user in "abc"})))
    assert cells(found["pattern_limits"], "max_length", "patterns") == [(3, 30 * 29 * 28 // 6)]


def test_too_low_a_support_is_explained_and_paths_still_count():
    found = tables(
        outlined_course(),
        patterns__min_support=0.1,
        patterns__budget=5,
        patterns__mine_budget=5,
        paths__a="1;4",
    )
    assert "patterns.min_support" in say(found["patterns"])
    assert cells(found["paths"], "weak_students") == [(3,)]


def test_actions_stand_in_where_there_are_no_items():
    events = log({user: ["view_course read reply"] for user in "ab"})
    found = tables(
        build_course(events=events.assign(action=events["item"], item="")), paths__a="read ; reply"
    )
    assert cells(found["patterns"], "pattern") == [("reading material → replying in forums",)]
    assert cells(found["paths"], "strict_students") == [(2,)]


def test_a_sections_order_is_the_default_path():
    found = tables(outlined_course())
    columns = "name", "expression", "strict_students", "weak_students", "eventual_students", "pattern_support"
    assert cells(found["paths"], *columns) == [("Week 1", "1 ; 2 ; [3] ; 4", 1, 2, 3, 1.0)]
    assert cells(
        found["funnels"].assign(activity=found["funnels"]["activity"].map(say)),
        "activity",
        "weak_students",
        "left",
        "went",
    ) == [
        ("Notes", 4, 0, ""),
        ("Book", 3, 1, "Quiz"),
        ("Extra (optional), then Quiz", 2, 1, ""),
    ]


def test_given_paths_replace_the_default():
    typed = [Entry("1", "path", "", "typed", "home ; Notes")]
    found = tables(outlined_course(), typed, paths__set="N* ; [Quizz] ; Quiz")["paths"]
    assert cells(found, "name", "strict_students", "weak_students") == [("set", 2, 3), ("typed", 1, 1)]
    assert "Did you mean “Quiz”" in say(found["problems"][0])


def test_a_path_about_another_course_leaves_the_default():
    assert tables(outlined_course(), paths__other="x ; y")["paths"]["name"].tolist() == ["other", "Week 1"]


def test_unexplained_patterns():
    course = build_course(events=log({user: ["a b", "x y", "c a"] for user in "pq"}))
    found = tables(course, paths__main="a ; b ; c")
    assert (
        set(found["unexplained"]["pattern"])
        == set(found["stray_route_students"]["pattern"])
        == {"x → y", "c → a"}
    )


def test_transitions_stay_within_sessions():
    found = cells(tables(outlined_course())["transitions"], "source", "target", "count", "students")
    assert found[0] == ("Notes", "Quiz", 2, 2)
    assert sum(count for _, _, count, _ in found) == 3 + 4 + 1 + 1


def test_material_counts_those_who_can_open_what_the_class_has_reached():
    assert cells(tables(outlined_course())["material"], "name", "opened", "students") == [
        ("Unloved", 0, 5),
        ("Two", 1, 5),
        ("One", 2, 5),
        ("Extra", 1, 2),
        ("Book", 3, 5),
        ("Notes", 4, 5),
    ]


@pytest.mark.parametrize(
    ("name", "both", "students"),
    [
        ("Sheets 4", 0, [7, 6]),
        ("Sheet 4", 0, [7, 6]),
        ("Sheet 4 (group B)", 0, [7, 6]),
        ("Sheet 5", 0, [10, 10]),
        ("Sheets 4", 2, [10, 10]),
    ],
)
def test_whoever_opened_their_own_copy_has_not_skipped_the_other(name, both, students):
    sessions = {f"a{n}": ["a b" if n < both else "a"] for n in range(4)} | {f"b{n}": ["b"] for n in range(3)}
    items = pd.DataFrame({"item": ["a", "b"], "name": ["Sheet 4", name]})
    people = pd.DataFrame({"user": [*sessions, "x", "y", "z"]})
    material = tables(build_course(events=log(sessions), items=items, people=people))["material"]
    assert material.sort_values("item")["students"].tolist() == students


def test_only_the_course_page_gives_empty_tables():
    found = tables(build_course(events=log({"ana": ["0 0"]}), items=ITEMS), paths__a="1;4")
    assert found["patterns"].empty and found["transitions"].empty
    assert cells(found["paths"], "weak_students") == [(0,)]


@pytest.mark.parametrize("source", ["uef", "lorraine", "moodle-site/downloads/backup_course2.mbz"])
def test_real_routes_differ_from_one_another(shared, source):
    [course] = read_courses([shared / source], Settings())
    routes = tables(course)["routes"]["stops"].tolist()
    assert len(routes) == 10
    assert all(len(set(route)) == len(route) > 1 for route in routes)
    assert all(len(set(one) & set(other)) <= 1 for one, other in combinations(routes, 2))
    assert len({stop for route in routes for stop in route}) >= 10
    assert "course" not in {course.items["kind"][stop] for route in routes for stop in route}
