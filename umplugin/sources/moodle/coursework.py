"""Submissions, marks and grades.

An assignment under blind marking is left out until its identities are revealed.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from umplugin.sources.database.connection import Rows
from umplugin.sources.moodle.dates import by_instance, date_frames
from umplugin.sources.moodle.gradebook import Gradebook
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.records import HANDED_IN, frame

# Item, user, time and score.
Submission = tuple[str, int, int, float]


# These have hand-ins of their own, and a survey's completion would tell who gave an anonymous answer.
_NOT_BY_COMPLETION = ("assign", "quiz", "feedback", *HANDED_IN)


def coursework_frames(outline: Outline, since: int) -> dict[str, Any]:
    """What the enrolled have done from `since` on."""
    enrolled = outline.people.began
    handed_in = [*_assignment_submissions(outline), *_quiz_attempts(outline), *_other_work(outline)]
    handed_in = sorted([*handed_in, *_completions(outline, handed_in)], key=lambda row: row[2])
    dates, book = date_frames(outline), Gradebook(outline, since)
    timed = [] if dates["deadlines"] is None else dates["deadlines"]["item"].tolist()
    taking_work = {*timed, *(row[0] for row in handed_in)}
    return {
        **dates,
        "submissions": frame(
            "item user time score",
            (
                (item, str(user), at, score)
                for item, user, at, score in handed_in
                if user in enrolled and at >= since
            ),
        ),
        "exempt": frame("item user excused", [*_not_asked(outline, book, taking_work), *book.exclusions()]),
        "marks": frame("item user time name hidden points minimum maximum", book.marks()),
        "grades": frame("user name grade minimum maximum time", book.grades()),
    }


def _not_asked(outline: Outline, book: Gradebook, taking_work: set[str]) -> Iterator[tuple[str, str, bool]]:
    for item in sorted({*taking_work, *book.boxes.values()}):
        if (asked := outline.asked.get(item)) is not None and (
            item in taking_work or item not in book.unasked
        ):
            yield from ((item, str(user), False) for user in sorted(outline.people.students - asked))
        else:
            yield item, "", False


def _completions(outline: Outline, handed_in: list[Submission]) -> Iterator[Submission]:
    """Of activities that have no hand-ins of their own: there, completion may mean only a look."""
    own = {row[0] for row in handed_in}
    own |= {item for (kind, _), item in outline.item_of.items() if kind in _NOT_BY_COMPLETION}
    for _, activity, user, time in outline.records["completed"]:
        if (item := str(activity)) not in own and item in outline.admitted:
            yield item, user, time, float("nan")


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
    # Each answer leaves a log row, which is how a new one is noticed.
    if "feedback" in outline.kinds_used and any(row.due for row in records["dates/feedback"]):
        work["feedback"] = records.guarded("named_answers")
    for kind, rows in work.items():
        for *_, instance, user, time in rows:
            if (item := outline.item_of.get((kind, instance))) and time <= records.as_of:
                yield item, user, time, float("nan")
    forums = {row.id for row in records["dates/forum"] if row.due} if "forum" in outline.kinds_used else ()
    for post in records["posts"] if forums else ():
        if post.forum in forums and (item := outline.item_of.get(("forum", post.forum))):
            yield item, post.userid, post.created, float("nan")
