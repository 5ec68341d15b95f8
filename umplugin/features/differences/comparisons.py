"""Which students are compared with which."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Mask
from umplugin.core.course import cells
from umplugin.core.phrases import Phrase, phrase, say
from umplugin.features.differences import PROFILES
from umplugin.mining.significance import thirds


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

    @property
    def on_page(self) -> bool:
        """Profiles would be a second grouping beside the ways of working."""
        return self.kind != "profiles"

    @property
    def name(self) -> str:
        return f"{self.kind}: {say(self.left.label)} vs {say(self.right.label)}"


def by_grade(inputs: Inputs) -> Iterator[Comparison]:
    top, bottom = thirds(inputs.outcome(undated=True))
    yield Comparison("grades", Side(phrase("the top third"), top), Side(phrase("the bottom third"), bottom))


def by_profile(inputs: Inputs) -> Iterator[Comparison]:
    """Every pair of profiles, and with three or more, each against the rest."""
    table = inputs.table(PROFILES)
    if table is None:
        return
    profile = np.zeros(len(inputs.course.students), dtype=int)
    profile[inputs.course.students.get_indexer(table["user"])] = table["profile"]
    sides = [Side(phrase("profile %(number)s", number=n), profile == n) for n in range(1, profile.max() + 1)]
    for left, right in combinations(sides, 2):
        yield Comparison("profiles", left, right)
    for side in sides if len(sides) > 2 else ():
        yield Comparison("profiles", side, Side(phrase("the other profiles"), (profile > 0) & ~side.members))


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
