from bisect import bisect_right
from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from umplugin.days import DAY, WEEK, date_of, monday_of, weekly_visitors


@given(st.lists(st.lists(st.integers(0, 6), min_size=1, max_size=5)))
def test_weekly_visitors_agree_with_a_plain_count(gaps):
    people = [[day * DAY for day in accumulate(own)] for own in gaps]
    times, counts = weekly_visitors((own[0], own[-1]) for own in people)
    for now in range(0, 40 * DAY, DAY):
        expected = sum(any(now - WEEK < time <= now for time in own) for own in people)
        assert [0, *counts][bisect_right(times, now)] == expected


@given(st.integers(-1000, 30_000))
def test_a_week_begins_on_monday(day):
    assert date_of(monday_of(day)).weekday() == 0 <= day - monday_of(day) < 7
