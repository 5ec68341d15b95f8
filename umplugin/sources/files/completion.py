"""Moodle's reports of activity completion and of course completion, in any language.

Each activity has two columns: its state in words, and the time at which that was set.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from umplugin.sources.files.dates import optional_times
from umplugin.sources.files.labels import where
from umplugin.sources.files.part import CoursePart, Person, Reading
from umplugin.sources.files.sheet import Sheet

_DATE = re.compile(r"(?=.*\d:\d\d)(?:\D*\d+){3}.*|[\d./-]{6,10}|\d{5}(?:\.\d+)?")
_MOST_IN_A_TITLE = 2
_NOT = re.compile(r"(?:not?|pas|non|nicht|não|niet|не)\b|未", re.IGNORECASE)


def read_completion(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    for row, header in enumerate(sheet.head[:-1]):
        pairs = [column for column in range(1, len(header) - 1) if _heads_a_pair(header, column)]
        if pairs and all(_fits(cells, column) for cells in sheet.head[row + 1 :] for column in pairs):
            return [_read(replace(sheet.below(row), overlong=None), pairs, reading)]
        if sum(map(bool, header)) > _MOST_IN_A_TITLE:
            break
    return []


def _heads_a_pair(header: list[str], column: int) -> bool:
    name, beside = header[column : column + 2]
    if header[0]:
        return bool(name) and beside.startswith(f"{name} - ")
    # The report of activities has no title over the names, and over each time the one that is expected.
    return bool(name) and not _DATE.fullmatch(name) and (not beside or bool(_DATE.fullmatch(beside)))


def _fits(cells: list[str], column: int) -> bool:
    state, time = cells[column : column + 2]
    return not any(cells) or bool(
        cells[0] and re.match(r"[^\W\d]", state) and (not time or _DATE.fullmatch(time))
    )


def _read(sheet: Sheet, pairs: list[int], reading: Reading) -> CoursePart:
    users = sheet.ids(0).tolist()
    names = sheet.text(1).tolist() if all(map(str.isdecimal, users)) else users
    addresses = (n for n in range(1, pairs[0]) if where(sheet.text(n), lambda text: "@" in text).mean() > 0.5)
    emails = sheet.text(next(addresses, None)).tolist()
    if len(set(users)) < len(users):
        users = [
            f"{user} <{email or row}>" for row, (user, email) in enumerate(zip(users, emails, strict=True))
        ]
    people = {user: Person(name, email) for user, name, email in zip(users, names, emails, strict=True)}
    titles = pd.Series([sheet.header[column] for column in pairs])
    repeat = titles.groupby(titles).cumcount()
    items = titles.where(repeat == 0, titles + " (" + (repeat + 1).astype("str") + ")").to_numpy()
    # One format holds for every time in the file.
    expected = [
        title * bool(_DATE.fullmatch(title)) for title in (sheet.header[column + 1] for column in pairs)
    ]
    cells = pa.chunked_array(
        [*(chunk for column in pairs for chunk in sheet.cells(column + 1).chunks), expected]
    )
    times = optional_times(Sheet.of(sheet.name, pa.table({"time": cells}), "record"), 0, reading)
    states = pd.Series(np.concatenate([sheet.text(column).tolist() for column in pairs]))
    work = pd.DataFrame(
        {
            "item": np.repeat(items, len(users)),
            "user": np.tile(users, len(pairs)),
            "time": times[: len(states)],
        }
    )
    # Completion that was taken back keeps its time. Who set a state follows it in brackets.
    states = states.str.replace(r"\s*[(（].*", "", regex=True)
    undone = states.isin(states[work["time"] == 0]) | states.map(_NOT.match).notna()
    deadlines = pd.DataFrame({"item": items, "user": "", "time": times[len(states) :]})
    frames = {"submissions": work[~undone], "deadlines": deadlines[deadlines["time"] > 0]}
    return CoursePart(sheet.name, frames, people, has_ids=False, may_be_roster=True, names_items=True)
