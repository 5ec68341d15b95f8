"""Submissions and grades.

An assignment under blind marking is left out of both until its identities are revealed.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from umplugin.sources.database.connection import Rows
from umplugin.sources.moodle.dates import by_instance, date_frames
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.records import HANDED_IN, frame

# Item, user, time and score.
Submission = tuple[str, int, int, float]


def coursework_frames(outline: Outline, since: int) -> dict[str, Any]:
    """What the enrolled have done from `since` on."""
    enrolled = outline.people.began
    handed_in = sorted(
        (*_assignment_submissions(outline), *_quiz_attempts(outline), *_other_work(outline)),
        key=lambda row: row[2],
    )
    return {
        **date_frames(outline),
        "submissions": frame(
            "item user time score",
            (
                (item, str(user), at, score)
                for item, user, at, score in handed_in
                if user in enrolled and at >= since
            ),
        ),
        "grades": frame("user name grade minimum maximum time", _grades(outline, since)),
    }


def _placed(outline: Outline, kind: str, rows: Rows) -> dict[int, tuple[str, Any]]:
    """Each instance that is still in the course, with its item."""
    return {row.id: (item, row) for row in rows if (item := outline.item_of.get((kind, row.id)))}


def _open_assignments(outline: Outline) -> dict[int, tuple[str, Any]]:
    return _placed(outline, "assign", [row for row in outline.records["assignments"] if not row.blind])


def _assignment_submissions(outline: Outline) -> Iterator[Submission]:
    submissions = by_instance(outline.records["submissions"])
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


def _other_work(outline: Outline) -> Iterator[Submission]:
    records = outline.records
    work = {kind: records[f"hand_ins/{kind}"] for kind in HANDED_IN if kind in outline.kinds_used}
    due = {
        kind: {row.id for row in records[f"dates/{kind}"] if row.due}
        for kind in outline.kinds_used & {"feedback", "forum"}
    }
    # Each answer leaves a log row, which is how a new one is noticed.
    if due.get("feedback"):
        work["feedback"] = records.guarded("named_answers")
    for kind, rows in work.items():
        for *_, instance, user, time in rows:
            if (item := outline.item_of.get((kind, instance))) and time <= records.as_of:
                yield item, user, time, float("nan")
    for post in records["posts"] if due.get("forum") else ():
        if post.forum in due["forum"] and (item := outline.item_of.get(("forum", post.forum))):
            yield item, post.userid, post.created, float("nan")


def _grades(outline: Outline, since: int) -> Iterator[tuple[str, str, float, float, float, int]]:
    records, enrolled = outline.records, outline.people.began
    blind = {("assign", row.id) for row in records["assignments"] if row.blind}
    items, seen = {}, Counter[str]()
    for row in records["grade_items"]:
        if row.itemtype == "course":
            items[row.id] = "", row
        elif (name := records.plain(row.name)) and (row.module, row.iteminstance) not in blind:
            seen[name] += 1
            items[row.id] = name if seen[name] == 1 else f"{name} ({seen[name]})", row
    for _, item, user, grade, graded, *own_range in records["grades"]:
        if item in items and user in enrolled and not 0 < graded < since:
            name, row = items[item]
            # A total is out of whatever was graded for this student.
            minimum, maximum = own_range if row.summed else (row.grademin, row.grademax)
            yield str(user), name, float(grade), float(minimum), float(maximum), graded
