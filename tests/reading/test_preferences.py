import numpy as np
import pandas as pd
import pytest

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import build_course
from umplugin.core.entries import Entry
from umplugin.demo import simulate
from umplugin.demo.courses import read_course
from umplugin.features.reading import EXPERTISE, MATERIAL, PREFERENCE_MODEL, PREFERENCES, TOPICS
from umplugin.settings import Settings

NAN = np.nan
ITEMS = pd.DataFrame(
    [
        ("home", "Home", "course", "", ""),
        ("1", "Easy [1]", "page", "", "s1"),
        ("2", "Hard", "page", "", "s2"),
        ("3", "Book", "book", "", "s1"),
        ("3:1", "Chapter", "chapter", "3", "s1"),
        ("4", "Slides", "resource", "", "s3"),
        ("5", "Forum", "forum", "", "s1"),
    ],
    columns=["item", "name", "kind", "parent", "section"],
)
SECTIONS = pd.DataFrame(
    {"section": ["s1", "s2", "s3"], "name": ["One", "Extra", "Two"], "parent": ["", "s1", ""]}
)
TAGS = pd.DataFrame(
    [("1", "Beginner"), ("2", "advanced"), ("2", "sql"), ("4", "sql")], columns=["item", "tag"]
)


def analysed(events, entries=(), mentions=None, **settings):
    events = pd.DataFrame(events, columns=["user", "time", "action", "item"])
    course = build_course(events=events, items=ITEMS, sections=SECTIONS, tags=TAGS, mentions=mentions)
    return analyse_course(Inputs(course, Settings(preferences=settings), entries), ["preferences"])


def stay(user, item, seconds, at=1000, action="read"):
    return [(user, at, action, item), (user, at + seconds, "view_course", "home")]


def column(results, name):
    return dict(zip(results[PREFERENCES]["item"], results[PREFERENCES][name], strict=True))


def test_indicators_from_the_log_worked_by_hand():
    results = analysed(
        [
            *stay("a", "1", 60),
            *stay("a", "3", 30, 2000),
            *stay("a", "3:1", 31, 2100),
            *stay("a", "3", 0, 2200, "print"),
            *stay("a", "4", 5, 3000, "download"),
            *stay("a", "5", 500, 3100, "view_forum"),
            *stay("a", "2", 10, 4000),
            ("a", 4100, "read", "2"),
        ]
    )
    assert column(results, "seconds") == pytest.approx({"1": 60, "2": 10, "3": 61, "4": NAN}, nan_ok=True)
    # The last look at page 2 ended the session, so nobody knows that it was short.
    assert column(results, "read_long") == pytest.approx({"1": 0, "2": NAN, "3": 1, "4": NAN}, nan_ok=True)
    expected = {"1": 0.25, "2": 0.5, "3": 0.15 / (0.15 + 0.025), "4": 0.1 / (0.1 + 0.05)}
    assert column(results, "preference") == pytest.approx(expected, abs=1e-4)


def test_signals_replace_the_log_only_for_the_time_that_they_cover():
    signal = {"seconds": 8, "scrolls": 4, "prints": 1, "since": 5002, "until": 5900}
    entries = [Entry("1", "signals", user, item, signal) for user, item in ["a1", "a9", "z2"]]
    results = analysed([*stay("a", "1", 20), *stay("a", "1", 900, 5000), *stay("a", "2", 5, 6000)], entries)
    assert column(results, "seconds") == {"1": 28, "2": 5}
    assert column(results, "scrolled") == pytest.approx({"1": 1, "2": NAN}, nan_ok=True)
    liked, not_liked = 0.25 * 0.7 * 0.2, 0.75 * 0.35 * 0.1
    assert column(results, "preference")["1"] == pytest.approx(liked / (liked + not_liked), abs=1e-4)


