"""Joins the boxes that are one task: one for each group, say, and another for those who are late."""

import re

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Mask
from umplugin.core.days import DAY
from umplugin.features.work import JOINED
from umplugin.features.work.boxes import Boxes

# Boxes are used at about the same time within so many days; the second, where one's name holds the other's.
NEAR_DAYS, NEAR_DAYS_BY_NAME = 7, 28
# They share at most this part of the students that chance would give them...
SHARED_OF_CHANCE = 0.35
# ...which tells nothing unless chance would give them this many, or the names agree.
TELLING_CHANCE = 2
# What a name adds to make it another box of the same task.
LATE_WORDS = frozenset(
    ["late", "resubmission", "retard", "retardataires", "tarde", "tardía", "tardías", "atrasada", "verspätet"]
)
GROUP_WORDS = frozenset(
    ["group", "groupe", "grupo", "gruppe", "team", "équipe", "equipo", "class", "section"]
)


def tasks_of(inputs: Inputs) -> list[list[int]]:
    """Each task's boxes. It rests on no mark."""
    boxes = inputs.once(Boxes)
    chosen = {entry.key: entry.value for entry in inputs.typed(JOINED)}
    restricted = ~boxes.asked.all(axis=0) & (boxes.usual_deadline > 0)
    users = (boxes.handed_in > 0) | (boxes.asked & restricted)
    users[:, boxes.by_marks | np.array([item in chosen for item in boxes.items], bool)] = False
    labels = [chosen.get(item, box) for box, item in enumerate(boxes.items)]
    leader = {label: box for box, label in reversed(list(enumerate(labels)))}
    task = np.array([leader[label] for label in labels], int)
    size = max(len(users) // 2, users.any(axis=1).sum(), 1)
    for one, other, alike in _candidates(boxes, users, size, restricted, inputs.course.as_of):
        first, second = sorted((task[one], task[other]))
        chance = users[:, first].sum() * users[:, second].sum() / size
        shared = (users[:, first] & users[:, second]).sum()
        if first != second and shared <= SHARED_OF_CHANCE * chance and (alike or chance >= TELLING_CHANCE):
            users[:, first] |= users[:, second]
            task[task == second] = first
    return [np.flatnonzero(task == first).tolist() for first in np.unique(task)]


def words_of(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\d+|[^\W\d_]+", name.casefold()))


def _candidates(
    boxes: Boxes, users: Mask, size: int, restricted: Mask, now: int
) -> list[tuple[int, int, bool]]:
    """Pairs that may belong together, the nearest in time and name first, and whether their names agree."""
    counts, used = users.sum(axis=0), users.astype(np.float32)
    days, kinds = _usual_times(boxes) / DAY, np.array(boxes.kinds)
    apart = np.abs(days[:, None] - days)
    chance = np.outer(counts, counts) / size
    possible = (chance > 0) & (apart <= NEAR_DAYS_BY_NAME) & (kinds[:, None] == kinds)
    possible &= used.T @ used <= np.maximum(SHARED_OF_CHANCE * chance, 1)
    words = list(map(words_of, boxes.names))
    found = []
    for one, other in np.argwhere(np.triu(possible, 1)).tolist():
        common, together = words[one] & words[other], words[one] | words[other]
        added = together - common
        alike = bool(common) and common in (words[one], words[other])
        # "Essay 2" is the next essay.
        alike &= not (added and all(map(str.isdecimal, added)))
        deadlines = boxes.usual_deadline[[one, other]]
        if deadlines.all() and apart[one, other] > 1 and not restricted[[one, other]].all():
            # Deadlines of their own make two tasks, unless the names say otherwise or the hand-ins have
            # shown it.
            named = bool(added & LATE_WORDS or together & GROUP_WORDS)
            if not common or not (named or deadlines.max() < now):
                continue
            alike &= named
        if alike or apart[one, other] <= NEAR_DAYS:
            distance = apart[one, other] / NEAR_DAYS + 1 - len(common) / max(len(together), 1)
            found.append((distance, one, other, alike))
    return [(one, other, alike) for _, one, other, alike in sorted(found)]


def _usual_times(boxes: Boxes) -> Floats:
    """The deadline, or else the median hand-in."""
    return np.array(
        [
            deadline or np.median(times[times > 0] if times.any() else [0])
            for deadline, times in zip(boxes.usual_deadline, boxes.handed_in.T, strict=True)
        ],
        float,
    )
