from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.databases import SAMPLE_AS_OF
from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.course import COLUMNS, build_course
from umplugin.core.days import DAY
from umplugin.core.entries import Entry
from umplugin.core.options import OPTIONS, CourseOptions
from umplugin.features.collaboration import (
    ARMS,
    ASSESSMENT,
    COLLABORATION,
    COUNTS,
    FORUM_COUNTS,
    LEVEL_SIZES,
    LEVELS,
    NETWORK,
    REPLIES,
    TEAMS,
)
from umplugin.settings import Settings
from umplugin.sources.files import read_courses
from umplugin.sources.sites import open_site

MONDAY = 20_094 * DAY


def analysed(course, seed=0, **options):
    entries = [Entry(course.id, OPTIONS, "", "", asdict(CourseOptions(**options)))]
    return analyse_course(
        Inputs(course, Settings(seed=seed), entries), ["roster", "collaboration", "network"]
    )


def course_of(posts, **parts):
    """Posts are (post, parent, thread, user, day); t is staff and x a former student."""
    frame = pd.DataFrame(posts, columns=["post", "parent", "thread", "user", "day"])
    frame = frame.assign(time=MONDAY + frame["day"] * DAY, forum="f" + frame["thread"].astype(str))
    people = pd.DataFrame({"user": list("abcdtx"), "role": ["student"] * 4 + ["staff", "other"]})
    return build_course(posts=frame, people=people, **parts)


WORKED = [
    ("0", "", "0", "t", -5),
    ("1", "", "1", "a", 0),
    ("2", "1", "1", "b", 0),
    ("3", "2", "1", "a", 0),
    ("4", "1", "1", "t", 1),
    ("5", "2", "1", "x", 2),
    ("6", "3", "1", "a", 3),
    ("7", "gone", "7", "b", 3),
]


def test_indicators_of_a_worked_example():
    results = analysed(course_of(WORKED))
    a, b, c, _ = results[COLLABORATION].itertuples()
    # Four days; a wrote 2, 0, 0 and 1 messages, so the variance is 5/4 - (3/4)^2.
    assert (a.n_msg, a.m_msg, a.v_msg, a.l_msg) == pytest.approx((3, 0.75, 11 / 16, 3 / (11 / 16) ** 0.5))
    assert (a.n_thrd, a.v_thrd, a.n_reply_thrd, a.n_reply_msg, a.m_reply_msg) == (1, 3 / 16, 2, 1, 1 / 3)
    assert (b.n_msg, b.n_thrd, b.l_msg, b.n_reply_msg, b.m_reply_thrd) == (2, 0, 4, 2, 0)
    assert (b.metric_1, b.metric_2, b.metric_3, c.metric_1, c.grade) == (2, 3, 2, 0, 0)
    assert results[REPLIES].to_numpy().tolist() == [
        ["a", "b", 1],
        ["b", "a", 1],
        ["t", "a", 1],
        ["x", "b", 1],
    ]
    assert results[COLLABORATION]["level"].isna().all()
    assert results[ASSESSMENT]["grade"].isna().all()


def test_a_forum_can_be_left_out():
    assert analysed(course_of(WORKED), ignored_forums=["f1"])[COLLABORATION]["n_msg"].tolist() == [0, 1, 0, 0]


def test_replies_are_unknown_rather_than_zero_from_a_log():
    results = analysed(course_of(WORKED, replies_known=False))
    assert results[COLLABORATION][["n_reply_msg", "m_reply_thrd", "metric_1", "grade"]].isna().all(axis=None)
    assert "discussion.csv" in results[REPLIES]["text"]


@st.composite
def forums(draw):
    posts = []
    for number in range(draw(st.integers(1, 25))):
        parent = draw(st.sampled_from([None, *posts]))
        user, day = draw(st.sampled_from("abctx" if posts else "a")), draw(st.integers(0, 30))
        posts.append(
            (str(number), parent[0] if parent else "", parent[2] if parent else str(number), user, day)
        )
    return posts


