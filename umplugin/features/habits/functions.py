"""Ways of working, and early classification. Clusters run from 1, the largest."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from umplugin.analysis.frames import Changes, Frame, Moment, ids_of, inputs_of, seconds_of, settings_of
from umplugin.core.errors import InputError
from umplugin.features.habits.inputs import action_log, outcome_of
from umplugin.mining.habits.discovery import discover
from umplugin.mining.habits.features import feature_names, features_of
from umplugin.mining.habits.model import HabitModel
from umplugin.mining.habits.placement import classify, known_share
from umplugin.mining.habits.study import HABITS
from umplugin.mining.habits.tracker import Tracker
from umplugin.settings import Settings


def find_rules(
    events: pd.DataFrame,
    *,
    people: Frame = None,
    grades: Frame = None,
    table: str = "rules",
    settings: Changes = None,
) -> pd.DataFrame:
    """The rules that tell a class's ways of working apart (Kardan and Conati).

    events, people, grades, settings: see `help(umplugin)`.
    table: "rules", "clusters", "behaviours", "features", "study_habits" or "habit_results".
    Returns: By default each cluster's rules, with their confidence, coverage and weight.

    >>> found = find_rules(events, people=people, grades=grades)
    """
    return inputs_of(settings, events=events, people=people, grades=grades).table_of("behaviours", table)


class Classification(NamedTuple):
    """A student's cluster, and their score from 0 to 1 for each cluster."""

    cluster: int
    scores: dict[int, float]


class HabitClassifier:
    """Finds a class's ways of working, and places the students of another class in them.

    study_habits: Whether an LMS's log is classified by study habits, as in `find_rules`, and not by its
    actions. settings: see `help(umplugin)`.

    >>> found = HabitClassifier().fit(events, people=people, grades=grades).predict(events.head(500))
    """

    model_: HabitModel

    def __init__(self, *, study_habits: bool = False, settings: Changes = None) -> None:
        self.study_habits, self.settings = study_habits, settings_of(settings)

    def fit(self, events: pd.DataFrame, *, people: Frame = None, grades: Frame = None) -> Self:
        """Finds the clusters, and their rules at each stage of the course."""
        inputs = inputs_of(self.settings, events=events, people=people, grades=grades)
        log, outcomes = action_log(inputs, study=self.study_habits), outcome_of(inputs).values
        self.model_ = discover(log, outcomes, self.settings.behaviours, self.settings.seed).model
        return self

    def predict(
        self, events: pd.DataFrame, *, people: Frame = None, start: Moment | None = None
    ) -> pd.DataFrame:
        """Each student's cluster and scores (score_1, score_2, ...) after their actions so far.

        The rules are those for the time from `start` to the last event. Without a start, the course
        is taken to have begun when half of these students had come.
        """
        model, inputs = self._model(), inputs_of(self.settings, events=events, people=people)
        log = action_log(inputs, model.max_pause, model.study)
        if model.study and not log.study:
            raise InputError(
                "The model rests on study habits. Give it the events of an LMS, with their items."
            )
        if known_share(model, log) < self.settings.behaviours.min_shared_actions:
            known = ", ".join(model.actions)
            raise InputError(f"The model does not know most of these actions. Name them as it does: {known}.")
        placed = classify(model, log, 1, None if start is None else seconds_of(start, self.settings))
        scores = {f"score_{cluster}": column for cluster, column in enumerate(placed.scores.T, 1)}
        users = inputs.as_given(inputs.course.students)[placed.students]
        return pd.DataFrame({"user": users, "cluster": placed.labels + 1, **scores})

    def follow(self, *, start: Moment | None = None) -> "LiveClass":
        """A new class, to be classified one action at a time. `start` is as for `predict`."""
        if self._model().study:
            raise InputError(
                "Study habits set a student against the whole class. Call predict with its events so far."
            )
        began = None if start is None else seconds_of(start, self.settings)
        return LiveClass(Tracker(self._model(), began), self.settings)

    def save(self, path: str | PathLike[str]) -> None:
        """As JSON that names nobody. It also serves as the setting behaviours.model."""
        self._model().save(Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str], *, settings: Changes = None) -> Self:
        classifier = cls(settings=settings)
        classifier.model_ = HabitModel.load(Path(path))
        return classifier

    def _model(self) -> HabitModel:
        if not hasattr(self, "model_"):
            raise InputError("This classifier has no model yet. Call fit, or HabitClassifier.load.")
        return self.model_


class LiveClass:
    """Made by `HabitClassifier.follow`. After the same actions it gives the same scores as `predict`."""

    def __init__(self, tracker: Tracker, settings: Settings) -> None:
        self._tracker, self._settings = tracker, settings

    def update(self, user: object, time: Moment, action: str) -> Classification:
        """Add a student's next action, and classify them."""
        id, kind = ids_of([user, action])
        self._tracker.add(id, seconds_of(time, self._settings), kind)
        return self.classify(user)

    def classify(self, user: object) -> Classification:
        cluster, scores = self._tracker.classify(*ids_of([user]))
        return Classification(cluster + 1, dict(enumerate(scores.tolist(), 1)))


def behaviour_features(
    events: pd.DataFrame, *, people: Frame = None, settings: Changes = None
) -> pd.DataFrame:
    """The numbers by which ways of working are found.

    events, people, settings: see `help(umplugin)`.
    Returns: By student, each kind of action's share, and the mean and deviation of the log pause after it.
    For an LMS's log, also the five study habits.

    >>> found = behaviour_features(events, people=people)
    """
    inputs = inputs_of(settings, events=events, people=people)
    log = action_log(inputs)
    if len(log.actions) > (limit := inputs.settings.behaviours.max_kinds):
        raise InputError(
            f"The events have {len(log.actions)} kinds of action, and behaviours.max_kinds is {limit}. "
            "Merge similar kinds, or raise it."
        )
    features = pd.DataFrame(features_of(log.tally(log.actions)[0]), columns=feature_names(log.actions))
    if log.study:
        features[list(HABITS)] = np.where(log.totals()[:, None] > 0, log.habits.at(log.time.max()), np.nan)
    features.insert(0, "user", inputs.as_given(inputs.course.students))
    return features


def evaluate_behaviours(
    events: pd.DataFrame,
    *,
    people: Frame = None,
    grades: Frame = None,
    study_habits: bool = True,
    settings: Changes = None,
) -> pd.DataFrame:
    """How early left-out students are placed in their cluster.

    events, people, grades, settings: see `help(umplugin)`.
    study_habits: False classifies an LMS's log by its actions too.
    Returns: Accuracy by method, percent of their actions seen, and cluster.

    >>> found = evaluate_behaviours(events, settings={"behaviours.max_left_out": 0})
    """
    from umplugin.features.habits.evaluation import evaluate_course

    return evaluate_course(inputs_of(settings, events=events, people=people, grades=grades), study_habits)
