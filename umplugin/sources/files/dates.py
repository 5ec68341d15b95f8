"""Reads a column of times. One format holds for the whole column, and nothing is guessed."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umplugin.core.arrays import Ints
from umplugin.core.days import DAY, date_of
from umplugin.core.errors import InputError, Question
from umplugin.core.phrases import phrase
from umplugin.sources.files.clocks import from_clock
from umplugin.sources.files.date_wordings import Wording, named_months, understand
from umplugin.sources.files.labels import Mask
from umplugin.sources.files.part import Reading
from umplugin.sources.files.shapes import Shapes, split_numbers
from umplugin.sources.files.sheet import Sheet

_YEAR = 365.25
_FIRST_YEAR, _LAST_YEAR = 1970, 2099
# Rows in no order begin after the longest stretch of the year without any, if it is clearly the longest.
_SHORTEST_BREAK, _CLEARLY = 60, 1.25
_NUMBER = re.compile(r"\s*0([.,]0)?([eE]\+?0)?\s*")
# 1 January 1970 as a spreadsheet's day number.
_SPREADSHEET_EPOCH = 25_569


@dataclass(frozen=True)
class Times:
    seconds: Ints
    bad: Mask
    # After the as-of time, so that nothing may follow from the row.
    late: Mask
    from_clock: bool


def read_times(cells: pa.ChunkedArray, file: str, reading: Reading, needs_clock: bool = True) -> Times:
    shapes = split_numbers(cells)
    rows = np.bincount(shapes.codes)
    numeric = np.array([bool(_NUMBER.fullmatch(wording)) for wording in shapes.wordings])
    if rows[numeric].sum() * 2 > len(cells):
        seconds, bad, local = _from_numbers(cells, numeric[shapes.codes])
    else:
        seconds, bad, local = _from_dates(shapes, rows, cells, file, reading)
    if needs_clock and not bad.all() and local.any() and not (seconds % DAY)[~bad].any():
        raise InputError(f"{file} has dates without times of day. Use the file as it was downloaded.")
    local &= ~bad
    if local.all():
        seconds = from_clock(seconds, reading.zone)
    elif local.any():
        seconds[local] = from_clock(seconds[local], reading.zone)
    seconds[bad] = 0
    return Times(seconds, bad, seconds > (reading.as_of or np.inf), bool(local.any()))


def optional_times(sheet: Sheet, column: int | None, reading: Reading) -> Ints:
    """0 for an empty cell. A cell that holds anything else but a time refuses the file."""
    seconds = np.zeros(len(sheet), np.int64)
    if column is not None and (filled := sheet.users(column) != "").any():
        times = read_times(sheet.cells(column).filter(filled), sheet.name, reading, needs_clock=False)
        seconds[filled] = times.seconds
        if times.bad.any():
            place = sheet.point_at(filled & (seconds == 0), column)
            raise InputError(f"{sheet.name} has no readable time at {place}. Correct it, or leave it empty.")
    return seconds


def _from_numbers(cells: pa.ChunkedArray, numeric: Mask) -> tuple[Ints, Mask, Mask]:
    """Spreadsheet days, or seconds, milliseconds and so on since 1970."""
    # In 1.75794E+09 a spreadsheet has rounded the time away.
    rounded = pc.match_substring_regex(cells, r"^\s*\d[.,]?\d{0,8}[eE]").to_numpy()
    texts = pc.replace_substring(
        pc.ascii_trim_whitespace(pc.if_else(numeric & ~rounded, cells, "0")), ",", "."
    )
    values = texts.cast(pa.float64()).to_numpy()
    middle = np.median(values)
    local = bool(middle < 1e5)
    if local:
        values = np.round((values - _SPREADSHEET_EPOCH) * DAY)
    else:
        values = values / 1000 ** max(np.floor(np.log10(middle / 1e8) / 3), 0)
    bad = ~((values >= 1e8) & (values < (_LAST_YEAR + 1 - _FIRST_YEAR) * _YEAR * DAY))
    return np.where(bad, 0, values).astype(np.int64), bad, np.full(len(bad), local)


def _from_dates(
    shapes: Shapes, rows: Ints, cells: pa.ChunkedArray, file: str, reading: Reading
) -> tuple[Ints, Mask, Mask]:
    wordings = [understand(wording) for wording in shapes.wordings]
    days = _days(shapes, wordings, rows, cells, file, reading)

    def each(name: str) -> list[int]:
        return [getattr(wording, name) for wording in wordings]

    hour, minute, second = (shapes.numbers(each(name), 0) for name in ("hour", "minute", "second"))
    bad = (days < 0) | (hour > 23) | (minute > 59) | (second > 60)
    if max(each("half_day")) >= 0:
        half_day = np.array(each("half_day"))[shapes.codes]
        hour = np.where((half_day >= 0) & (hour <= 12), hour % 12 + half_day, hour)
    elif hour.max() == 12 and np.array_equal(np.unique(hour[~bad]), range(1, 13)):
        raise InputError(f"{file} has 12-hour times without AM and PM. Use the file as it was downloaded.")
    seconds = days * DAY + hour * 3600 + minute * 60 + second
    if not any(each("sign")):
        return seconds, bad, np.ones(len(bad), bool)
    sign = np.array(each("sign"))[shapes.codes]
    hours, minutes = shapes.numbers(each("offset_hours"), 0), shapes.numbers(each("offset_minutes"), 0)
    offset = np.where(hours > 14, hours // 100 * 60 + hours % 100, hours * 60 + minutes)
    return seconds - sign * offset * 60, bad | (offset > 14 * 60), sign == 0


def _days(
    shapes: Shapes, wordings: list[Wording], rows: Ints, cells: pa.ChunkedArray, file: str, reading: Reading
) -> Ints:
    """Days since 1970, or -1 for a row that does not follow the column's format."""
    months = named_months(wordings, rows.tolist())
    layouts = [(len(wording.date), month > 0) for wording, month in zip(wordings, months, strict=True)]
    counts = {layout: rows[[other == layout for other in layouts]].sum() for layout in sorted(set(layouts))}
    count, named = layout = max(counts, key=lambda layout: counts[layout] * (sum(layout) >= 2))
    if count + named < 2:
        return np.full(len(cells), -1)
    # The distinct dates are few, so the orders are tried on those.
    key = np.array(months)[shapes.codes]
    for position in range(count):
        places = [position if other == layout else -1 for other in layouts]
        key = key * 10_000 + np.minimum(shapes.numbers(places, 9999), 9999)
    codes, distinct = pd.factorize(key, size_hint=1024)
    month, *numbers = (distinct // 10_000**power % 10_000 for power in range(count, -1, -1))
    if named:
        numbers.insert(1 if count == 2 else len(numbers), month)
    has_year = len(numbers) == 3
    orders = ["dmy", "ymd"] if named and has_year else ["dmy"] if named else ["dmy", "mdy", "ymd"]
    if any(wording.year_first for wording in wordings):
        orders = ["ymd"]
    fields = {order: dict(zip(order.replace("y", "y" * has_year), numbers, strict=True)) for order in orders}
    readings = {order: _day_numbers(**parts) for order, parts in fields.items()}
    if has_year and not named and _half_converted(readings, numbers):
        raise InputError(
            f"{file} mixes two date formats: a spreadsheet has converted the dates up to the 12th of each "
            "month, and may have taken days for months. Use the file as it was downloaded."
        )
    order = _settle(readings, codes, cells, file, reading.settings.files.date_order)
    if has_year:
        return readings[order][codes]
    month, day = fields[order]["m"][codes], fields[order]["d"][codes]
    return _day_numbers(day, month, _years(readings[order][codes], file, reading.settings.files.year))


def _half_converted(readings: dict[str, Ints], numbers: list[Ints]) -> bool:
    """Whether the dates that can be read both ways round are in ISO form, and the others are not."""
    valid = np.logical_or.reduce([days >= 0 for days in readings.values()])
    first, second, third = (number[valid] for number in numbers)
    iso = first > 1000
    both_ways = np.maximum(second, np.where(iso, third, first)) <= 12
    return bool(iso.sum() > 1 and not iso.all() and (iso == both_ways).all())


def _day_numbers(d: Ints, m: Ints, y: Ints | None = None) -> Ints:
    year = 2000 if y is None else np.where(y < 100, y + np.where(y < 70, 2000, 1900), y)
    dates = pd.to_datetime(
        pd.DataFrame({"day": d.clip(max=99), "month": m.clip(max=99), "year": year}), errors="coerce"
    )
    return np.where(
        dates.dt.year.between(_FIRST_YEAR, _LAST_YEAR), dates.to_numpy("M8[D]").astype(np.int64), -1
    )


def _settle(readings: dict[str, Ints], codes: Ints, cells: pa.ChunkedArray, file: str, given: str) -> str:
    """The order that reads the most rows. The setting only decides between equals."""
    rows = np.bincount(codes)
    read = {order: rows[days >= 0].sum() for order, days in readings.items()}
    others = [order for order in readings if order != "ymd" and read[order] * 2 > read.get("ymd", 0)]
    if read.get("ymd") and others and given != "ymd":
        # With two-digit years, the wrong one of 25/12/08 and 08/12/25 turns days into years.
        span = {order: np.ptp(readings[order][readings[order] >= 0]) for order in ("ymd", *others)}
        if all(span["ymd"] * 20 < span[order] and read["ymd"] >= read[order] for order in others):
            return "ymd"
        del read["ymd"]
    best = [order for order in read if read[order] == max(read.values())]
    if given in best:
        return given
    differing = (readings[best[0]] != readings[best[-1]])[codes]
    if differing.any():
        row = int(differing.argmax())
        raise Question(
            f"{file}: day and month cannot be told apart in dates such as "
            f"{cells[row].as_py()!r}. Add --date-order dmy or --date-order mdy.",
            phrase("Which day is “%(date)s” in %(file)s?", date=cells[row].as_py(), file=file),
            "files.date_order",
            {order: f"{date_of(int(readings[order][codes[row]])):%d %B %Y}" for order in best},
        )
    return best[0]


def _years(days: Ints, file: str, first_year: int | None) -> Ints:
    """Years for dates that have none: neighbouring rows that are in order are under six months apart."""
    years = np.zeros(len(days), np.int64)
    if not (known := days >= 0).any():
        return years
    if first_year is None:
        asked = phrase("The dates in %(file)s have no year. In which year is its earliest row?", file=file)
        raise Question(
            f"{file} has dates without a year. Add --year with the year of its earliest row.",
            asked,
            "files.year",
        )
    unwrapped = np.unwrap(days[known].astype(float), period=_YEAR)
    steps = np.diff(unwrapped)
    if np.ptp(unwrapped) > _YEAR / 2 and steps.min() < -1 and steps.max() > 1:
        used = np.unique(days[known])
        gaps = np.diff(used, prepend=used[-1] - _YEAR)
        if gaps.max() < max(_SHORTEST_BREAK, _CLEARLY * np.sort(gaps)[-2]):
            raise InputError(
                f"{file} has dates without a year, in no order and all round the year. Add the years to it."
            )
        unwrapped = days[known] + _YEAR * (days[known] < used[gaps.argmax()])
    turns = np.round((unwrapped - days[known]) / _YEAR).astype(np.int64)
    years[known] = first_year + turns - turns.min()
    return years
