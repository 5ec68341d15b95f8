"""CSV dumps of Moodle's log tables: logstore_standard_log, and the legacy log of versions before 2.7."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints
from umplugin.core.errors import InputError
from umplugin.sources.files.anonymity import anonymous_rows
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.labels import (
    combinations,
    first_reason,
    fold,
    from_numbers,
    labelled,
    relabel,
    where,
)
from umplugin.sources.files.log_rows import ANONYMOUS, AUTOMATIC, GUEST, GUEST_ID, LOGGED_IN_AS, log_part
from umplugin.sources.files.part import CoursePart, Reading
from umplugin.sources.files.sheet import NO_ID, NO_TIME, Faults, Sheet

_STANDARD = (
    "id eventname component action target objecttable objectid crud edulevel contextid contextlevel "
    "contextinstanceid userid courseid relateduserid anonymous other timecreated origin ip realuserid"
)
_LEGACY = "id time userid ip course module cmid action url info"
_NAME_PARTS = ("component", "target", "action")
_MODULE_LEVEL = 70
# "module action" in the legacy log, and the event that replaced it. The first match wins.
_LEGACY_EVENTS = {
    "course view( section)?": "core/course_viewed",
    "course (add|update) mod|course editsection|course update": "core/course_updated",
    "course report (log|live|participation)": "report_log/report_viewed",
    "forum view forum": "mod_forum/course_module_viewed",
    "forum view discussion": "mod_forum/discussion_viewed",
    "forum add discussion": "mod_forum/discussion_created",
    "forum add post": "mod_forum/post_created",
    "forum (update|delete) post": "mod_forum/post_updated",
    "forum (un)?subscribe": "mod_forum/subscription_created",
    "forum search": "mod_forum/course_searched",
    "forum move discussion": "mod_forum/discussion_moved",
    "quiz attempt": "mod_quiz/attempt_started",
    "quiz continue attemp?t?|quiz view summary": "mod_quiz/attempt_viewed",
    "quiz close attempt": "mod_quiz/attempt_submitted",
    "quiz review": "mod_quiz/attempt_reviewed",
    "quiz (preview|editquestions|report|manualgrad.*)": "mod_quiz/report_viewed",
    "assign(ment)? (upload|submit|submit for grading)": "mod_assign/assessable_submitted",
    "assign(ment)? (grade submission|update grades|.* grading table)": "mod_assign/submission_graded",
    "assign view feedback": "mod_assign/feedback_viewed",
    "assign(ment)? view.*": "mod_assign/course_module_viewed",
    "book view chapter": "mod_book/chapter_viewed",
    "book print.*": "booktool_print/book_printed",
    "choice choose.*": "mod_choice/answer_created",
    "(feedback|survey|questionnaire) (submit|startcomplete)": "mod_feedback/response_submitted",
    "wiki (edit|add page)|glossary add entry|data add|chat talk": "mod_wiki/page_updated",
    "user view( all)?": "core/user_profile_viewed",
    r"\w+ view": "mod_*/course_module_viewed",
}


def read_dump(sheet: Sheet, reading: Reading) -> list[CoursePart]:
    for row, header in enumerate(sheet.head):
        titles = [fold(title) for title in header]
        # SELECT ... INTO OUTFILE writes no header.
        if len(header) == len(_STANDARD.split()) and "\\event\\" in header[1]:
            row, titles = row - 1, _STANDARD.split()
        elif len(header) == len(_LEGACY.split()) and re.fullmatch(
            r"\d+,\d{9,10},\d+,[\w.:]*,\d+,[a-z]+,\d+", ",".join(header[:7])
        ):
            row, titles = row - 1, _LEGACY.split()
        columns = {title: column for column, title in enumerate(titles)}
        # A Logs download has an Event name too, and Time.
        if (
            "userid" in columns
            and _is_standard(columns)
            and ("timecreated" in columns or "time" not in columns)
        ):
            if "timecreated" not in columns:
                raise InputError(f"{sheet.name} has no column timecreated. Add it.")
            return _read(sheet.below(row), columns, reading)
        if {"time", "userid", "module", "action"} <= set(columns):
            return _read(sheet.below(row), columns, reading)
    return []


def _is_standard(columns: Mapping[str, int]) -> bool:
    return "eventname" in columns or set(_NAME_PARTS) <= set(columns)


def _read(sheet: Sheet, columns: Mapping[str, int], reading: Reading) -> list[CoursePart]:
    rows = table_rows(sheet, columns, reading)
    if rows.empty:
        return [CoursePart(sheet.name)]
    courses = dict(list(rows.groupby("course")))
    if reading.course and reading.course.isdecimal() and int(reading.course) in courses:
        wanted = [int(reading.course)]
    else:
        # Course 0 is no course, and course 1 is the site's front page.
        used = rows["course"][(rows["dropped"] == "") & (rows["user"] != "")]
        wanted = sorted(set(used.unique().tolist()) - {0, 1}) or [rows["course"].max()]
    return [_course(sheet.name, id, courses[id], reading) for id in wanted]


def table_rows(sheet: Sheet, columns: Mapping[str, int], reading: Reading) -> pd.DataFrame:
    """Either table's rows as `log_part` takes them, each with its course."""
    time = "timecreated" if _is_standard(columns) else "time"
    times = read_times(sheet.cells(columns[time]), sheet.name, reading)
    has_id = where(sheet.ids(columns["userid"]), re.compile(r"-?\d+").fullmatch)
    faults: Faults = {NO_TIME: (times.bad, columns[time]), NO_ID: (~has_id, columns["userid"])}
    good = sheet.readable(faults, reading.settings.files.bad_share) & ~times.late

    def number(title: str) -> Ints:
        """0 for NULL, however it is spelt."""
        cells = sheet.ids(columns.get(title))
        values = [
            int(text) if text.isdecimal() and len(text) < 19 else 0 for text in cells.categories.tolist()
        ]
        return np.array(values)[cells.codes]

    if _is_standard(columns):
        event = _standard_events(sheet, columns)
        level = (
            number("contextlevel") == _MODULE_LEVEL
            if "contextlevel" in columns
            else where(event, re.compile("mod_").match)
        )
        module, object, course = number("contextinstanceid") * level, number("objectid"), number("courseid")
    else:
        codes, pairs = combinations(sheet.text(columns["module"]), sheet.text(columns["action"]))
        event = labelled(codes, [legacy_event(*pair) for pair in pairs])
        module, object, course = number("cmid"), number("info"), number("course")
    user = from_numbers(number("userid"))
    rows = pd.DataFrame(
        {"time": times.seconds, "user": user, "event": event, "object": object, "course": course}
        | {"related": from_numbers(number("relateduserid")), "item": from_numbers(module)}
    )
    marked = "anonymous" in columns
    reasons = {
        ANONYMOUS: sheet.flags(columns["anonymous"]) if marked else anonymous_rows(rows, ()),
        LOGGED_IN_AS: sheet.flags(columns.get("realuserid")),
        AUTOMATIC: where(sheet.text(columns.get("origin")), ("cli", "restore").__contains__),
        GUEST: user == GUEST_ID,
    }
    rows["dropped"] = first_reason(len(sheet), reasons)
    order = np.lexsort((number("id"), times.seconds))
    return rows.iloc[order[good[order]]]


