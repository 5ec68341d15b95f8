"""xAPI statements, as a learning record store gives them."""

import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from umplugin.core.phrases import N_
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.part import CoursePart, Person, Reading
from umplugin.sources.files.sheet import NO_TIME, NO_USER, Faults, Sheet, clean
from umplugin.sources.files.urls import understand_page

# By the last word of the verb's id. Any other verb stays as it is.
_VERBS = {
    "read": "viewed experienced accessed read opened launched initialized watched played listened",
    "download": "downloaded",
    "attempt_quiz": "attempted answered responded",
    "submit": "submitted",
    "reply": "replied commented",
    "search": "searched",
}
_ACTIONS = {verb: action for action, verbs in _VERBS.items() for verb in verbs.split()}
_FINISHING = ("completed", "passed", "failed", "submitted")
# Done to a student, and not by them.
_MARKING = ("scored", "graded", "received")
# By the last word of the activity's type.
_KINDS = {
    "course": "course",
    "assessment": "quiz",
    "quiz": "quiz",
    "school-assignment": "assign",
    "assignment": "assign",
}
_KINDS |= {"file": "resource", "link": "url", "page": "page", "discussion": "forum", "forum-topic": "forum"}
_PARTS_OF_A_QUIZ = ("cmi.interaction", "question", "attempt")


class _Row(NamedTuple):
    course: str
    course_name: str
    user: str
    person: str
    email: str
    instructor: str
    time: str
    action: str
    item: str
    name: str
    kind: str
    points: float
    minimum: float
    maximum: float


def are_statements(records: list[Any]) -> bool:
    return any(
        _at(record, "verb", "id") and _at(record, "actor") for record in map(_unwrapped, records[:100])
    )


def read_statements(file: str, records: list[Any], reading: Reading) -> list[CoursePart]:
    """One part for each course that the statements name."""
    statements = list(map(_unwrapped, records))
    rows = pd.DataFrame(map(_row, statements), columns=_Row._fields)
    sheet = Sheet.of(file, pa.table({"time": pa.array(rows["time"].tolist(), pa.string())}), "row")
    times = read_times(sheet.cells(0), file, reading, needs_clock=False)
    ids = pd.Series([_text(each, "id") for each in statements])
    voiding = (rows["action"] == "voided").to_numpy()
    left_out = {
        N_("voided"): voiding | (ids.isin(rows["item"][voiding]) & (ids != "")).to_numpy(),
        N_("repeated"): (ids.duplicated() & (ids != "")).to_numpy(),
        N_("by a group"): np.array([_text(each, "actor", "objectType") == "Group" for each in statements]),
    }
    kept, dropped = ~times.late, Counter[str]()
    for reason, holds in left_out.items():
        dropped[reason], kept = int((holds & kept).sum()), kept & ~holds
    faults: Faults = {NO_TIME: (times.bad & kept, 0), NO_USER: ((rows["user"] == "").to_numpy() & kept, None)}
    kept &= sheet.readable(faults, reading.settings.files.bad_share)
    rows = rows.assign(time=times.seconds)[kept].sort_values("time", kind="stable", ignore_index=True)
    if rows["course"].nunique() - (rows["course"] == "").any() > 1:
        dropped[N_("in no course")] = int((rows["course"] == "").sum())
        parts = [_part(file, own) for course, own in rows.groupby("course") if course]
    else:
        parts = [_part(file, rows)]
    parts[0].dropped, parts[0].notes = +dropped, sheet.notes
    return parts


def _part(file: str, rows: pd.DataFrame) -> CoursePart:
    people: defaultdict[str, Person] = defaultdict(Person)
    for user, name, email in rows[["user", "person", "email"]].drop_duplicates().itertuples(index=False):
        people[user] = Person(name or people[user].name, email or people[user].email)
    for user in set(rows["instructor"]) - {""}:
        people[user].staff_sign = N_("is named as an instructor")
    deeds, on_items = rows[~rows["action"].isin(_MARKING)], rows[rows["item"] != ""]
    items = on_items.sort_values("name", key=lambda names: names != "", kind="stable").drop_duplicates(
        "item", keep="last"
    )
    frames = {
        "events": deeds[["user", "time", "action", "item"]].astype(
            dict.fromkeys(("user", "action", "item"), "category")
        ),
        "items": items[["item", "name", "kind"]].sort_index(),
        "marks": on_items[["item", "user", "time", "points", "minimum", "maximum"]].dropna(subset="points"),
    }
    course = {"id": rows["course"].max(), "name": rows["course_name"].max()} if len(rows) else {}
    return CoursePart(
        file, frames, dict(people), course={key: value for key, value in course.items() if value}
    )


def _row(statement: Any) -> _Row:
    verb, target = _last_word(_text(statement, "verb", "id")), _at(statement, "object")
    parents, groupings = (
        _listed(_at(statement, "context", "contextActivities", key)) for key in ("parent", "grouping")
    )
    course = next((each for each in (target, *parents, *groupings) if _type(each) == "course"), None)
    is_part = _type(target) in _PARTS_OF_A_QUIZ or bool(_at(target, "definition", "interactionType"))
    wholes = [
        each
        for each in (*parents, *groupings)
        if is_part and _type(each) not in ("course", "lms", *_PARTS_OF_A_QUIZ)
    ]
    item = next(iter(wholes), target)
    id = _text(item, "id")
    kind = understand_page(id)[2] or _KINDS.get(_type(item), "quiz" if is_part else "")
    action = "view_course" if kind == "course" and _ACTIONS.get(verb) == "read" else _ACTIONS.get(verb, verb)
    is_question = is_part and _type(target) != "attempt"
    if verb in _FINISHING and kind in ("quiz", "assign") and not is_question:
        action = "submit_quiz" if kind == "quiz" else "submit"
    score = None if is_question else _at(statement, "result", "score")
    raw, low, high, scaled = (_number(score, key) for key in ("raw", "min", "max", "scaled"))
    mark = (raw, np.nan_to_num(low), high) if np.isnan(scaled) or raw <= high else (100 * scaled, 0, 100)
    actor = _at(statement, "actor")
    return _Row(
        re.split("[/=]", _text(course, "id").rstrip("/"))[-1],
        _name(course),
        _agent(actor),
        _text(actor, "name"),
        _text(actor, "mbox").removeprefix("mailto:"),
        _agent(_at(statement, "context", "instructor")),
        _text(statement, "timestamp") or _text(statement, "stored"),
        action,
        id,
        _name(item),
        kind,
        *mark,
    )


def _unwrapped(record: Any) -> Any:
    """Some stores export each statement inside a record of their own."""
    return _at(record, "statement") or record


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any, *keys: str) -> str:
    found = _at(value, *keys)
    return clean(found.encode(errors="replace").decode()) if isinstance(found, str) else ""


def _number(value: Any, key: str) -> float:
    return float(text) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", text := _text(value, key)) else np.nan


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] * (value is not None)


def _last_word(address: str) -> str:
    return re.split("[/#]", address.rstrip("/"))[-1].lower()


def _type(activity: Any) -> str:
    return _last_word(_text(activity, "definition", "type"))


def _name(activity: Any) -> str:
    names = _at(activity, "definition", "name")
    return (
        _text(names, min(names, key=lambda code: (not code.startswith("en"), code)))
        if names and isinstance(names, dict)
        else ""
    )


def _agent(agent: Any) -> str:
    address = _text(agent, "mbox").removeprefix("mailto:").lower()
    return (
        _text(agent, "account", "name") or address or _text(agent, "mbox_sha1sum") or _text(agent, "openid")
    )
