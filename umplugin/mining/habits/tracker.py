"""Classification that follows a class one action at a time."""

import math
from bisect import insort
from collections.abc import Hashable

import numpy as np

from umplugin.core.arrays import Floats
from umplugin.core.errors import InputError
from umplugin.mining.habits.features import PAUSES, PLANES, TAKEN, features_of
from umplugin.mining.habits.model import HabitModel


class Tracker:
    """Keeps a few running totals for each student, so an action costs the same however late it comes.

    The stage follows the latest action of anyone, counted from `start` or, without one, from when
    half of the students seen had begun.
    """

    def __init__(self, model: HabitModel, start: int | None = None) -> None:
        self._model, self._start = model, start
        self._scorers = {stage.day: model.scorer(stage) for stage in model.stages}
        self._columns = {action: column for column, action in enumerate(model.actions)}
        self._tallies: dict[Hashable, Floats] = {}
        self._latest: dict[Hashable, tuple[int, int]] = {}
        self._firsts: list[int] = []
        self._now = -math.inf

    def add(self, user: Hashable, time: int, action: str) -> None:
        column = self._columns.get(action, len(self._columns))
        if user in self._latest:
            before, previous = self._latest[user]
            if time < before:
                raise InputError(f"This action of {user} is older than their last. Give them in time order.")
            if time - before <= self._model.max_pause:
                pause = math.log1p(time - before)
                self._tallies[user][PAUSES:, previous] += 1, pause, pause**2
        else:
            self._tallies[user] = np.zeros((len(PLANES), len(self._columns) + 1))
            insort(self._firsts, time)
        self._tallies[user][TAKEN, column] += 1
        self._latest[user] = time, column
        self._now = max(self._now, time)

    def classify(self, user: Hashable) -> tuple[int, Floats]:
        """The student's cluster now, and their score for each."""
        if user not in self._tallies:
            raise InputError(f"No action of {user} has been seen. Add one first.")
        start = self._firsts[(len(self._firsts) - 1) // 2] if self._start is None else self._start
        scorer = self._scorers[self._model.stage_at(self._now - start).day]
        clusters, scores = scorer.classify(features_of(self._tallies[user])[None])
        return int(clusters[0]), scores[0]
