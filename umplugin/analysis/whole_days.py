"""A course without what was done today, for the analyses that a site runs once a day."""

from dataclasses import fields, replace
from hashlib import blake2b

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.catalogue import analyses
from umplugin.core.changes import digests
from umplugin.core.course import COLUMNS, DEEDS
from umplugin.core.days import last_midnight
from umplugin.core.entries import PROMPT
from umplugin.core.keys import digest


def whole_days(inputs: Inputs) -> Inputs:
    """Marks and grades stay as they are: Moodle keeps only the latest, so today's have replaced the earlier.

    On a course's first day there is nothing else, and it stays whole.
    """
    course = inputs.course
    end = last_midnight(course.as_of, course.timezone)
    earlier = {name: getattr(course, name)["time"].to_numpy() < end for name in DEEDS}
    by_students = course.student_numbers[course.events["user"].array.codes] >= 0
    if not inputs.whole_days or not (earlier["events"] & by_students).any():
        return inputs
    kept = {
        name: getattr(course, name)[rows].reset_index(drop=True)
        for name, rows in earlier.items()
        if not rows.all()
    }
    # A later prompt cannot have led to anything that is kept.
    entries = [entry for entry in inputs.entries if entry.kind != PROMPT or entry.value < end]
    if not kept and len(entries) == len(inputs.entries):
        return inputs
    return Inputs(replace(course, **kept), inputs.settings, entries, inputs.results)


def daily_digest(inputs: Inputs) -> str:
    """Of all that the daily analyses are given, apart from the settings."""
    given = inputs.once(whole_days)
    course, read = given.course, digests(given.entries)
    plain = [
        getattr(course, field.name)
        for field in fields(course)
        if field.name not in (*COLUMNS, "as_of", "dropped", "notes")
    ]
    typed = [read[name] for each in analyses().values() if each.daily for name in each.reads]
    total = blake2b(digest(plain, typed).encode(), digest_size=16)
    for frame in (getattr(course, name) for name in COLUMNS):
        total.update(repr(len(frame)).encode())
        for _, column in frame.items() if len(frame) else ():
            total.update(_content(column))
    return total.hexdigest()


def _content(column: pd.Series) -> bytes:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return repr(column.array.categories.tolist()).encode() + column.array.codes.tobytes()
    if isinstance(column.dtype, np.dtype):
        return column.to_numpy().tobytes()
    return repr(column.tolist()).encode()
