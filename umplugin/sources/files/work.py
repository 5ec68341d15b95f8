"""The plain tables of deadlines and submissions."""

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints
from umplugin.core.errors import InputError
from umplugin.core.phrases import N_
from umplugin.sources.files.dates import optional_times, read_times
from umplugin.sources.files.labels import where
from umplugin.sources.files.marks import note_words, read_marks, read_words
from umplugin.sources.files.part import UNDATED, CoursePart, Person, Reading
from umplugin.sources.files.sheet import NO_TIME, NO_USER, Columns, Faults, Sheet

_NO_ITEM = N_("no item")
_FRACTION = r"^([0-9]+(?:\.[0-9]+)?) ?/ ?([0-9]+(?:\.[0-9]+)?)$"


def read_deadlines(sheet: Sheet, columns: Columns, reading: Reading) -> CoursePart:
    items, due = sheet.ids(columns["item"]), optional_times(sheet, columns["due"], reading)
    clock = pd.to_datetime(due, unit="s", utc=True).tz_convert(reading.zone)
    # What is due on a day is due by its end.
    dated = (due > 0) & (clock == clock.normalize())
    dated &= where(sheet.text(columns["due"]), lambda text: ":" not in text)
    due[dated] = (clock[dated] + pd.DateOffset(days=1)).as_unit("s").asi8 - 1
    users = sheet.users(columns["user"]) if "user" in columns else sheet.text(None)
    frame = pd.DataFrame({"item": items.astype("str"), "user": users.astype("str"), "time": due})
    frame["group"] = sheet.text(columns.get("group")).astype("str")
    frame = frame[
        sheet.readable({_NO_ITEM: (items == "", None)}, reading.settings.files.bad_share)
    ].drop_duplicates()
    if (repeated := frame["item"][frame.duplicated(["item", "user", "group"])]).size:
        place = sheet.point_at(items == repeated.iloc[0], columns["item"])
        raise InputError(
            f"{sheet.name} gives one piece of work several deadlines, at {place}. Keep one row each."
        )
    people = {user: Person() for user in frame["user"].unique() if user}
    return CoursePart(
        sheet.name, {"deadlines": frame}, people, has_ids=False, adds_people=False, names_items=True
    )


def read_submissions(sheet: Sheet, columns: Columns, reading: Reading) -> CoursePart:
    """A row without a time is work that was not handed in, or only marked."""
    users, items = sheet.users(columns["user"]), sheet.ids(columns["item"])
    filled = sheet.users(columns["time"]) != ""
    handed_in = np.zeros(len(sheet), np.int64)
    if filled.any():
        cells = sheet.cells(columns["time"]).filter(filled)
        handed_in[filled] = read_times(cells, sheet.name, reading, needs_clock=False).seconds
    faults: Faults = {
        NO_TIME: (filled & (handed_in == 0), columns["time"]),
        NO_USER: (users == "", None),
        _NO_ITEM: (items == "", None),
    }
    good = sheet.readable(faults, reading.settings.files.bad_share)
    work = pd.DataFrame({"item": items.astype("str"), "user": users.astype("str"), "time": handed_in})
    marked = optional_times(sheet, columns.get("marked"), reading)
    known = good & (np.where(filled, handed_in, marked) <= (reading.as_of or np.inf))
    frames = {"submissions": work[known & filled]}
    if "score" in columns:
        frames["marks"] = _marks(sheet, columns, marked, work)[lambda marks: known[marks.index]]
    people = {user: Person() for user in work["user"][known].unique()}
    return CoursePart(sheet.name, frames, people, has_ids=False, names_items=True)


def _marks(sheet: Sheet, columns: Columns, marked: Ints, work: pd.DataFrame) -> pd.DataFrame:
    points = read_marks(sheet, columns["score"])
    maximum = read_marks(sheet, columns["maximum"]) if "maximum" in columns else np.full(len(sheet), np.nan)
    cells = sheet.text(columns["score"])
    fractions = cells.categories.str.replace(",", ".").str.extract(_FRACTION).to_numpy(float)[cells.codes]
    out_of = ~np.isnan(fractions[:, 0])
    points[out_of], maximum[out_of] = fractions[out_of].T
    if np.isnan(points).all():
        points = read_words(sheet, columns["score"])
    note_words(sheet, columns["score"], points)
    maximum[where(sheet.text(columns["score"]), lambda text: "%" in text)] = 100
    time = np.where(marked > 0, marked, np.where(work["time"] > 0, work["time"], UNDATED))
    return work.assign(time=time, points=points, maximum=maximum).dropna(subset="points")
