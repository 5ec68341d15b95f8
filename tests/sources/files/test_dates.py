from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from babel.dates import format_datetime
from hypothesis import given
from hypothesis import strategies as st

from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.part import Reading


def read(texts, zone="UTC", **files):
    times = read_times(pa.chunked_array([texts]), "f.csv", Reading(Settings(files=files), zone))
    return [None if bad else time for time, bad in zip(times.seconds.tolist(), times.bad, strict=True)]


def at(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    "text",
    [
        "28/12/23, 19:31",
        "12/28/23, 7:31 PM",
        "28.12.2023 19.31",
        "28/12/2023 7:31:00 p. m.",
        "28 déc. 23, 19:31:00",
        "28 décembre 2023, 19 h 31",
        "28. Dezember 2023, 19:31 Uhr",
        "jueves, 28 de diciembre de 2023, 19:31",
        "Thursday, December 28, 2023, 7:31 PM",
        "28-DEC-23 19:31",
        "28 декабря 2023, 19:31",
        "2023. december 28., 19:31",
        "23年12月28日 下午7:31",
        "목요일, 28 12월 2023, 07:31 PM",
        "28/12/2023 7:31:00 μμ",
        "2023-12-28T19:31:00.250Z",
        "2023-12-28 14:01:00-05:30",
        "[28/Dec/2023:21:31:00 +0200]",
        "1703791860",
        "1703791860000",
        "45288,8131944444",
    ],
)
def test_each_way_of_writing_a_time(text):
    assert read([text]) == [at(2023, 12, 28, 19, 31)]


@given(
    st.lists(st.datetimes(datetime(2005, 1, 1), datetime(2030, 1, 1)), max_size=20),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%d %H:%M:%S", "%d %b %Y, %H:%M:%S"]),
)
def test_reads_what_strftime_wrote(moments, layout):
    moments = [datetime(2020, 1, 31, 9), *moments]
    assert read([moment.strftime(layout) for moment in moments]) == [at(*m.timetuple()[:6]) for m in moments]


@pytest.mark.parametrize("language", ["fi", "el", "tr", "cs", "pl", "id", "uk", "hi"])
def test_month_names_of_other_languages(language):
    moments = [datetime(2024, month, 3, 10, 5) for month in range(1, 13)]
    texts = [format_datetime(moment, "d MMMM y, HH:mm", locale=language) for moment in moments]
    assert read(texts) == [at(2024, month, 3, 10, 5) for month in range(1, 13)]


def test_one_order_holds_for_the_column():
    assert read(["3/04/24, 10:00", "13/04/24, 10:00"]) == [at(2024, 4, 3, 10), at(2024, 4, 13, 10)]
    assert read(["3/04/24, 10:00", "3/14/24, 10:00"]) == [at(2024, 3, 4, 10), at(2024, 3, 14, 10)]
    assert read(["24/04/03 10:00", "24/04/05 10:00"]) == [at(2024, 4, 3, 10), at(2024, 4, 5, 10)]


def test_an_ambiguous_order_names_the_option():
    texts = ["3/04/24, 10:00", "5/04/24, 10:00"]
    with pytest.raises(InputError, match="--date-order"):
        read(texts)
    assert read(texts, date_order="mdy") == [at(2024, 3, 4, 10), at(2024, 5, 4, 10)]


def test_rows_in_a_second_format_are_unreadable():
    # A spreadsheet in another locale rewrites only the dates that it can misread.
    assert read(["23/12/2019 16:48", "22/12/2019 16:48", "2019-08-12 10:00:00"])[2] is None
    assert read(["1703791860", "1703791861", "1.70379E+09"])[2] is None
    assert read(["13/02/24, 10:00", "30/02/24, 10:00", "14/02/24, 25:00"])[1:] == [None, None]


def test_a_missing_year_names_the_option_and_rolls_over():
    texts = ["2 Jan, 09:00", "30 Dec, 09:00", "15 Sep, 09:00"]
    with pytest.raises(InputError, match="--year"):
        read(texts)
    assert read(texts, year=2023) == [at(2024, 1, 2, 9), at(2023, 12, 30, 9), at(2023, 9, 15, 9)]


def test_dates_without_times_are_refused():
    with pytest.raises(InputError, match="without times of day"):
        read(["2024-01-30", "2024-01-31"])


@pytest.mark.parametrize("direction", [1, -1])
def test_order_tells_the_repeated_hour_apart(direction):
    times = list(range(at(2025, 10, 25, 23), at(2025, 10, 26, 3), 700))[::direction]
    texts = [
        datetime.fromtimestamp(time, ZoneInfo("Europe/Madrid")).strftime("%d/%m/%y, %X") for time in times
    ]
    assert read(texts, "Europe/Madrid") == times


def test_a_small_word_beside_the_month_is_not_the_month():
    texts = ["luns, 15 de setembro de 2025, 10:00", "luns, 15 de decembro de 2025, 10:00"]
    assert read(texts) == [at(2025, 9, 15, 10), at(2025, 12, 15, 10)]


def test_what_a_spreadsheet_has_spoilt_is_refused():
    with pytest.raises(InputError, match="without AM and PM"):
        read([f"20/03/24 {hour % 12 + 1}:00" for hour in range(24)])
    assert read([f"20/03/24 {hour}:00" for hour in range(8, 13)])[-1] == at(2024, 3, 20, 12)
    with pytest.raises(InputError, match="taken days for months"):
        read(["2024-11-03 10:00:00", "2024-12-03 10:00:00", "13/03/2024 10:00"])
