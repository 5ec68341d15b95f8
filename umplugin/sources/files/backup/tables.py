"""Turns a backup's XML back into the rows of Moodle's tables, keeping only the columns that are read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import IO, Any
from xml.etree import ElementTree

from umplugin.core.errors import InputError
from umplugin.sources.files.backup.archive import Members
from umplugin.sources.files.opening import damaged
from umplugin.sources.moodle.schema import (
    GROUP_PRIVACY_COLUMNS,
    OPTIONAL,
    PROFILE_FIELDS,
    REQUIRED,
    SUBSECTION_COLUMNS,
)

Row = dict[str, Any]
Tables = defaultdict[str, list[Row]]

COLUMNS = REQUIRED | OPTIONAL
COLUMNS["course_sections"] += f" {SUBSECTION_COLUMNS}"
COLUMNS["groups"] += f" {GROUP_PRIVACY_COLUMNS}"
COLUMNS["user"] = " ".join(dict.fromkeys(f"{COLUMNS['user']} {PROFILE_FIELDS}".split()))
_MORE_COLUMNS = {
    "tag": "itemid",
    "logstore_standard_log": "relateduserid",
    "log": "time userid module action info",
}
_RENAMED = {
    "number": "section",
    "sectionid": "section",
    "availabilityjson": "availability",
    "modulename": "module",
}
_GRADES = {"grade_item": "grade_items", "grade_grade": "grade_grades itemid:grade_item"}
# For each file, its records' elements. Each has its table, then any column that holds an outer element's id.
_RECORDS: dict[str, Mapping[str, str]] = {
    "users.xml": {"user": "user"},
    "groups.xml": {
        "group": "groups",
        "group_member": "groups_members groupid:group",
        "grouping": "groupings",
        "grouping_group": "groupings_groups groupingid:grouping",
    },
    "gradebook.xml": _GRADES,
    "grades.xml": _GRADES,
    "course.xml": {"course": "course"},
    "enrolments.xml": {"enrol": "enrol", "enrolment": "user_enrolments enrolid:enrol"},
    "roles.xml": {"role": "role", "assignment": "role_assignments", "override": "role_capabilities"},
    "section.xml": {"section": "course_sections"},
    "module.xml": {"module": "course_modules", "tag": "tag itemid:module"},
    "completion.xml": {"completion": "course_modules_completion", "course_completion": "course_completions"},
    "logstores.xml": {"logstore_standard_log": "logstore_standard_log"},
    "logs.xml": {"log": "log"},
    "forum.xml": {"discussion": "forum_discussions forum:forum", "post": "forum_posts discussion:discussion"},
    "choice.xml": {"answer": "choice_answers choiceid:choice"},
    "data.xml": {"record": "data_records dataid:data"},
    "feedback.xml": {"completed": "feedback_completed feedback:feedback"},
    "lesson.xml": {"timer": "lesson_timer lessonid:lesson", "override": "lesson_overrides lessonid:lesson"},
    "workshop.xml": {"submission": "workshop_submissions workshopid:workshop"},
    "book.xml": {"chapter": "book_chapters bookid:book"},
    "quiz.xml": {"attempt": "quiz_attempts quiz:quiz", "override": "quiz_overrides quiz:quiz"},
    "assign.xml": {
        "submission": "assign_submission assignment:assign",
        "override": "assign_overrides assignid:assign",
        "userflag": "assign_user_flags",
    },
}
# In elements.
_DEEPEST, _LARGEST_RECORD = 100, 1_000_000
_ACTIVITY_FOLDER = re.compile(r"activities/([a-z][a-z0-9_]*)_(\d{1,18})")


def read_tables(name: str, members: Members) -> Tables:
    """Each row also has `cmid`, the activity in whose folder it was, or 0. Activities are in "activity"."""
    tables: Tables = defaultdict(list)
    for path, content in members:
        folder, _, file = path.rpartition("/")
        activity = _ACTIVITY_FOLDER.fullmatch(folder)
        records = dict(_RECORDS.get(file, {}))
        if activity and file == f"{activity[1]}.xml":
            records[activity[1]] = "activity"
        if records and not folder.startswith(("files/", "course/blocks/")):
            try:
                for table, row in _rows(content, records):
                    row["cmid"] = int(activity[2]) if activity else 0
                    tables[table].append(row)
            except OverflowError:
                raise InputError(
                    f"{name} is too large: {path} nests or lists far more than Moodle writes."
                ) from None
            except (ElementTree.ParseError, ValueError, LookupError):
                raise damaged(f"{name} ({path})") from None
    return tables


def _rows(content: IO[bytes], records: Mapping[str, str]) -> Iterator[tuple[str, Row]]:
    # An element ends after those inside it, so their rows wait here for its id.
    waiting: defaultdict[str, list[tuple[Row, str]]] = defaultdict(list)
    depth = held = 0
    for event, element in ElementTree.iterparse(content, ("start", "end")):
        if event == "start":
            depth, held = depth + 1, held + 1
            if depth > _DEEPEST or held > _LARGEST_RECORD:
                raise OverflowError
            continue
        depth -= 1
        if (id := element.get("id")) is None:
            continue
        held = 0
        for row, column in waiting.pop(element.tag, ()):
            row[column] = int(id)
        if record := records.get(element.tag):
            table, *links = record.split()
            yield table, (row := _row(table, element))
            for column, outer in (link.split(":") for link in links):
                waiting[outer].append((row, column))
        element.clear()


def _row(table: str, element: ElementTree.Element) -> Row:
    known = COLUMNS.get(element.tag if table == "activity" else table, "name" * (table == "activity"))
    wanted = f"{known} {_MORE_COLUMNS.get(table, '')}".split()
    cells = {child.tag: child.text or "" for child in element if child.text != "$@NULL@$"}
    row: Row = {"id": int(element.attrib["id"])}
    row |= {column: text for tag, text in cells.items() if (column := _RENAMED.get(tag, tag)) in wanted}
    if table == "forum_posts":
        # A backup has no `deleted`. Erasing a post empties both of these, which no author can do.
        row["deleted"] = int(cells.get("subject") == cells.get("message") == "")
    elif table == "logstore_standard_log" and not cells.get("ip"):
        # Nor has it `origin`, but only scripts have no address.
        row["origin"] = "cli"
    return row
