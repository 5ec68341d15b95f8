"""What a student's visits and posts show of trouble. Each sign carries the numbers to check it by."""

from collections.abc import Iterator

import numpy as np

from umplugin.analysis.forum import Forum
from umplugin.core.phrases import Phrase, counted, dated, phrase
from umplugin.features.attention.record import Record

Signs = Iterator[tuple[np.intp, Phrase]]


def never_came(record: Record) -> Signs:
    for student in np.flatnonzero(record.never_came):
        yield student, phrase("has never opened the course")


def gone_quiet(record: Record) -> Signs:
    """Against their own habit, or the class's if they came too seldom to have one."""
    last, today = record.day(record.last_known), record.working_today
    for student in np.flatnonzero(record.quiet):
        if not record.last_known[student]:
            yield (
                student,
                phrase("no visit since at least %(date)s, when the log begins", date=dated(record.first_day)),
            )
            continue
        if today is None:
            absence = phrase("no visit since %(date)s", date=dated(last[student]))
        else:
            absence = counted("no visit for %(num)s day", "no visit for %(num)s days", today - last[student])
        if not np.isnan(gap := record.usual_gaps[student]):
            absence = counted(
                "%(absence)s, after coming about every day",
                "%(absence)s, after coming about every %(num)s days",
                round(gap),
                absence=absence,
            )
        yield student, absence


def away(record: Record) -> Signs:
    """Not for long enough, by their own habit or by the start, to have gone quiet or never come."""
    last = record.day(record.last_known)
    for student in np.flatnonzero(~(record.quiet | record.never_came | record.finished)):
        if not (record.came[student] or record.unlogged[student]):
            yield student, phrase("has not come yet")
        elif record.days_away[student] >= record.settings.quiet_days and record.last_known[student]:
            yield student, phrase("no visit since %(date)s", date=dated(last[student]))


def seldom_comes(record: Record) -> Signs:
    typical = record.typical_sessions
    few = (record.sessions < record.settings.seldom_share * typical) & record.came & record.settled
    for student in np.flatnonzero(few):
        events = record.sessions[student]
        sign = counted(
            "only %(num)s visit, where %(typical)s is typical",
            "only %(num)s visits, where %(typical)s is typical",
            events,
            typical=int(typical[student]),
        )
        sign["narrow"] = counted("only %(num)s visit so far", "only %(num)s visits so far", events)
        yield student, sign


def behind(record: Record) -> Signs:
    """Material is expected of a student if most of the class opened it, and they can."""
    student, item = record.openings["student"].to_numpy(), record.openings["item"].to_numpy()
    items, share = len(record.course.items), record.settings.class_share
    if record.own_time:
        common = record.own_time.expected(items, share)
    else:
        common = np.tile(np.bincount(item, minlength=items) >= share * record.class_size, (record.count, 1))
    common = common & record.can_open
    expected, opened = common.sum(axis=1), np.bincount(student[common[student, item]], minlength=record.count)
    late = (expected >= record.settings.min_material) & (opened < record.settings.behind_share * expected)
    for row in np.flatnonzero(late & record.came & record.settled):
        yield (
            row,
            phrase(
                "opened %(opened)s of the %(expected)s activities that most of the class opened",
                opened=int(opened[row]),
                expected=int(expected[row]),
            ),
        )


def isolated(record: Record, forum: Forum) -> Signs:
    """Silent where most post, or without an exchange with a peer where most have one."""
    is_staff = (record.course.people["role"] == "staff").to_numpy()
    exchange = forum.by_peer & forum.answers_another & ~is_staff[forum.answered]
    students = np.flatnonzero(record.course.is_student)
    posted = np.isin(students, forum.author)
    in_touch = np.isin(students, [forum.author[exchange], forum.answered[exchange]])
    # Where starts are spread, there is no class to be left out of.
    most = np.inf if record.own_time else record.settings.forum_share * record.class_size
    if posted.sum() >= most:
        for student in np.flatnonzero(record.came & ~posted):
            yield student, phrase("has not posted in the forums, though most of the class has")
    if in_touch.sum() >= most:
        for student in np.flatnonzero(record.came & posted & ~in_touch):
            yield student, phrase("has posted, but has had no exchange with a classmate")
