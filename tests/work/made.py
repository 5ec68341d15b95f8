"""A class of twelve who come every day, with whatever work a test gives them. Times are in days."""

import pandas as pd

from tests.habit_classes import DAY, START, visits
from umplugin.analysis.frames import FrameInputs
from umplugin.core.entries import Entry

CLASS = [f"s{number}" for number in range(12)]


def at(day):
    return START + int(day * DAY) if day else 0


def course_with(hand_ins=(), deadlines=(), marks=(), now=40, days=None, **parts):
    """Hand-ins are (box, users, day), deadlines (box, user, day) and marks (box, user, day, percent)."""
    frames = {
        "submissions": pd.DataFrame(
            [(box, user, at(day)) for box, users, day in hand_ins for user in users],
            columns=["item", "user", "time"],
        ),
        "deadlines": pd.DataFrame(
            [(box, user, at(day)) for box, user, day in deadlines], columns=["item", "user", "time"]
        ),
        "marks": pd.DataFrame(
            [(box, user, at(day), mark, 100) for box, user, day, mark in marks],
            columns=["item", "user", "time", "points", "maximum"],
        ),
    }
    return visits(dict.fromkeys(CLASS, range(60)) | (days or {}), **frames, **parts).until(at(now))


def table(course, name, *entries):
    typed = [Entry("1", kind, user, key, value) for kind, user, key, value in entries]
    return FrameInputs(course, entries=typed).table_of("work", name)


def states(course, task, *entries):
    work = table(course, "work", *entries)
    return dict(work[work["task"] == task][["user", "state"]].to_numpy())
