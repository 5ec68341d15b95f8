"""Work that a student has not handed in, whether or not it is due yet."""

from typing import Any

import numpy as np

from umplugin.core.course import cells
from umplugin.features.attention.signs import Record


def unsubmitted(record: Record) -> list[list[dict[str, Any]]]:
    """For each student, the name and deadline of each piece that most of the class has handed in.

    That leaves out optional work, work handed in on paper and a deadline that everybody let pass.
    """
    course = record.course
    found: list[list[dict[str, Any]]] = [[] for _ in range(record.count)]
    rows = {item: row for row, item in enumerate(course.items["item"].tolist())}
    deadlines: dict[str, dict[str, int]] = {}
    for item, user, time in cells(course.deadlines, "item", "user", "time"):
        deadlines.setdefault(item, {})[user] = time
    submitter = course.students.get_indexer(course.submissions["user"])
    submitted, users = course.submissions["item"].to_numpy(), course.students.tolist()
    for item in filter(deadlines.get, rows):
        times = deadlines[item]
        due = np.array([times.get(user, times.get("", 0)) for user in users], dtype=np.int64)
        handed_in = np.isin(np.arange(record.count), submitter[submitted == item])
        named = np.array([user in times for user in users], bool)
        asked = (due > record.enrolled) & record.reachable & (record.can_open(rows[item]) | handed_in | named)
        if (handed_in & asked).sum() < record.settings.class_share * asked.sum():
            continue
        recent = record.pace.since(record.day(due)) <= record.settings.deadline_days
        for student in np.flatnonzero(asked & ~handed_in & recent & ~record.marked_finished):
            found[student].append({"name": course.items["name"].iat[rows[item]], "due": int(due[student])})
    return found
