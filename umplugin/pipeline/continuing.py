"""A run on files that adds to the course which they continue, or else begins another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import pandas as pd

from umplugin.core.course import Course, cells
from umplugin.core.entries import Entry, EntryKind
from umplugin.core.errors import InputError
from umplugin.core.phrases import Phrase
from umplugin.mining.cache import keep_compiled_code_in
from umplugin.pipeline.files import record_courses
from umplugin.pipeline.report import Report
from umplugin.pipeline.request import Request
from umplugin.pipeline.stored import stored_inputs
from umplugin.settings import Settings
from umplugin.settings.load import settings_from
from umplugin.sources.files import read_parts
from umplugin.sources.files.combine import combine
from umplugin.sources.files.earlier import continues, with_earlier
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.store import Store

# "staff" or "student", as the teacher said of somebody.
ROLE = EntryKind("role", str)
_ANSWERS = "answers about files"
# Next week's answer may differ.
_ASKED_EACH_TIME = ("files.year", "files.staff", "files.students")


def continue_with(
    paths: Sequence[Path], request: Request, answers: Mapping[str, object], shown: str = ""
) -> Report:
    """`answers` are settings.

    Files that fit several courses go to the one that is `shown`, as do no files.
    """
    store = Store(request.settings.store, create=True)
    keep_compiled_code_in(store.folder / "compiled")
    answers = {**(store.results.state(_ANSWERS) or {}), **answers}
    settings = settings_from(answers, request.settings.model_dump(exclude_unset=True))
    stored = [
        stored_inputs(settings, id).course for id in store.results.course_ids() if store.results.input(id)
    ]
    stored.sort(key=lambda course: course.id != shown)
    courses = _read(paths, replace(request, settings=settings), stored, store, shown)
    report = record_courses(courses, replace(request, settings=settings), known_same=True)
    before = {course.id: course for course in stored}
    if sum(_follow_new_ids(store, before[each.id], each) for each in courses if each.id in before):
        # The analyses read some of what has moved.
        report = record_courses(courses, replace(request, settings=settings), known_same=True)
    store.results.set_state(
        _ANSWERS, {key: value for key, value in answers.items() if key not in _ASKED_EACH_TIME}
    )
    for course in courses:
        said = {"staff": answers.get("files.staff"), "student": answers.get("files.students")}
        for role, users in said.items():
            for user in users if isinstance(users, list) else ():
                store.typed.put(Entry(course.id, ROLE, user, "", role))
    return report


def _follow_new_ids(store: Store, old: Course, new: Course) -> int:
    """Moves what was typed about people and activities that earlier files knew by name alone."""
    users, items = _new_ids(old.people, new.people, "user"), _new_ids(old.items, new.items, "item")
    with store.typed.transaction():
        moving = [
            entry for entry in store.typed.entries(course=old.id) if entry.user in users or entry.key in items
        ]
        for entry in moving:
            store.typed.withdraw(course=old.id, kind=entry.kind, user=entry.user, key=entry.key)
            store.typed.put(
                replace(entry, user=users.get(entry.user, entry.user), key=items.get(entry.key, entry.key))
            )
    return len(moving)


def _new_ids(old: pd.DataFrame, new: pd.DataFrame, key: str) -> dict[str, str]:
    gone = old[~old[key].isin(new[key])]
    both = gone.merge(new.drop_duplicates("name", keep=False), on="name").drop_duplicates("name", keep=False)
    return dict(cells(both[both["name"] != ""], f"{key}_x", f"{key}_y"))


def _read(
    paths: Sequence[Path], request: Request, stored: list[Course], store: Store, shown: str
) -> list[Course]:
    settings = request.settings
    zone = settings.timezone or settings.files.timezone
    groups: list[list[CoursePart]] = [[]]
    reading, timezone, notes = Reading(settings, zone), zone or "UTC", list[Phrase]()
    if paths:
        groups, reading, timezone, notes = read_parts(
            paths, settings, request.course, request.moment(zone or "UTC")
        )
    earlier = [_continued(parts, stored, settings, shown) for parts in groups]
    timezone = zone or (earlier[0].timezone if earlier[0] else timezone)
    if not zone and timezone != "UTC":
        settings = settings.model_copy(update={"timezone": timezone})
        return _read(paths, replace(request, settings=settings), stored, store, shown)
    courses, taken = [], set(store.results.course_ids())
    for parts, old in zip(groups, earlier, strict=True):
        own = reading
        if old:
            parts, own = (
                with_earlier(parts, old),
                replace(reading, settings=_with_roles(settings, store, old)),
            )
        else:
            wanted = next((part.course["id"] for part in parts if "id" in part.course), request.course)
            ids = (
                str(number) if not wanted else f"{wanted}-{number}".removesuffix("-1") for number in count(1)
            )
            taken.add(id := next(id for id in ids if id not in taken))
            for part in parts:
                part.course["id"] = id
        course = combine(parts, own, timezone, notes)
        courses.append(course if paths or not old else replace(course, notes=old.notes))
    return courses


def _continued(
    parts: list[CoursePart], stored: list[Course], settings: Settings, shown: str
) -> Course | None:
    fitting = [course for course in stored if continues(parts, course, settings.run.same_course_share)]
    if fitting[1:] and fitting[0].id != shown:
        names = ", ".join(f"{course.name} ({course.id})" for course in fitting)
        raise InputError(
            f"These files fit several courses: {names}. Add them on that course's page, or give --course."
        )
    return next(iter(fitting), None)


def _with_roles(settings: Settings, store: Store, course: Course) -> Settings:
    known, given = set(course.people["user"].tolist()), {*settings.files.staff, *settings.files.students}
    said = [
        entry for entry in store.typed.entries(course=course.id, kind=ROLE) if entry.user in known - given
    ]
    roles = {
        key: [*getattr(settings.files, key), *(entry.user for entry in said if entry.value == role)]
        for key, role in (("staff", "staff"), ("students", "student"))
    }
    return settings.model_copy(update={"files": settings.files.model_copy(update=roles)})
