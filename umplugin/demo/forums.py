"""Turns the posting clicks of a simulated course into threads and replies."""

import numpy as np
import pandas as pd

from umplugin.demo.cohort import Cohort
from umplugin.demo.layout import Layout
from umplugin.demo.routines import EVENTS, POST, READ_THREAD, START_THREAD
from umplugin.demo.rows import Rows
from umplugin.demo.syllabus import SLOTS, TIMETABLE

_NEWS, _TEAM_ROOM = (TIMETABLE[0, SLOTS.index(slot)] for slot in ("news", "team"))
_PLACE = 2**32  # above any time, so that place * _PLACE + time sorts by place and then time
_TEXT = "Invented text"


def _parents(
    place: np.ndarray, author: np.ndarray, wants_thread: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """For posts sorted by place and time, the position of a recent one; its own, for a thread."""
    position = np.arange(len(place))
    first = np.searchsorted(place, place)
    parent = np.maximum(position - rng.geometric(0.5, len(place)), first)
    parent = np.maximum(parent - (author[parent] == author), first)
    return np.where(wants_thread, position, parent)


def _roots(parent: np.ndarray) -> np.ndarray:
    while (parent[parent] != parent).any():
        parent = parent[parent]
    return parent


def add_posts(
    rows: Rows, clicks: pd.DataFrame, cohort: Cohort, layout: Layout, rng: np.random.Generator
) -> pd.DataFrame:
    """Add the forums' rows, and return the clicks with the thread or post that each is about."""
    event, about = clicks["event"].to_numpy(copy=True), clicks["object"].to_numpy(copy=True)
    activity, time = clicks["activity"].to_numpy(), clicks["time"].to_numpy()
    group = np.where(activity == _TEAM_ROOM, layout.groups[clicks["team"]], -1)
    place = np.where(group > 0, group, -activity)
    key = place * _PLACE + time

    posts = np.flatnonzero(event == EVENTS.index(POST))
    posts = posts[np.argsort(key[posts], kind="stable")]
    person = clicks["person"].to_numpy()[posts]
    author, by_staff = cohort.user[person], person >= cohort.students
    wants_thread = (activity[posts] == _NEWS) | (~by_staff & (rng.random(len(posts)) < 0.27))
    parent = _parents(place[posts], author, wants_thread, rng)
    opens = parent == np.arange(len(posts))
    ids = rows.next_id("forum_posts") + np.arange(len(posts))
    threads = rows.add_many(
        "forum_discussions",
        int(opens.sum()),
        course=layout.course,
        forum=layout.instances[activity[posts[opens]]],
        name=_TEXT,
        firstpost=ids[opens],
        userid=author[opens],
        groupid=group[posts[opens]],
        timemodified=time[posts[opens]],
    )
    thread = threads[(np.cumsum(opens) - 1)[_roots(parent)]]
    # Moodle allows no reply to a private one.
    private = by_staff & ~np.isin(ids, ids[parent]) & (rng.random(len(posts)) < 0.1)
    rows.add_many(
        "forum_posts",
        len(posts),
        discussion=thread,
        parent=np.where(opens, 0, ids[parent]),
        userid=author,
        created=time[posts],
        modified=time[posts],
        subject=_TEXT,
        message=_TEXT,
        privatereplyto=np.where(private, author[parent], 0),
    )
    event[posts[opens]] = EVENTS.index(START_THREAD)
    about[posts], about[posts + 1] = np.where(opens, thread, ids), ids

    reads = np.flatnonzero(event == EVENTS.index(READ_THREAD))
    recent = np.searchsorted(key[posts], key[reads]) - rng.geometric(0.5, len(reads))
    found = recent >= np.searchsorted(place[posts], place[reads])
    about[reads[found]] = thread[recent[found]]
    return clicks.assign(event=event, object=about).drop(index=clicks.index[reads[~found]])