@given(forums())
def test_indicators_agree_with_brute_force(posts):
    results = analysed(course_of(posts))
    author = {post[0]: post[3] for post in posts}
    days = [post[4] for post in posts if post[3] != "t"]
    for row in results[COLLABORATION].itertuples():
        daily = [sum(p[3:] == (row.user, day) for p in posts) for day in range(min(days), max(days) + 1)]
        by_peers = [post for post in posts if post[1] and post[3] not in ("t", row.user)]
        assert (row.n_msg, row.m_msg, row.v_msg) == pytest.approx((sum(daily), np.mean(daily), np.var(daily)))
        assert row.n_reply_msg == sum(author[post[1]] == row.user for post in by_peers)
        assert row.n_reply_thrd == sum(author[post[2]] == row.user for post in by_peers)
        assert np.isfinite(row.l_msg) and 0 <= row.grade <= 1
    assert results[FORUM_COUNTS][list(COUNTS)].sum().equals(results[COLLABORATION][list(COUNTS)].sum())


TEAM_PARTS = {
    "groups": pd.DataFrame({"group": ["1", "2"]}),
    "members": pd.DataFrame({"group": list("11122"), "user": list("abtcd")}),
}
TEAM_POSTS = [
    (str(day), "", str(day), user, day)
    for day, user in [(0, "c"), (1, "d"), *((d, "a") for d in range(22, 28))]
]


def test_teams_that_are_silent_or_lopsided():
    first, second = analysed(course_of(TEAM_POSTS, **TEAM_PARTS))[TEAMS].itertuples()
    assert (first.students, first.n_msg, first.balance, first.lopsided, first.silent) == (
        2,
        6,
        0,
        True,
        False,
    )
    assert (second.top_share, second.balance, second.lopsided, second.silent) == (0.5, 1, False, True)


def test_arms_compare_posting_before_and_after():
    course = course_of(TEAM_POSTS, **TEAM_PARTS)
    arms = analysed(course, arms={"2": "none"}, arms_since=MONDAY + 14 * DAY)[ARMS]
    assert arms[["arm", "before", "after"]].to_numpy().tolist() == [["assessment", 0, 1.5], ["none", 0.5, 0]]


@pytest.fixture(scope="module")
def mooc(shared):
    return read_courses(
        [shared / "mooc-ed" / f"dlt1-{name}.csv" for name in ("posts", "people")], Settings()
    )[0]


@pytest.fixture(scope="module")
def moodle(sample_sqlite, tmp_path_factory):
    return open_site(sample_sqlite, Settings(store=tmp_path_factory.mktemp("store"))).load("2", SAMPLE_AS_OF)


@pytest.fixture(params=["mooc", "moodle", "simulated_course"])
def real(request):
    return request.getfixturevalue(request.param)


def test_network_matches_the_published_measures(mooc):
    measures = dict(analysed(mooc)[NETWORK].to_numpy())
    assert (measures["density"], measures["transitivity"]) == pytest.approx((0.009798563, 0.08880774))
    sizes = ("people", "mutual_pairs", "components", "largest_component")
    assert [measures[name] for name in sizes] == [445, 212, 4, 442]


def test_levels_are_ordered_stable_and_all_in_use(real):
    table = analysed(real)[COLLABORATION]
    rank = table["level"].map(LEVELS.index).to_numpy()
    counts = table[["n_thrd", "n_msg", "l_thrd", "l_msg", "n_reply_thrd", "n_reply_msg"]].to_numpy()
    assert not ((counts[:, None] >= counts[None]).all(axis=2) & (rank[:, None] < rank[None])).any()
    assert not rank[table["n_msg"] == 0].any()
    assert np.bincount(rank, minlength=3).min() > 0.1 * len(rank)
    for seed in range(1, 6):
        assert (analysed(real, seed)[COLLABORATION]["level"] != table["level"]).mean() < 0.02


def test_no_levels_in_the_first_three_weeks(mooc):
    early = analysed(mooc.until(mooc.posts["time"].min() + 19 * DAY))
    assert early[COLLABORATION]["level"].isna().all()
    assert early[LEVEL_SIZES]["values"] == {"posters": 10, "days": 21}


def test_an_empty_thread_a_day_barely_moves_the_median_grade(real):
    before = analysed(real)[COLLABORATION]
    times = range(real.posts["time"].min(), real.posts["time"].max(), DAY)
    ids = [f"spam{time}" for time in times]
    user = before.sort_values("n_msg")["user"].iloc[0]
    spam = pd.DataFrame({**COLUMNS["posts"], "post": ids, "thread": ids, "user": user, "time": times})
    after = analysed(replace(real, posts=pd.concat([real.posts, spam]).sort_values("time")))[COLLABORATION]
    assert after["grade"].median() == pytest.approx(before["grade"].median(), rel=0.1)
