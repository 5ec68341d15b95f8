"""The plain tables, for any LMS."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import cast

import numpy as np
import pandas as pd

from umplugin.core.days import WEEK
from umplugin.core.errors import InputError
from umplugin.settings.files import FileSettings
from umplugin.sources.files.dates import optional_times, read_times
from umplugin.sources.files.labels import combinations, fold, relabel, where
from umplugin.sources.files.marks import is_pass_or_fail, note_words, read_marks, read_words
from umplugin.sources.files.part import CoursePart, Person, Reading
from umplugin.sources.files.sheet import NO_ID, NO_TIME, NO_USER, Columns, Faults, NoRows, Sheet
from umplugin.sources.files.vocabulary import split_context
from umplugin.sources.files.work import read_deadlines, read_submissions

_NEARLY_ALL, _ENDING_WITHIN = 0.9, 2 * WEEK

# For each table: the columns that it needs, those of which it needs one, and the optional ones.
_TABLES = {
    "posts": ("post parent user time", "", "thread forum role"),
    "submissions": ("user item time", "", "score maximum marked"),
    "events": ("user time", "action item", "role echo item_kind"),
    "deadlines": ("item due", "", "user group"),
    "grades": ("user grade", "", "time"),
    "people": ("user", "name role group enrolled left", "email"),
}
_OTHER_NAMES = {
    "user": "userid student studentid username actorid personid",
    "time": "timestamp datetime date",
    "post": "postid",
    "parent": "parentid postparentid",
    "thread": "threadid",
    "name": "fullname userfullname",
    "role": "membershiprole",
    "forum": "discussiontopictitle",
    "group": "team",
    "email": "emailaddress",
    "grade": "finalgrade score mark result finalresult note nota currentscore",
    "due": "duedate deadline",
    "score": "mark grade points",
    "maximum": "max outof",
    "marked": "graded",
}
_ITEM_NAMES = ["task", "assignment", "assessment"]
_HANDED_IN_NAMES = ["submitted", "handedin"]
# Its columns are those of events, so without a score it takes one of these in its name.
_SUBMISSIONS_NAME = re.compile("submission|handin|handedin")


def lacking_column(header: Sequence[str], settings: FileSettings) -> str:
    """The first that keeps a table from being one of events."""
    known = _known_columns(header, "events", settings)
    return next((column for column in ("user", "time") if column not in known), "item")


def _known_columns(header: Sequence[str], table: str, settings: FileSettings) -> Columns:
    needed, either, optional = (names.split() for names in _TABLES[table])
    titles = [fold(title) for title in header]
    columns = {}
    for column in needed + either + optional:
        names = [fold(getattr(settings, table).get(column, column)), fold(column)]
        names += _OTHER_NAMES.get(column, "").split() + ["id"] * (column == "user" and "time" not in needed)
        names += ["name", "fullname", "studentname", "userfullname"] * (
            column == "user" and table == "grades"
        )
        # Beside grades, a date may be that of the download.
        names = [name for name in names if name != "date" or table != "grades"]
        names += ["type"] * (column == "role" and table == "people")
        if table in ("deadlines", "submissions"):
            names += {"item": _ITEM_NAMES, "time": _HANDED_IN_NAMES}.get(column, [])
        if found := [titles.index(name) for name in names if name in titles]:
            columns[column] = found[0]
    return columns


def find_columns(header: Sequence[str], table: str, settings: FileSettings) -> Columns | None:
    needed, either, _ = (names.split() for names in _TABLES[table])
    titles, columns = [fold(title) for title in header], _known_columns(header, table, settings)
    # A table of posts or events that lacks a column must not pass for a smaller table.
    if table == "people" and not {"time", "timestamp", "action", "item", "post"}.isdisjoint(titles):
        return None
    complete = set(needed) <= set(columns) and (not either or not set(either).isdisjoint(columns))
    return columns if complete else None


def describe(table: str) -> str:
    needed, either, _ = (", ".join(names.split()) for names in _TABLES[table])
    return f"{table} ({', '.join(filter(None, [needed, either]))})"


def read_plain(sheet: Sheet, reading: Reading, tables: Sequence[str] = tuple(_TABLES)) -> list[CoursePart]:
    for row, header in enumerate(sheet.head):
        found = {table: find_columns(header, table, reading.settings.files) for table in tables}
        matching = {table: columns for table, columns in found.items() if columns}
        if "events" in matching and "submissions" in matching and not _is_work(sheet.name, matching):
            del matching["submissions"]
        # One table may hold both people and their grades.
        if names := list(matching)[: 2 if "grades" in list(matching)[:1] else 1]:
            if names == ["grades", "people"] and not {"role", "group"} & set(matching["people"]):
                names = ["grades"]
            try:
                return [_READERS[name](sheet.below(row), matching[name], reading) for name in names]
            except NoRows:
                # As in a course's first week.
                if names[0] in ("deadlines", "submissions"):
                    return [CoursePart(sheet.name)]
                raise
    return []


def _is_work(file: str, matching: Mapping[str, Columns]) -> bool:
    if "action" in matching["events"]:
        return False
    return "score" in matching["submissions"] or bool(_SUBMISSIONS_NAME.search(fold(PurePath(file).name)))


def _events(sheet: Sheet, columns: Columns, reading: Reading) -> CoursePart:
    part, events = _dated(sheet, columns, reading, ["user", "action", "item"], needs_clock=True)
    events["action"] = relabel(events["action"], lambda action: action or "other")
    names = [name for name in events["item"].unique().tolist() if name]
    kinds = (
        dict(combinations(sheet.text(columns["item"]), sheet.text(columns["item_kind"]))[1])
        if {"item", "item_kind"} <= columns.keys()
        else {}
    )
    items = pd.DataFrame(
        {"item": names, "kind": [kinds.get(name) or split_context(name)[0] for name in names]}
    )
    if "echo" in columns:
        events["echo"] = sheet.flags(columns["echo"])[events.index]
    part.frames = {"events": events, "items": items}
    return part


def _posts(sheet: Sheet, columns: Columns, reading: Reading) -> CoursePart:
    texts = ["post", "user", "parent", "thread", "forum"]
    part, posts = _dated(sheet, columns, reading, texts, needs_clock=False)
    posts = posts.astype(dict.fromkeys(texts, "str")).drop_duplicates()
    if (repeated := posts["post"][posts["post"].duplicated()]).size:
        place = sheet.point_at(where(sheet.ids(columns["post"]), {repeated.iloc[0]}.__contains__))
        raise InputError(f"{sheet.name}: different posts share an id, at {place}. Give each its own.")
    absent = ~posts["parent"].isin(posts["post"])
    none = posts["parent"].str.lower().isin(["0", "-1", "-", "null", "none", "na", "n/a", "nan", "\\n"])
    posts.loc[(absent & none) | (posts["parent"] == posts["post"]), "parent"] = ""
    part.frames = {"posts": posts}
    return part


def _dated(
    sheet: Sheet, columns: Columns, reading: Reading, texts: list[str], needs_clock: bool
) -> tuple[CoursePart, pd.DataFrame]:
    times = read_times(sheet.cells(columns["time"]), sheet.name, reading, needs_clock)
    read = {name: sheet.text if name in ("action", "item", "forum") else sheet.ids for name in texts}
    frame = pd.DataFrame({name: read[name](columns.get(name)) for name in texts} | {"time": times.seconds})
    faults: Faults = {NO_TIME: (times.bad, columns["time"]), NO_USER: (frame["user"].array == "", None)}
    frame["user"] = sheet.users(columns["user"])
    if "post" in frame:
        faults[NO_ID] = (frame["post"].array == "", None)
    good = sheet.readable(faults, reading.settings.files.bad_share) & ~times.late
    people = _people_of(sheet.only(good), columns, reading.settings.files)
    return CoursePart(sheet.name, people=people, clock_times=times.from_clock), frame[good]


def _grades(sheet: Sheet, columns: Columns, reading: Reading) -> CoursePart:
    columns = {**columns, "grade": _column_of_numbers(sheet, columns["grade"], reading)}
    marks, users = read_marks(sheet, columns["grade"]), sheet.users(columns["user"])
    if worded := np.isnan(marks).all():
        marks = read_words(sheet, columns["grade"])
    note_words(sheet, columns["grade"], marks)
    grades = pd.DataFrame({"user": users.astype("str"), "name": "", "grade": marks, "time": 0})
    if where(sheet.text(columns["grade"]), lambda text: "%" in text).any():
        grades["maximum"] = 100.0
    graded = ~np.isnan(marks)
    faults: Faults = {NO_USER: (graded & (users == ""), None)}
    if "time" in columns:
        times = read_times(sheet.cells(columns["time"]), sheet.name, reading, needs_clock=False)
        grades["time"] = times.seconds
        faults[NO_TIME] = (times.bad & (sheet.text(columns["time"]) != ""), columns["time"])
    grades = grades[sheet.readable(faults, reading.settings.files.bad_share) & graded].drop_duplicates()
    if (repeated := grades["user"][grades.duplicated(["user", "time"])]).size:
        place = sheet.point_at(users == repeated.iloc[0], columns["user"])
        raise InputError(f"{sheet.name} gives one person several grades, at {place}. Keep one row each.")
    people = {user: Person() for user in users.categories.tolist() if user}
    grades = grades.sort_values("time", kind="stable", ascending=False)
    part = CoursePart(
        sheet.name, {"grades": grades}, people, has_ids=False, adds_people=False, may_be_roster=True
    )
    if worded and is_pass_or_fail(sheet, columns["grade"]):
        part.course["pass_or_fail"] = True
    return part


def _column_of_numbers(sheet: Sheet, column: int, reading: Reading) -> int:
    """A mark says more than the letter beside it."""
    names = [] if "grade" in reading.settings.files.grades else _OTHER_NAMES["grade"].split()
    others = [number for number, title in enumerate(sheet.header) if fold(title) in names]
    return next((each for each in (column, *others) if not np.isnan(read_marks(sheet, each)).all()), column)


def _people(sheet: Sheet, columns: Columns, reading: Reading) -> CoursePart:
    faults: Faults = {NO_USER: (sheet.text(columns["user"]) == "", None)}
    good = sheet.readable(faults, reading.settings.files.bad_share)
    sheet = sheet.only(good & (sheet.users(columns["user"]) != ""))
    members = pd.DataFrame(
        {"group": sheet.text(columns.get("group")), "user": sheet.ids(columns["user"])}
    ).astype("str")
    members = members[members["group"] != ""]
    frames = {"members": members, "groups": members[["group"]].assign(name=members["group"])}
    people = _people_of(sheet, columns, reading.settings.files)
    _date_enrolments(sheet, columns, reading, people)
    listed = "role" in columns and any(person.role == "student" for person in people.values())
    return CoursePart(sheet.name, frames, people, has_ids=False, is_roster=listed)


def _date_enrolments(sheet: Sheet, columns: Columns, reading: Reading, people: dict[str, Person]) -> None:
    users = sheet.users(columns["user"]).tolist()
    for name in {"enrolled", "left"}.intersection(columns):
        times = optional_times(sheet, columns[name], reading)
        dated = times[(times > 0) & (times <= (reading.as_of or np.inf))]
        if name == "left" and len(dated) >= _NEARLY_ALL * len(times) > 0:
            # Where nearly all leave, most do so because the course ends.
            times[times > np.median(dated) - _ENDING_WITHIN] = 0
        for user, time in zip(users, times.tolist(), strict=True):
            if time and people[user].role in ("", "student"):
                setattr(people[user], name, time)


def _people_of(sheet: Sheet, columns: Columns, settings: FileSettings) -> dict[str, Person]:
    roles = {fold(word): "other" for word in settings.other_roles}
    roles |= {fold(word): "student" for word in settings.student_roles}
    roles |= {fold(word): "staff" for word in settings.staff_roles}
    roles[""] = "student" if "role" in columns else ""
    words = sheet.text(columns.get("role"))
    # Canvas writes StudentEnrollment.
    role = relabel(
        words, lambda word: roles.get(fold(word), roles.get(re.sub("enroll?ment$", "", fold(word)), "?"))
    )
    if (unknown := role == "?").any():
        raise InputError(
            f"{sheet.name}: the role at {sheet.point_at(unknown, columns['role'])} is not known. "
            "Add it to files.student_roles, files.staff_roles or files.other_roles."
        )
    details = [sheet.text(columns.get(name)) for name in ("name", "email")]
    _, rows = combinations(sheet.users(columns["user"]), *details, role)
    # Of a person's several rows, the last in this order stands.
    rows.sort(key=lambda row: ["", "other", "student", "staff"].index(row[3]))
    return {user: Person(*rest) for user, *rest in rows if user}


_READERS = cast(
    dict[str, Callable[[Sheet, Columns, Reading], CoursePart]],
    {"posts": _posts, "events": _events, "grades": _grades, "people": _people}
    | {"deadlines": read_deadlines, "submissions": read_submissions},
)
