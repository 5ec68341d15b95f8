from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from tests.habit_classes import DAY, START, visits
from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import say
from umplugin.features.attention import ranking as attention
from umplugin.features.attention.evaluation import evaluate_attention
from umplugin.settings import Settings
from umplugin.sources.files import read_courses

CLASS = [f"s{number}" for number in range(12)]
DAILY = dict.fromkeys(CLASS, range(30))


def attention_of(inputs):
    return attention.Ranking(inputs).table(with_marks=True)


def reasons(course, day=None):
    course = course if day is None else course.until(START + day * DAY + 80_000)
    table = attention_of(Inputs(course))
    return {row.user: say(row.reasons) for row in table.itertuples() if row.flagged}


def test_gone_quiet_against_their_own_habit():
    course = visits(dict.fromkeys(CLASS, range(60)) | {"s0": range(0, 50, 2), "s1": range(0, 50, 4)})
    assert reasons(course, 54).keys() <= {"s1"}
    assert reasons(course, 56)["s0"] == "no visit for 8 days, after coming about every 2 days"
    assert "no visit" not in reasons(course, 56).get("s1", "")


@given(st.integers(3, 60), st.integers(0, 60), st.integers(0, 4))
def test_a_holiday_flags_nobody_during_it_or_after(length, day, left_early):
    term = [*range(20), *range(20 + length, 90 + length)]
    # One works through the holiday; one leaves a little early and comes back a day late.
    away = set(range(20 - left_early, 21 + length))
    course = visits(dict.fromkeys(CLASS, term) | {"s0": range(200), "s1": sorted(set(term) - away)})
    assert reasons(course, 20 + day) == {}


def test_days_of_absence_stop_being_counted_once_the_class_has_gone():
    course = visits(DAILY | {"s0": range(20)})
    assert reasons(course, 31) == {"s0": "no visit for 12 days, after coming about every day"}
    assert reasons(course, 400) == {"s0": "no visit since 2025-09-27, after coming about every day"}
    # At noon the list of a week ago gets that day's visits.
    assert attention.unchanged_until(Inputs(course.until(START + 30 * DAY))) == START + 30.5 * DAY
    assert attention.unchanged_until(Inputs(course.until(START + 400 * DAY))) == np.inf


def test_a_weekly_class_is_measured_in_weeks():
    course = visits(dict.fromkeys(CLASS, range(0, 100, 7)) | {"s0": range(0, 50, 7)})
    assert reasons(course, 63) == {}
    assert reasons(course, 70) == {"s0": "no visit for 21 days, after coming about every 7 days"}


def test_never_came_but_not_the_suspended_or_the_newly_enrolled():
    people = pd.DataFrame({"user": [*CLASS, "absent", "suspended", "new"]})
    people = people.assign(suspended=people["user"] == "suspended")
    people["enrolled"] = np.where(people["user"] == "new", START + 27 * DAY, 0)
    course = visits(DAILY, people=people)
    assert reasons(course, 2) == {}
    assert reasons(course) == {"absent": "has never opened the course"}
    assert "suspended" not in set(attention_of(Inputs(course))["user"])


def test_a_few_early_visitors_do_not_start_the_course():
    assert reasons(visits(dict.fromkeys(CLASS, ()) | {"s0": range(30), "s1": range(30)})) == {}


def test_seldom_comes():
    assert reasons(visits(DAILY | {"s0": range(1, 30, 7)})) == {"s0": "only 5 visits, where 30 is typical"}


def test_behind_only_in_what_the_student_can_open():
    course = visits(DAILY, dict.fromkeys(CLASS, "abcdef") | {"s0": "a", "s1": "a"})
    items = course.items.assign(open_to=np.where(course.items["item"] == "a", "all", "some"))
    access = pd.DataFrame([(item, user) for item in "bcdef" for user in CLASS[1:]], columns=["item", "user"])
    expected = {"s1": "opened 1 of the 6 activities that most of the class opened"}
    assert reasons(replace(course, items=items, access=access)) == expected


def test_isolation_only_adds_to_a_reason_and_only_where_most_take_part():
    replies = [(f"r{user}", "first", user) for user in CLASS[3:]]
    rows = [("first", "", "s2"), ("alone", "", "s1"), ("again", "alone", "s1"), *replies]
    posts = pd.DataFrame(rows, columns=["post", "parent", "user"]).assign(time=START)
    seldom, few = DAILY | dict.fromkeys(("s0", "s1"), range(1, 30, 7)), "only 5 visits, where 30 is typical"
    assert reasons(visits(DAILY, posts=posts)) == {}
    assert reasons(visits(seldom, posts=posts[:6])) == {"s0": few, "s1": few}
    assert reasons(visits(seldom, posts=posts)) == {
        "s0": f"{few}; has not posted in the forums, though most of the class has",
        "s1": f"{few}; has posted, but has had no exchange with a classmate",
    }


def with_essay(submitters):
    """Due on day 35, but for s1, who has until day 40, and s2, who is excused."""
    times = [START + 35 * DAY, START + 40 * DAY, 0]
    deadlines = pd.DataFrame({"item": "page", "user": ["", "s1", "s2"], "time": times})
    submissions = pd.DataFrame({"item": "page", "user": submitters, "time": START})
    return visits(DAILY, deadlines=deadlines, submissions=submissions)


def test_a_deadline_passes_with_the_clock_alone():
    course = with_essay(CLASS[3:])
    assert reasons(course, 34) == {}
    assert reasons(course, 35) == {"s0": "has not handed in “page”"}
    assert reasons(course, 40).keys() == {"s0", "s1"}
    assert attention.unchanged_until(Inputs(course.until(START + 35 * DAY - 60))) == START + 35 * DAY + 1


def test_a_deadline_that_most_let_pass_flags_nobody():
    assert reasons(with_essay(CLASS[9:]), 50) == {}


def test_the_list_does_no_worse_than_click_count_on_real_courses(shared):
    courses = [read_courses([shared / name], Settings())[0] for name in ("lorraine", "uef")]
    table = pd.concat([evaluate_attention(Inputs(course)) for course in courses]).set_index("method")
    assert table["auc"]["click count"].tolist() == pytest.approx([0.63, 0.67, 0.79, 0.83], abs=0.006)
    assert table["auc"]["attention list"].mean() >= table["auc"]["click count"].mean()
    assert (table["auc_low"] < table["auc"]).all() and (table["auc"] < table["auc_high"]).all()


def test_the_auc_is_that_of_the_list_at_the_cut(simulated_course):
    inputs = Inputs(simulated_course)
    cut = np.quantile(inputs.all_events.time, [0.01, 0.99]).mean()
    ranks = attention_of(Inputs(simulated_course.until(int(cut)))).set_index("user")["rank"]
    grades = pd.Series(inputs.outcome(), simulated_course.students)[ranks.index].dropna()
    expected = roc_auc_score(grades < grades.quantile(1 / 3), -ranks[grades.index])
    assert evaluate_attention(inputs, [50])["auc"][0] == pytest.approx(expected)
