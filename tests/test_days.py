from hypothesis import given
from hypothesis import strategies as st

from umplugin.days import date_of, monday_of, weekly_visitors


@given(st.lists(st.sets(st.integers(0, 60)).map(sorted)))
def test_weekly_visitors_agree_with_a_plain_count(visits):
    counts = {end: sum(any(end - 7 < day <= end for day in days) for days in visits) for end in range(70)}
    assert dict(weekly_visitors(visits)) == {end: count for end, count in counts.items() if count}


@given(st.integers(-1000, 30_000))
def test_a_week_begins_on_monday(day):
    assert date_of(monday_of(day)).weekday() == 0 <= day - monday_of(day) < 7