def _course(file: str, id: int, rows: pd.DataFrame, reading: Reading) -> CoursePart:
    rows = rows.assign(
        **{name: rows[name].cat.remove_unused_categories() for name in ("user", "related", "item")}
    )
    kinds: dict[str, str] = {}
    for item, event in combinations(rows["item"], rows["event"])[1]:
        if item:
            kind = re.match(r"mod_(\w+)/(course_module_viewed)?", event)
            kinds[item] = kind[1] if kind and (kind[2] or not kinds.get(item)) else kinds.get(item, "")
    named = [(item, f"{kinds[item] or 'activity'} {item}", kinds[item]) for item in sorted(kinds, key=int)]
    part = log_part(file, rows, pd.DataFrame(named, columns=["item", "name", "kind"]), reading)
    part.course = {"id": str(id)} if id else {}
    return part


def _standard_events(sheet: Sheet, columns: Mapping[str, int]) -> pd.Categorical:
    r"""`\mod_forum\event\post_created` as "mod_forum/post_created". Some dumps double the backslashes."""
    if "eventname" in columns:
        names = sheet.text(columns["eventname"])
        return relabel(names, lambda name: re.sub(r"\\+event\\+", "/", name.lstrip("\\")))
    codes, parts = combinations(*(sheet.text(columns[title]) for title in _NAME_PARTS))
    return labelled(codes, [f"{component}/{target}_{action}" for component, target, action in parts])


def legacy_event(module: str, action: str) -> str:
    matching = (event for entry, event in _LEGACY_EVENTS.items() if re.fullmatch(entry, f"{module} {action}"))
    return next(matching, "").replace("*", module)
