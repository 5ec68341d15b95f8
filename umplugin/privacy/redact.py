"""Takes what was erased out of a freshly read course, before any analysis sees it."""

from collections.abc import Iterable
from dataclasses import fields

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.course import COLUMNS, Course, build_course
from umplugin.privacy.erasures import Erasure, cutoffs

# What people do themselves. A grade is a teacher's doing, and alone brings nobody back.
ACTIVITY = ("events", "posts", "submissions")


def redact(course: Course, erasures: Iterable[Erasure]) -> Course:
    """An erased person is absent until they act again, and then has only what they did since."""
    erased = cutoffs(erasures, course.id, course.people["user"].tolist())
    if not erased:
        return course
    parts = {field.name: getattr(course, field.name) for field in fields(course)}
    for name in (*ACTIVITY, "grades"):
        parts[name] = parts[name][_is_later(parts[name], erased)]
    absent = set(erased).difference(*(parts[name]["user"].unique() for name in ACTIVITY))
    for name, columns in COLUMNS.items():
        if "user" in columns and name not in ACTIVITY:
            # Mentions are undated totals, which would include the erased messages.
            gone = erased.keys() if name == "mentions" else absent
            parts[name] = parts[name][~parts[name]["user"].isin(list(gone))]
    people = parts["people"]
    # Their record starts at the erasure: they are not to be blamed for a silence before it.
    restarted = people["user"].map(erased).fillna(0).to_numpy(np.int64)
    parts["people"] = people.assign(enrolled=np.maximum(people["enrolled"].to_numpy(), restarted))
    names = course.people["name"][course.people["user"].isin(list(erased))].tolist()
    parts["notes"] = tuple(
        note
        for note in course.notes
        if not any(name in str(value) for value in note["values"].values() for name in names)
    )
    return build_course(**parts)


def _is_later(frame: pd.DataFrame, erased: dict[str, int]) -> NDArray[np.bool_]:
    users = pd.Categorical(frame["user"])
    # The last place serves the code -1, a row without a user.
    limits = np.array([erased.get(user, -1) for user in users.categories] + [-1])
    return frame["time"].to_numpy() > limits[users.codes]
