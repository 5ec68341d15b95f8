"""Deadlines, submissions and grades.

An assignment under blind marking is left out of all three until its identities are revealed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from umplugin.sources.database.connection import Rows
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.records import frame

_UNCHANGED = -1
# Item, user, time and score.
Submission = tuple[str, int, int, float]


def coursework_frames(outline: Outline, since: int) -> dict[str, Any]:
    """What the enrolled have done from `since` on."""
    enrolled = outline.people.began
    handed_in = sorted((*_assignment_submissions(outline), *_quiz_attempts(outline)), key=lambda row: row[2])
    return {
        "deadlines": frame("item user time", _deadlines(outline)),
        "submissions": frame(
            "item user time score",
            (
                (item, str(user), at, score)
                for item, user, at, score in handed_in
                if user in enrolled and at >= since
            ),
        ),
        "grades": frame("user name grade maximum time", _grades(outline, since)),
    }


def _placed(outline: Outline, kind: str, rows: Rows) -> dict[int, tuple[str, Any]]:
    """Each instance that is still in the course, with its item."""
    return {row.id: (item, row) for row in rows if (item := outline.item_of.get((kind, row.id)))}


def _open_assignments(outline: Outline) -> dict[int, tuple[str, Any]]:
    return _placed(outline, "assign", [row for row in outline.records["assignments"] if not row.blind])


def _by_instance(rows: Rows) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.instance].append(row)
    return grouped


def _deadlines(outline: Outline) -> Iterator[tuple[str, str, int]]:
    records, people = outline.records, outline.people
    overrides, extensions = _by_instance(records["assignment_overrides"]), _by_instance(records["extensions"])
    dates = [
        (item, row.duedate, _assignment_dates(people, row.duedate, overrides[id], extensions[id]))
        for id, (item, row) in _open_assignments(outline).items()
        if not row.nosubmissions
    ]
    overrides = _by_instance(records["quiz_overrides"])
    dates += [
        (item, row.timeclose, _quiz_dates(people, overrides[id]))
        for id, (item, row) in _placed(outline, "quiz", records["quizzes"]).items()
    ]
    for item, usual, personal in dates:
        if admitted := outline.admitted[item]:
            # Nobody owes what they cannot open.
            personal |= dict.fromkeys(people.students - admitted, 0)
            if usual:
                yield item, "", usual
            for user, due in sorted(personal.items()):
                if due != usual and user in people.students:
                    yield item, str(user), due


def _assignment_dates(people: People, usual: int, overrides: Rows, extensions: Rows) -> dict[int, int]:
    """An extension beats a user's override, which beats that of their first group."""
    course = people.records.course
    dates = {}
    if usual and course.relativedatesmode:
        dates = {user: usual + max(0, began - course.startdate) for user, began in people.began.items()}
    chosen: dict[int, int] = {}
    for row in sorted(overrides, key=lambda row: (row.userid, -row.priority)):
        chosen |= dict.fromkeys([row.userid] if row.userid else people.members(row.groupid), row.due)
    dates |= {user: due for user, due in chosen.items() if due != _UNCHANGED}
    return dates | {row.userid: row.due for row in extensions}


def _quiz_dates(people: People, overrides: Rows) -> dict[int, int]:
    """A user's override beats the most generous of their groups', where 0 never closes."""
    dates: dict[int, int] = {}
    for row in sorted(overrides, key=lambda row: (row.userid, row.due or float("inf"))):
        dates |= dict.fromkeys([row.userid] if row.userid else people.members(row.groupid), row.due)
    return dates


def _assignment_submissions(outline: Outline) -> Iterator[Submission]:
    submissions = _by_instance(outline.records["submissions"])
    for id, (item, assignment) in _open_assignments(outline).items():
        in_teams: set[int] = set()
        for row in submissions[id]:  # Sorted, so the teams' rows come first.
            if row.userid:
                users = {row.userid} - in_teams
            else:
                users = _team(outline.people, assignment.teamsubmissiongroupingid, row.groupid)
                in_teams |= users
            yield from ((item, user, row.timemodified, float("nan")) for user in sorted(users))


def _team(people: People, grouping: int, group: int) -> set[int]:
    if group:
        return people.members(group)
    # Moodle's default team: whoever is not in exactly one group.
    groups = Counter(user for group in people.groups_in(grouping) for user in people.members(group))
    return {user for user in people.students if groups[user] != 1}


def _quiz_attempts(outline: Outline) -> Iterator[Submission]:
    placed = _placed(outline, "quiz", outline.records["quizzes"])
    quizzes = {id: (item, float(row.sumgrades or 0)) for id, (item, row) in placed.items()}
    for _, quiz, user, finished, _, marks in outline.records["attempts"]:
        if quiz in quizzes:
            item, most = quizzes[quiz]
            marked = marks is not None and most > 0
            yield item, user, finished, min(max(float(marks) / most, 0.0), 1.0) if marked else float("nan")


def _grades(outline: Outline, since: int) -> Iterator[tuple[str, str, float, float, int]]:
    records, enrolled = outline.records, outline.people.began
    blind = {("assign", row.id) for row in records["assignments"] if row.blind}
    items, seen = {}, Counter[str]()
    for row in records["grade_items"]:
        if row.itemtype == "course":
            items[row.id] = "", float(row.grademax)
        elif (name := records.plain(row.name)) and (row.module, row.iteminstance) not in blind:
            seen[name] += 1
            items[row.id] = name if seen[name] == 1 else f"{name} ({seen[name]})", float(row.grademax)
    for _, item, user, grade, graded in records["grades"]:
        if item in items and user in enrolled and not 0 < graded < since:
            name, maximum = items[item]
            yield str(user), name, float(grade), maximum, graded
