"""Which students are compared with which."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Mask
from umplugin.core.course import cells
from umplugin.core.phrases import Phrase, phrase, say
from umplugin.features.differences import PROFILES
from umplugin.mining.significance import welch


@dataclass(frozen=True)
class Side:
    label: Phrase
    # By position in course.students.
    members: Mask
    group: str = ""


@dataclass(frozen=True)
class Comparison:
    kind: Literal["grades", "profiles", "groups"]
    left: Side
    right: Side
    # False where only exports and the Python API have it.
    on_page: bool = True

    @property
    def name(self) -> str:
        return f"{self.kind}: {say(self.left.label)} vs {say(self.right.label)}"


def by_grade(inputs: Inputs) -> Iterator[Comparison]:
    """The top third against the bottom third. Equal grades stay together."""
    grade = inputs.outcome(undated=True)
    known = np.sort(grade[~np.isnan(grade)])
    third = len(known) // 3
    if not third:
        return
    low, high = known[third - 1], known[-third]
    top, bottom = grade >= high, grade <= low
    if low == high:
        # One grade spans the middle: it joins a side only where that side would be empty.
        top = grade > high if known[-1] > high else top
        bottom = grade < low if known[0] < low or known[-1] == high else bottom
    yield Comparison("grades", Side(phrase("the top third"), top), Side(phrase("the bottom third"), bottom))


def by_profile(inputs: Inputs) -> Iterator[Comparison]:
    """Every pair of profiles, and with three or more, each against the rest."""
    table = inputs.table(PROFILES)
    if table is None:
        return
    profile = np.zeros(len(inputs.course.students), dtype=int)
    profile[inputs.course.students.get_indexer(table["user"])] = table["profile"]
    sides = [Side(phrase("profile %(number)s", number=n), profile == n) for n in range(1, profile.max() + 1)]
    grade, max_p = inputs.outcome(undated=True), inputs.settings.differences.profile_grade_p
    for left, right in combinations(sides, 2):
        yield Comparison("profiles", left, right, len(sides) == 2 and _may_differ(grade, left, right, max_p))
    for side in sides if len(sides) > 2 else ():
        rest = Side(phrase("the other profiles"), (profile > 0) & ~side.members)
        yield Comparison("profiles", side, rest, _may_differ(grade, side, rest, max_p))


def _may_differ(grade: Floats, left: Side, right: Side, max_p: float) -> bool:
    """False where two sides are known to do about as well.

    Profiles are made from activity, so they always act differently: that is news only if grades differ.
    """
    known = [grade[side.members & ~np.isnan(grade)] for side in (left, right)]
    if max_p >= 1 or min(map(len, known)) < 2:
        return True
    one, other = (
        (g.mean(keepdims=True), g.var(ddof=1, keepdims=True), np.full(1, len(g), float)) for g in known
    )
    return bool(welch(one, other)[1][0] < max_p)


def by_group(inputs: Inputs) -> Iterator[Comparison]:
    """Every pair of the named groups, or else of the largest. Whoever is in both is on neither side."""
    course, settings = inputs.course, inputs.settings.differences
    student = course.students.get_indexer(course.members["user"])
    members: dict[str, list[int]] = {}
    for group, number in zip(course.members["group"].tolist(), student.tolist(), strict=True):
        if number >= 0:
            members.setdefault(group, []).append(number)
    named = dict(cells(course.groups, "group", "name"))
    names = {group: named.get(group) or group for group in sorted(members)}
    if settings.groups:
        asked = [g for wanted in settings.groups for g, name in names.items() if wanted in (g, name)]
        chosen = list(dict.fromkeys(asked))
    else:
        largest = sorted(names, key=lambda group: -len(members[group]))[: settings.max_groups]
        chosen = sorted(largest, key=names.__getitem__)
    everyone = np.arange(len(course.students))
    sides = [Side(phrase("%(name)s", name=names[g]), np.isin(everyone, members[g]), g) for g in chosen]
    for left, right in combinations(sides, 2):
        yield Comparison(
            "groups",
            Side(left.label, left.members & ~right.members, left.group),
            Side(right.label, right.members & ~left.members, right.group),
        )
