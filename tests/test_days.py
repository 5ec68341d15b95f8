from hypothesis import given
from hypothesis import strategies as st

from umplugin.core.days import date_of, monday_of


@given(st.integers(-1000, 30_000))
def test_a_week_begins_on_monday(day):
    assert date_of(monday_of(day)).weekday() == 0 <= day - monday_of(day) < 7
