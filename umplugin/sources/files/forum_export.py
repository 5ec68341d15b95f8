"""Moodle's forum export, whose headers are the same in every language."""

import pandas as pd

from umplugin.errors import InputError
from umplugin.phrases import N_
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.labels import Mask, combinations, fold, relabel, where
from umplugin.sources.files.part import Part, Person, Reading
from umplugin.sources.files.sheet import Sheet

_IDS = {"id": "post", "discussion": "thread", "parent": "parent", "userid": "user"}
_NEEDED = (*_IDS, "created")
_NO = ("", "0", "no", "false", "null", "\\n", "non", "nein", "não", "нет")


def read_forum_export(sheet: Sheet, reading: Reading) -> list[Part]:
    for row, header in enumerate(sheet.head):
        columns = {fold(title): column for column, title in enumerate(header)}
        if len(missing := [name for name in _NEEDED if name not in columns]) <= 1:
            if missing:
                raise InputError(
                    f"{sheet.name} is a forum export with no column {missing[0]}. Export it again."
                )
            return [_read(sheet.below(row), columns, reading)]
    return []


def _read(sheet: Sheet, columns: dict[str, int], reading: Reading) -> Part:
    times = read_times(sheet.cells(columns["created"]), sheet.name, reading, needs_clock=False)
    posts = pd.DataFrame({name: sheet.ids(columns[title]) for title, name in _IDS.items()})
    faults: dict[str, tuple[Mask, int | None]] = {"no readable time": (times.bad, columns["created"])}
    for title, name in _IDS.items():
        faults[f"no number for {title}"] = (~where(posts[name], str.isdecimal), columns[title])
    recipient = sheet.ids(columns.get("privatereplyto"))
    private = where(recipient, lambda user: user.lower() not in _NO)
    # With readable dates, Moodle also writes yes and no, in the downloader's language.
    flags = sheet.ids(columns.get("deleted"))
    commonest = pd.Series(flags).mode()[0]
    no = {*_NO, commonest.lower()} if commonest.isalpha() and commonest.lower() != "yes" else _NO
    posts = posts.assign(
        time=times.seconds, withheld=private | where(flags, lambda flag: flag.lower() not in no)
    )
    posts["parent"] = relabel(posts["parent"], lambda parent: "" if parent == "0" else parent)
    good = sheet.readable(faults, reading.settings.files.bad_share) & ~times.late
    _, authors = combinations(posts["user"][good], sheet.text(columns.get("userfullname"))[good])
    people = {user: Person(name) for user, name in authors}
    for user in posts["user"][private & good].unique():
        people[user].staff_sign = N_("replied privately")
    posts = posts[good].astype(dict.fromkeys(_IDS.values(), "str"))
    return Part(sheet.name, {"posts": posts}, people, clock_times=times.from_clock)
