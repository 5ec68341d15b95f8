"""Putting one course together from its records and its log."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umplugin.settings import Settings
from umplugin.sources.current_run import reset_that_counts
from umplugin.sources.mentions import count_mentions
from umplugin.sources.moodle.coursework import coursework_frames
from umplugin.sources.moodle.enrolments import Seen
from umplugin.sources.moodle.events import events_of
from umplugin.sources.moodle.outline import Outline
from umplugin.sources.moodle.people import People
from umplugin.sources.moodle.queries import Queries
from umplugin.sources.moodle.records import Records, frame

_MESSAGES_IN_A_QUERY = 1000


def course_parts(records: Records, log: pa.Table) -> dict[str, Any]:
    """The arguments of `build_course` that come from the course itself."""
    course = records.course
    events = events_of(log, records.as_of, records.facts.ids("siteguest"))
    seen = events.seen()
    people = People(records, seen)
    reset = reset_in(people, events.resets, seen)
    events, outline = events.since(reset), Outline(people)
    users, items = (events.frame[name].unique().tolist() for name in ("user", "item"))
    return {
        "id": str(course.id),
        "name": records.plain(course.fullname),
        "as_of": records.as_of,
        "start": course.startdate,
        "end": course.enddate,
        "team_grouping": outline.team_grouping(),
        "why_no_students": people.why_no_students(),
        "dropped": events.dropped,
        "events": events.frame,
        "posts": _posts(outline, reset),
        **people.frames({*map(int, users), *(post[-1] for post in records["posts"])}),
        **coursework_frames(outline, reset),
        **outline.frames(filter(None, items)),
    }


def reset_in(people: People, resets: list[int], seen: Seen) -> int:
    joined = np.array([people.enrolled[user] for user in people.students], np.int64)
    first_visit = min((first for user, (first, _) in seen.items() if user not in people.staff), default=0)
    return reset_that_counts(resets, joined, first_visit, people.records.course.startdate)


def mentions(queries: Queries, parts: dict[str, Any], settings: Settings) -> pd.DataFrame | None:
    """The relational index, from the students' own public messages."""
    people, posts, tags = parts["people"], parts["posts"], parts["tags"]
    if people is None or posts is None or tags is None:
        return None
    ids = posts["post"][posts["user"].isin(people["user"][people["role"] == "student"])].astype(int).tolist()
    messages = (
        (row.userid, row.message)
        for start in range(0, len(ids), _MESSAGES_IN_A_QUERY)
        for row in queries.rows("messages", posts=ids[start : start + _MESSAGES_IN_A_QUERY])
    )
    return count_mentions(messages, tags, settings.preferences.level_of)


def _posts(outline: Outline, since: int) -> pd.DataFrame | None:
    # Deleted users stay apart from one another, under numbers that say nothing of who they were.
    deleted: dict[int, str] = {}
    rows = []
    for _, post, parent, thread, forum, created, group, author in outline.records["posts"]:
        if created >= since and (item := outline.item_of.get(("forum", forum))):
            user = str(author)
            if author in outline.records.facts.deleted_users:
                user = deleted.setdefault(author, f"deleted-{len(deleted) + 1}")
            rows.append(
                (str(post), str(parent or ""), str(thread), item, str(group) * (group > 0), user, created)
            )
    return frame("post parent thread forum group user time", rows)
