"""A class placed in a model's clusters: by discovery, or by the rules of another course."""

from dataclasses import dataclass

import numpy as np

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.mining.habits.features import ActionLog, features_of
from umplugin.mining.habits.model import HabitModel, Stage


@dataclass(frozen=True)
class Placement:
    """`students` are the numbers of those placed; the other arrays have a row for each of them."""

    model: HabitModel
    stage: Stage
    students: Ints
    features: Floats
    labels: Ints
    # By cluster, and by rule of the stage.
    scores: Floats
    holds: Mask

    @classmethod
    def of(
        cls, model: HabitModel, stage: Stage, students: Ints, features: Floats, labels: Ints | None = None
    ) -> "Placement":
        """Without labels, the rules give them."""
        scorer = model.scorer(stage)
        predicted, scores = scorer.classify(features)
        labels = predicted if labels is None else labels
        return cls(model, stage, students, features, labels, scores, scorer.holds(features))


def classify(model: HabitModel, log: ActionLog, min_actions: int, start: int | None = None) -> Placement:
    """Everyone with enough actions, by the stage that the class has reached at its latest action."""
    students = np.flatnonzero(log.totals() >= min_actions)
    stage = model.stage_at(log.time.max() - (log.start() if start is None else start))
    features = log.habits.at(log.time.max()) if model.study else features_of(log.tally(model.actions)[0])
    return Placement.of(model, stage, students, features[students])


def known_share(model: HabitModel, log: ActionLog) -> float:
    """The share of a log's actions whose kind the model knows. Study habits suit any log that has them."""
    if model.study:
        return float(log.study is not None)
    return float(np.isin(log.actions, model.actions)[log.action].mean())
