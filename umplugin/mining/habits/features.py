"""Behaviour features: for each kind of action, its share and the log of the pause after it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.mining.habits.study import StudyHabits, StudyRecord

FREQUENCY, PAUSE_MEAN, PAUSE_SD = MEASURES = ("frequency", "pause_mean", "pause_sd")
# The planes of a tally, which is shaped (..., plane, action). Its last action is "any other".
TAKEN, PAUSES, PAUSE_SUM, PAUSE_SQUARES = PLANES = range(4)


def feature_names(actions: Sequence[str]) -> list[str]:
    return [f"{action}_{measure}" for action in actions for measure in MEASURES]


def split_name(feature: str) -> tuple[str, str]:
    """The action and the measure."""
    measure = next(measure for measure in MEASURES if feature.endswith(measure))
    return feature[: -len(measure) - 1], measure


@dataclass(frozen=True)
class ActionLog:
    """Actions by student and then by time; `action` indexes `actions`.

    A pause is only known once the next action comes, so it is kept with that one: `pause` is
    ln(1 + seconds) since the `previous` action, NaN at a session's start. Any beginning of a
    student's log therefore holds nothing of the rest.
    """

    students: int
    actions: tuple[str, ...]
    max_pause: float
    student: Ints
    time: Ints
    action: Ints
    previous: Ints
    pause: Floats
    # Where it is given, the features are the study habits.
    study: StudyRecord | None = None

    @classmethod
    def of(
        cls,
        student: NDArray[Any],
        time: Ints,
        action: NDArray[Any],
        students: int,
        actions: Sequence[str],
        max_pause: float,
    ) -> "ActionLog":
        """From arrays in which each student's actions are in time order."""
        order = np.argsort(student, kind="stable")
        student, time, action = student[order].astype(np.int32), time[order], action[order].astype(np.int32)
        gap = np.diff(time, prepend=time[:1])
        known = (np.diff(student, prepend=-1) == 0) & (gap <= max_pause)
        pause = np.log1p(np.where(known, gap, np.nan))
        return cls(students, tuple(actions), max_pause, student, time, action, np.roll(action, 1), pause)

    def where(self, kept: Mask) -> "ActionLog":
        arrays = ("student", "time", "action", "previous", "pause")
        return replace(self, **{name: getattr(self, name)[kept] for name in arrays})

    def totals(self) -> Ints:
        return np.bincount(self.student, minlength=self.students)

    @cached_property
    def habits(self) -> StudyHabits:
        """By the standard of those who are in this log."""
        assert self.study
        return StudyHabits(self.study, self.totals() > 0)

    def start(self) -> int:
        """When half of those who came had begun: a few early visitors do not move it."""
        firsts = np.sort(self.time[np.diff(self.student, prepend=-1) != 0])
        return int(firsts[(len(firsts) - 1) // 2])

    def tally(self, actions: Sequence[str], step: Ints | None = None, steps: int = 1) -> Floats:
        """Running totals as (step, student, plane, action), given the step at which each action counts."""
        number = {action: index for index, action in enumerate(actions)}
        column = np.array([number.get(action, len(actions)) for action in self.actions], dtype=np.int64)
        shape = (steps, self.students, len(actions) + 1)
        row = (self.student + (0 if step is None else step * self.students)).astype(np.int64) * shape[2]
        known = ~np.isnan(self.pause)
        after, pause, size = (row + column[self.previous])[known], self.pause[known], int(np.prod(shape))
        planes = [np.bincount(row + column[self.action], minlength=size)]
        planes += [np.bincount(after, weights, size) for weights in (None, pause, pause**2)]
        return np.stack([plane.reshape(shape) for plane in planes], axis=2, dtype=float).cumsum(axis=0)


def features_of(tally: Floats) -> Floats:
    """Columns as `feature_names` gives them. A mean needs one pause and a deviation two; else NaN."""
    taken, pauses, total, squares = (tally[..., plane, :] for plane in PLANES)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = total / pauses
        deviation = np.where(pauses > 1, np.sqrt(np.maximum(squares / pauses - mean**2, 0)), np.nan)
        frequency = taken / taken.sum(axis=-1, keepdims=True)
    values = np.stack([frequency, mean, deviation], axis=-1)[..., :-1, :]
    # Rounding keeps the order of additions from telling equal students apart.
    return values.reshape(*values.shape[:-2], values.shape[-2] * len(MEASURES)).round(6)


def known_means(rows: Floats) -> Floats:
    """Column means that skip NaN, and are NaN where nothing is known."""
    with np.errstate(invalid="ignore"):
        means: Floats = np.nansum(rows, axis=0) / (~np.isnan(rows)).sum(axis=0)
    return means


def standardise(rows: Floats, reference: Floats, limit: float) -> Floats:
    """Deviations from the reference rows' means, within `limit`. What is unknown counts as average."""
    means = known_means(reference)
    spread = np.sqrt(known_means((reference - means) ** 2))
    scaled = (rows - means) / np.where(spread > 1e-9, spread, np.inf)
    return np.nan_to_num(scaled).clip(-limit, limit)
