"""Putting one course together from its records and its log."""

from typing import Any

import pandas as pd
import pyarrow as pa

from umplugin.settings.preferences import PreferenceSettings
from umplugin.sources.mentions import count_mentions
from umplugin.sources.moodle.coursework import coursework_frames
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
    people = People(records)
    outline = Outline(people)
    return {
        "id": str(course.id),
        "name": records.plain(course.fullname),
        "as_of": records.as_of,
        "start": course.startdate,
        "end": course.enddate,
        "team_grouping": outline.team_grouping(),
        "dropped": events.dropped,
        "events": events.frame,
        "posts": _posts(outline, events.reset),
        **people.frames({*events.users, *(post[-1] for post in records["posts"])}),
        **outline.frames(events.items),
        **coursework_frames(outline, events.reset),
    }


def mentions(queries: Queries, parts: dict[str, Any], settings: PreferenceSettings) -> pd.DataFrame | None:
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
    return count_mentions(messages, tags, settings)


def _posts(outline: Outline, since: int) -> pd.DataFrame | None:
    # Deleted users stay apart from one another, under numbers that say nothing of who they were.
    deleted: dict[int, str] = {}
    rows = []
    for _, post, parent, thread, forum, created, author in outline.records["posts"]:
        if created >= since and (item := outline.item_of.get(("forum", forum))):
            user = str(author)
            if author in outline.records.facts.deleted_users:
                user = deleted.setdefault(author, f"deleted-{len(deleted) + 1}")
            rows.append((str(post), str(parent or ""), str(thread), item, user, created))
    return frame("post parent thread forum user time", rows)
