"""Moodle's grades and participants downloads, which have names and addresses but no ids."""

import re
from collections import Counter
from collections.abc import Callable
from unicodedata import normalize

import numpy as np
import pandas as pd

from umplugin.core.arrays import Floats, Mask
from umplugin.core.errors import InputError
from umplugin.core.phrases import N_, housekeeping, phrase
from umplugin.sources.files.labels import fold, lookup, where
from umplugin.sources.files.marks import note_words, read_marks
from umplugin.sources.files.part import UNDATED, CoursePart, Person, Reading
from umplugin.sources.files.sheet import Sheet
from umplugin.sources.files.vocabulary import kind_named, names_people
from umplugin.sources.moodle.gradebook import RATED

_ROLES = lookup(
    {
        "first": "First name|Nombre|Prénom|Vorname|Nome|Имя",
        "last": "Last name|Surname|Apellido(s)|Apellidos|Nom|Nom de famille|Nachname"
        "|Sobrenome|Cognome|Фамилия",
        "email": "Email address|Email",
        "groups": "Groups|Group|Grupos|Groupes|Gruppen|Gruppi|Группы",
    }
)
_TOTALS = lookup(
    {
        "Moodle's": "Course total|Total del curso|Total du cours|Kurs gesamt|Total do curso|Totale corso"
        "|Итоговая оценка за курс",
        "typed": "Grade|Final grade|Mark|Final mark|Score|Result|Total|Nota|Nota final|Note",
    }
)
_SUSPENDED = lookup(
    {
        "": "Suspended|Suspendido|Suspès|Suspendu|gesperrt|Sospeso|Suspenso|Geschorst|Askıya alınmış"
        "|Заблокировано|一時停止|已停用|موقوف"
    }
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
# "Quiz: Week 4 (Real)": the activity's type, its name, and how the grade is shown.
_ITEM = re.compile(r"(?:(?P<type>[^:]{1,30}): ?)?(?P<name>.+?)(?P<shown> ?\([^()]+\))?", re.DOTALL)


def read_name_list(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    """One column of names or ids, under a title that says so."""
    columns = {n for row in sheet.head for n, cell in enumerate(row) if cell}
    header = next((n for n, row in enumerate(sheet.head) if any(map(names_people, row))), None)
    if len(columns) != 1 or header is None:
        return []
    people = {user: Person() for user in sheet.below(header).users(min(columns)).categories.tolist() if user}
    return [CoursePart(sheet.name, people=people, has_ids=False, is_roster=True)]


def read_roster(sheet: Sheet, reading: Reading) -> list[CoursePart]:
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
    if not (known_language := {"first", "last"} <= set(columns)):
        # In an unknown language, the columns must stand in Moodle's order.
        if columns.get("email", 0) < 2:
            return []
        columns |= {"first": 0, "last": 1}
        if not stamps and (last := len(sheet.header) - 1) > columns["email"]:
            columns.setdefault("groups", last)
    first, last_name, email = (sheet.text(columns.get(role)) for role in ("first", "last", "email"))
    names = [f"{given} {family}".strip() for given, family in zip(first, last_name, strict=True)]
    good = sheet.readable(
        {N_("no full name"): ((first == "") | (last_name == ""), None)}, reading.settings.files.bad_share
    )
    counts = Counter(names)
    keys = [
        name if counts[name] == 1 else f"{name} <{address or row}>"
        for row, (name, address) in enumerate(zip(names, email, strict=True), 1)
    ]
    items = _items(sheet, {*stamps, *(n for role, n in columns.items() if role != "groups")})
    if items:
        good &= ~_suspended(sheet, min(items) - 1)
    people = {
        keys[row]: Person(names[row], email[row], first_name=first[row]) for row in np.flatnonzero(good)
    }
    part = CoursePart(sheet.name, people=people, has_ids=False, adds_people=False)
    if items:
        grades = _grades(sheet, items, keys, known_language)
        part.frames["grades"] = grades = grades[grades["user"].isin(np.array(keys)[good])]
        downloaded = max(
            (int(text) for n in stamps for text in sheet.text(n).categories if text.isdecimal()),
            default=UNDATED,
        )
        part.frames |= _work(grades, items, downloaded)
        part.names_items = True
        # A table that someone typed may lack students.
        part.adds_people = part.is_roster = bool(stamps) or any(item["shown"] for item in items.values())
        part.may_be_roster = True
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


def _items(sheet: Sheet, taken: set[int]) -> dict[int, re.Match[str]]:
    titles = {n: _ITEM.fullmatch(normalize("NFKC", title)) for n, title in enumerate(sheet.header)}
    return {
        n: item
        for n, item in titles.items()
        if item and n not in taken and (item["shown"] or item["type"] or fold(item["name"]) in _TOTALS)
    }


def _suspended(sheet: Sheet, column: int) -> Mask:
    """Where suspended students are included, the column before the grades says yes or nothing."""
    if fold(sheet.header[column]) not in _SUSPENDED:
        return np.zeros(len(sheet), bool)
    return where(sheet.text(column), lambda cell: cell.lower() not in ("", "no"))


def _grades(
    sheet: Sheet, items: dict[int, re.Match[str]], users: list[str], known_language: bool
) -> pd.DataFrame:
    """An item may come as a number, a percentage, a letter and feedback: the percentage is best."""
    marks: dict[str, tuple[int, Floats, float]] = {}
    for column, item in items.items():
        percent = where(sheet.text(column), lambda text: "%" in text).any()
        if (percent or item["name"] not in marks) and not np.isnan(values := read_marks(sheet, column)).all():
            marks[item["name"]] = column, values, 100 if percent else np.nan
    total = _total(sheet, [item["name"] for item in items.values() if not item["type"]], known_language)
    for column, item in items.items():
        if item["name"] == total and marks.get(item["name"], [column])[0] == column:
            note_words(sheet, column, read_marks(sheet, column))
    if total in marks and np.isnan(marks[total][2]) and len(marks) > 1:
        text = N_(
            "%(file)s has the total in points, whose maximum can differ between students. "
            "Download it with Percentage ticked."
        )
        sheet.notes.append(phrase(text, file=sheet.name))
    frames = [
        pd.DataFrame(
            {"user": users, "name": "" if name == total else name, "grade": values, "maximum": maximum}
        )
        for name, (_, values, maximum) in marks.items()
    ]
    return (
        pd.concat(frames).dropna(subset="grade") if frames else pd.DataFrame({"user": pd.Series(dtype="str")})
    )


def _work(grades: pd.DataFrame, items: dict[int, re.Match[str]], downloaded: int) -> dict[str, pd.DataFrame]:
    """The marks are known from the time of the download. Only an activity's column asks for work."""
    types = {item["name"]: item["type"] or "" for item in items.values()}
    types = {name: type for name, type in types.items() if type or "total" not in fold(name)}
    if not len(grades := grades[grades["name"].isin(types)] if len(grades) else grades):
        return {}
    marks = grades.rename(columns={"name": "item", "grade": "points"}).assign(time=downloaded)
    unasked = [name for name in marks["item"].unique() if not types[name] or kind_named(types[name]) in RATED]
    return {"marks": marks, "exempt": pd.DataFrame({"item": unasked, "user": ""})}


def _total(sheet: Sheet, names: list[str], known_language: bool) -> str:
    """Of the items that are no activity: Moodle's total, else the last, since sites reword it."""
    if own := [name for name in names if _TOTALS.get(fold(name)) == "Moodle's"]:
        return own[-1]
    for name in reversed(names):
        if not known_language or fold(name) in _TOTALS or "total" in fold(name):
            text = N_("%(file)s: %(name)s is taken as the course total.")
            sheet.notes.append(housekeeping(phrase(text, file=sheet.name, name=name)))
            return name
    return ""
