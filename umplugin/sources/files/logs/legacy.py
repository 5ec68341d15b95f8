"""The log report of Moodle before 2.7: Course, Time, IP address, name, Action and Information."""

import re

import pandas as pd

from umplugin.sources.files.anonymity import anonymous_rows
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.dumps import legacy_event
from umplugin.sources.files.labels import combinations, constant, first_reason, fold, labelled, where
from umplugin.sources.files.log_rows import ANONYMOUS, GUEST, log_part
from umplugin.sources.files.logs import name_course
from umplugin.sources.files.logs.actors import GUESTS
from umplugin.sources.files.logs.columns import ROLES
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.files.sheet import NO_TIME, NO_USER, Faults, Sheet

# The words are English whatever the downloader's language.
_ACTION = re.compile(r"([a-z][a-z0-9_]*) ([a-z][a-z ]*?)(?: \((.*)\))?")
_ACTIVITY = re.compile(r"/mod/(\w+)/view\.php\?id=(\d+)")
_NO_ACTIVITY = ("course", "user", "role", "blog", "notes", "calendar", "message", "upload", "library")


def read_legacy_report(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    found = [
        (row, column)
        for row, cells in enumerate(sheet.head)
        for column, cell in enumerate(cells)
        if column and (words := _ACTION.fullmatch(cell)) and legacy_event(words[1], words[2])
    ]
    if not found or 2 * len(found) < sum(map(any, sheet.head[found[0][0] :])):
        return []
    action = found[0][1]
    header = next(
        (
            row
            for row, cells in enumerate(sheet.head[: found[0][0]])
            if cells[action] and not _ACTION.fullmatch(cells[action])
        ),
        -1,
    )
    titled = {ROLES.get(fold(title)): n for n, title in enumerate(sheet.head[header])}
    columns = {
        "course": action - 4,
        "time": titled.get("time", action - 3),
        "name": titled.get("name", action - 1),
    }
    if columns["time"] < 0:
        return []
    sheet = sheet.below(header)
    times, users = read_times(sheet.cells(columns["time"]), sheet.name, reading), sheet.users(columns["name"])
    faults: Faults = {
        NO_TIME: (times.bad, columns["time"]),
        NO_USER: (sheet.text(columns["name"]) == "", None),
    }
    good = sheet.readable(faults, reading.settings.files.bad_share) & ~times.late
    about = sheet.text(action + 1 if action + 1 < len(sheet.header) else None)
    codes, pairs = combinations(sheet.text(action), about)
    deeds = [_understand(*pair) for pair in pairs]
    event, item = (labelled(codes, [deed[part] for deed in deeds]) for part in (0, 1))
    rows = pd.DataFrame({"time": times.seconds, "user": users, "event": event, "item": item, "object": -1})
    rows["related"] = constant("", len(rows))
    reasons = {ANONYMOUS: anonymous_rows(rows, ()), GUEST: where(users, lambda user: fold(user) in GUESTS)}
    rows = rows.assign(dropped=first_reason(len(rows), reasons))[good].sort_values("time", kind="stable")
    # A view names its activity; other actions only number it.
    viewed_last = sorted(
        (deed for deed in deeds if deed[1]), key=lambda deed: deed[0].endswith("module_viewed")
    )
    items = pd.DataFrame([deed[1:] for deed in viewed_last], columns=["item", "name", "kind"])
    part = log_part(sheet.name, rows, items.drop_duplicates("item", keep="last"), reading)
    part.has_ids, part.clock_times = False, times.from_clock
    for user, person in part.people.items():
        person.name = user
    courses = sheet.text(columns["course"]).categories.tolist() if columns["course"] >= 0 else []
    name_course(part, list({fold(course): course for course in courses if course}.values()), [])
    return [part]


def _understand(action: str, about: str) -> tuple[str, str, str, str]:
    """The event, and the item with its name and kind. What a post or a search was about is never kept."""
    if not (parts := _ACTION.fullmatch(action)):
        return "", "", "", ""
    module, event = parts[1], legacy_event(parts[1], parts[2])
    name = about if parts[2] in ("view", "view forum") and not about.isdecimal() else ""
    if linked := _ACTIVITY.search(parts[3] or ""):
        return event, linked[2], name or f"{linked[1]} {linked[2]}", linked[1]
    return (
        (event, f"{module}: {name}", name, module)
        if name and module not in _NO_ACTIVITY
        else (event, "", "", "")
    )
