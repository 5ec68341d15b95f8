"""Moodle's grades and participants downloads, which have names and addresses but no ids."""

import re
from collections import Counter
from collections.abc import Callable
from unicodedata import normalize

import numpy as np
import pandas as pd

from umplugin.errors import InputError
from umplugin.phrases import phrase
from umplugin.sources.files.labels import fold, lookup, where
from umplugin.sources.files.marks import note_words, read_marks
from umplugin.sources.files.part import Part, Person, Reading
from umplugin.sources.files.sheet import Sheet

_ROLES = lookup(
    {
        "first": "First name|Nombre|Prénom|Vorname|Nome|Имя",
        "last": "Last name|Surname|Apellido(s)|Apellidos|Nom|Nom de famille|Nachname"
        "|Sobrenome|Cognome|Фамилия",
        "email": "Email address|Email",
        "groups": "Groups|Group|Grupos|Groupes|Gruppen|Gruppi|Группы",
        "downloaded": "Last downloaded from this course",
        "suspended": "Suspended",
    }
)
_TOTALS = lookup(
    {
        "total": "Course total|Total del curso|Total du cours|Kurs gesamt|Total do curso|Totale corso"
        "|Итоговая оценка за курс"
    }
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
# "Quiz: Week 4 (Real)": the activity's type, its name, and how the grade is shown.
_ITEM = re.compile(r"(?:(?P<type>[^:]{1,30}): ?)?(?P<name>.+?) ?\([^()]+\)", re.DOTALL)


def read_roster(sheet: Sheet, reading: Reading) -> list[Part]:
    titled = [{_ROLES[t]: n for n, t in enumerate(map(fold, row)) if t in _ROLES} for row in sheet.head]
    header_row = next((row for row, known in enumerate(titled) if {"first", "last"} <= set(known)), None)
    if header_row is None:
        addressed = (
            n
            for n, row in enumerate(sheet.head)
            if sum(map(bool, row)) > 2 and any(map(_EMAIL.fullmatch, row))
        )
        if (header_row := next(addressed, 0) - 1) < 0:
            return []
    sheet, columns = sheet.below(header_row), titled[header_row]

    def mostly(test: Callable[[str], object]) -> list[int]:
        return [n for n in range(len(sheet.header)) if where(sheet.text(n), test).mean() > 0.5]

    if addresses := mostly(_EMAIL.fullmatch):
        columns["email"] = addresses[0]
    stamps = [n for n in mostly(re.compile(r"\d{10}").fullmatch) if len(sheet.text(n).categories) <= 2]
    if not {"first", "last"} <= set(columns):
        # In an unknown language, the columns must stand in Moodle's order.
        if columns.get("email", 0) < 2:
            return []
        columns |= {"first": 0, "last": 1}
        if not stamps and (last := len(sheet.header) - 1) > columns["email"]:
            columns.setdefault("groups", last)
    first, last_name, email = (sheet.text(columns.get(role)) for role in ("first", "last", "email"))
    names = [f"{given} {family}".strip() for given, family in zip(first, last_name, strict=True)]
    good = sheet.readable(
        {"no full name": ((first == "") | (last_name == ""), None)}, reading.settings.files.bad_share
    )
    counts = Counter(names)
    keys = [
        name if counts[name] == 1 else f"{name} <{address or row}>"
        for row, (name, address) in enumerate(zip(names, email, strict=True), 1)
    ]
    people = {keys[row]: Person(names[row], email[row]) for row in np.flatnonzero(good)}
    part = Part(sheet.name, people=people, has_ids=False, adds_people=False)
    taken = {*stamps, *(n for role, n in columns.items() if role != "groups")}
    items = {
        n: item
        for n, title in enumerate(sheet.header)
        if n not in taken and (item := _ITEM.fullmatch(normalize("NFKC", title)))
    }
    if items:
        grades = _grades(sheet, items, keys)
        part.frames["grades"] = grades[grades["user"].isin(np.array(keys)[good])]
        part.adds_people = part.is_roster = True
    elif stamps:
        raise InputError(
            f"{sheet.name} is a grades download with no grade item. Tick Course total in the form."
        )
    if "groups" in columns and columns["groups"] not in items:
        listed = zip(keys, sheet.text(columns["groups"]), strict=True)
        members = [(group, key) for key, groups in listed for group in groups.split(", ") if group]
        part.frames["members"] = frame = pd.DataFrame(members, columns=["group", "user"])
        part.frames["groups"] = frame[["group"]].assign(name=frame["group"]).sort_values("name")
    return [part]


def _grades(sheet: Sheet, items: dict[int, re.Match[str]], users: list[str]) -> pd.DataFrame:
    """An item may come as a number, a percentage, a letter and feedback: the first with numbers stands."""
    marks = {}
    for column, item in items.items():
        if item["name"] not in marks and not np.isnan(values := read_marks(sheet, column)).all():
            marks[item["name"]] = column, values
    totals = [item["name"] for item in items.values() if fold(item["name"]) in _TOTALS]
    if not totals and fold(sheet.header[0]) not in _ROLES:
        # In an unknown language the total is the last item that is no activity.
        totals = [item["name"] for item in items.values() if not item["type"]][-1:]
        sheet.notes.extend(
            phrase("%(file)s: %(name)s is taken as the course total.", file=sheet.name, name=name)
            for name in totals
        )
    for column, item in items.items():
        if item["name"] in totals and marks.get(item["name"], [column])[0] == column:
            note_words(sheet, column, read_marks(sheet, column))
    frames = [
        pd.DataFrame({"user": users, "name": "" if name in totals else name, "grade": values})
        for name, (_, values) in marks.items()
    ]
    return pd.concat(frames).dropna() if frames else pd.DataFrame({"user": pd.Series(dtype="str")})
