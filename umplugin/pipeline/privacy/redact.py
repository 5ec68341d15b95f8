"""Takes what was erased out of a freshly read course, before any analysis sees it."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from umplugin.core.arrays import Mask
from umplugin.core.course import COLUMNS, DATED, DEEDS, Course, build_course, cells
from umplugin.core.erasures import Erasures
from umplugin.core.phrases import is_phrase
from umplugin.pipeline.privacy.names import cutoffs_by_name, is_erased_name


def redact(course: Course, erasures: Erasures, by_name: bool = False) -> Course:
    """An erased person is absent until they act again, and then has only what they did since.

    Files do not all know people by the same ids, so they are redacted `by_name` too.
    """
    if not erasures:
        return course
    names = dict(cells(course.people, "user", "name"))
    erased = erasures.cutoffs(course.id, names)
    if by_name:
        for user, time in cutoffs_by_name(erasures, course.id, names.items()).items():
            erased[user] = max(time, erased.get(user, 0))

    def names_one(text: str) -> bool:
        return any(names[user] in text for user in erased) or is_erased_name(erasures, course.id, text)

    course = replace(course, notes=tuple(note for note in course.notes if not _mentions(note, names_one)))
    if not erased:
        return course
    parts = {field.name: getattr(course, field.name) for field in fields(course)}
    for name in DATED:
        parts[name] = parts[name][_is_later(parts[name], erased)]
    # A grade is a teacher's doing, and alone brings nobody back.
    absent = set(erased).difference(*(parts[name]["user"].unique() for name in DEEDS))
    for name, columns in COLUMNS.items():
        if "user" in columns and name not in DEEDS:
            # Mentions are undated totals, which would include the erased messages.
            gone = erased.keys() if name == "mentions" else absent
            parts[name] = parts[name][~parts[name]["user"].isin(list(gone))]
    people = parts["people"]
    # Their record starts at the erasure: they are not to be blamed for a silence before it.
    restarted = people["user"].map(erased).fillna(0).to_numpy(np.int64)
    parts["people"] = people.assign(enrolled=np.maximum(people["enrolled"].to_numpy(), restarted))
    return build_course(**parts)


def _is_later(frame: pd.DataFrame, erased: dict[str, int]) -> Mask:
    users = pd.Categorical(frame["user"])
    # The last place serves the code -1, a row without a user.
    limits = np.array([erased.get(user, -1) for user in users.categories] + [-1])
    return frame["time"].to_numpy() > limits[users.codes]


def _mentions(said: Any, names_one: Callable[[str], bool]) -> bool:
    if isinstance(said, list):
        return any(_mentions(part, names_one) for part in said)
    return _mentions(list(said["values"].values()), names_one) if is_phrase(said) else names_one(str(said))