def test_mentions_are_observed_only_where_they_were_counted():
    mentions = pd.DataFrame({"user": "a", "item": ["2", "4"], "count": [2, 0]})
    results = analysed([("a", 10_000 * n, "read", item) for n, item in enumerate("124")], mentions=mentions)
    assert column(results, "preference") == pytest.approx(
        {"1": 0.5, "2": 2 / 3, "4": 0.2 * 0.6 / (0.2 * 0.6 + 0.1 * 0.8)}, abs=1e-4
    )


def rated_class(students):
    events, entries = [], []
    for user in map(str, range(students)):
        for place, (item, seconds, rating) in enumerate([("1", 100, 3), ("2", 200, 5), ("3", 20, 1)]):
            events += stay(user, item, seconds, 1000 * place)
            entries.append(Entry("1", "rating", user, item, rating))
    return analysed(events + stay("x", "1", 90), entries, min_ratings=20)


def test_ratings_set_the_threshold_and_the_chances():
    results = rated_class(10)
    time = results[PREFERENCE_MODEL].iloc[0]
    assert (time["threshold"], time["fitted"]) == (100, True)
    assert [time["prior"], time["if_liked"], time["if_not_liked"]] == pytest.approx(
        [11 / 32, 11.5 / 12, 0.5 / 22]
    )
    preference = results[PREFERENCES].set_index(["user", "item"])["preference"]
    assert preference["0"].tolist() == [0.5, 1, 0]
    liked, not_liked = 11 / 32 * 0.5 / 12, 21 / 32 * 21.5 / 22
    assert preference["x", "1"] == pytest.approx(liked / (liked + not_liked), abs=1e-4)


def test_the_ratings_of_nine_students_fit_nothing():
    time = rated_class(9)[PREFERENCE_MODEL].iloc[0]
    assert (time["threshold"], time["if_liked"], time["fitted"]) == (60, 0.75, False)


def test_topics_come_from_tags_and_sections_and_expertise_from_levels():
    results = analysed([*stay("a", "1", 10), *stay("a", "2", 100, 2000), *stay("a", "4", 100, 3000)])
    assert results[TOPICS][["topic", "parent", "items"]].to_numpy().tolist() == [
        ["sql", "", ["2", "4"]],
        ["One", "", ["1", "2", "3"]],
        ["One / Extra", "One", ["2"]],
        ["Two", "", ["4"]],
    ]
    known = results[EXPERTISE].set_index("topic")
    assert known.loc["One", ["pages", "level", "beginning", "advanced"]].tolist() == [
        2,
        "advanced",
        0.25,
        0.75,
    ]
    assert known.loc["Two", "level"] == ""


def test_settings_replace_topics_and_override_levels():
    results = analysed(
        stay("a", "1", 100), topics={"Data/Basics": ["easy [*", "4"]}, levels={"intermediate": ["Easy [1]"]}
    )
    assert results[MATERIAL]["level"].tolist() == ["intermediate", "advanced", "", ""]
    assert results[TOPICS]["items"].tolist() == [["1", "4"], ["1", "4"]]
    assert results[EXPERTISE][["topic", "level"]].to_numpy().tolist() == [
        ["Data", "intermediate"],
        ["Data / Basics", "intermediate"],
    ]


def test_a_class_that_opened_no_material_has_empty_tables():
    results = analysed(stay("a", "5", 100))
    assert results[PREFERENCES].empty
    assert results[EXPERTISE].empty


def test_expertise_recovers_planted_levels():
    site = simulate(100, seed=3)
    found = analyse_course(Inputs(read_course(site)), ["preferences"])[EXPERTISE]
    both = site.expertise.merge(found[found["level"] != ""], on=["user", "topic"], suffixes=("", "_found"))
    right = both["level"] == both["level_found"]
    tried_all = both[["beginning", "intermediate", "advanced"]].notna().all(axis=1)
    assert len(both) > 0.75 * len(site.expertise)
    assert right.mean() > 0.9
    assert right[tried_all].mean() > 0.9
