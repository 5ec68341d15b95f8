"""Moodle's forum export, whose headers are the same in every language."""

import numpy as np
import pandas as pd

from umplugin.core.errors import InputError
from umplugin.core.phrases import N_
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.labels import combinations, fold, relabel, where
from umplugin.sources.files.part import CoursePart, Person, Reading
from umplugin.sources.files.sheet import NO_ID, NO_TIME, Faults, Sheet

_IDS = {"id": "post", "discussion": "thread", "parent": "parent", "userid": "user"}
_NEEDED = (*_IDS, "created")


def read_forum_export(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    for row, header in enumerate(sheet.head):
        columns = {fold(title): column for column, title in enumerate(header)}
        if len(missing := [name for name in _NEEDED if name not in columns]) <= 1:
            if missing:
                raise InputError(
                    f"{sheet.name} has no column {missing[0]}. Keep all the columns that Moodle writes."
                )
            return [_read(sheet.below(row), columns, reading)]
    return []


def _read(sheet: Sheet, columns: dict[str, int], reading: Reading) -> CoursePart:
    times = read_times(sheet.cells(columns["created"]), sheet.name, reading, needs_clock=False)
    posts = pd.DataFrame({name: sheet.ids(columns[title]) for title, name in _IDS.items()})
    has_ids = np.logical_and.reduce([where(posts[name], str.isdecimal) for name in _IDS.values()])
    faults: Faults = {NO_TIME: (times.bad, columns["created"]), NO_ID: (~has_ids, None)}
    private, deleted = (sheet.flags(columns.get(title)) for title in ("privatereplyto", "deleted"))
    posts = posts.assign(time=times.seconds, withheld=private | deleted)
    posts["parent"] = relabel(posts["parent"], lambda parent: "" if parent == "0" else parent)
    good = sheet.readable(faults, reading.settings.files.bad_share) & ~times.late
    _, authors = combinations(posts["user"][good], sheet.text(columns.get("userfullname"))[good])
    people = {user: Person(name) for user, name in authors}
    for user in posts["user"][private & good].unique():
        people[user].staff_sign = N_("replied privately")
    posts = posts[good].astype(dict.fromkeys(_IDS.values(), "str"))
    return CoursePart(sheet.name, {"posts": posts}, people, clock_times=times.from_clock)
