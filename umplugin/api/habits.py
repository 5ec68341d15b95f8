"""Behaviour discovery, early classification and the attention list on plain data frames.

`events` has the columns user, time, action and item; `grades` has user and grade. Too little data
for a result raises `Unavailable`, with the reason. Clusters are numbered from 1, the largest first.
"""

from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

import pandas as pd

from umplugin.analyses.attention_evaluation import attention_of
from umplugin.analyses.behaviours import describe
from umplugin.analyses.behaviours.inputs import action_log, outcome_of
from umplugin.api.frames import plain, study_of
from umplugin.errors import InputError
from umplugin.mining.habits.discovery import discover
from umplugin.mining.habits.features import feature_names, features_of
from umplugin.mining.habits.model import HabitModel
from umplugin.mining.habits.placement import classify, known_share
from umplugin.mining.habits.tracker import Tracker
from umplugin.settings import Settings
from umplugin.tables.habits import ATTENTION, BEHAVIOURS, CLUSTERS, FEATURES, HINTS, RULES

Moment = datetime | str | int | float


class Classification(NamedTuple):
    """A student's cluster, and their score from 0 to 1 for each cluster."""

    cluster: int
    scores: dict[int, float]


class HabitClassifier:
    """Finds a class's ways of working, and places the students of another class in them.

    Fitting sets `model_`, and the tables `behaviours_`, `clusters_`, `rules_`, `features_` and `hints_`.
    """

    model_: HabitModel

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()

    def fit(self, events: pd.DataFrame, grades: pd.DataFrame | None = None) -> Self:
        study = study_of(self.settings, events=events, grades=grades)
        log, outcome = action_log(study), outcome_of(study)
        found = discover(log, outcome.values, self.settings.behaviours, self.settings.seed)
        tables = describe(study, log, found.placement(), found.link, outcome)
        self.model_, self.features_, self.rules_ = found.model, tables[FEATURES], tables[RULES]
        self.behaviours_ = plain(tables, BEHAVIOURS)
        self.clusters_ = plain(tables, CLUSTERS)
        self.hints_ = plain(tables, HINTS)
        return self

    def predict(self, events: pd.DataFrame, start: Moment | None = None) -> pd.DataFrame:
        """Each student's cluster and scores (score_1, score_2, ...) after their actions so far.

        The rules are those for the time from `start` to the last event. Without a start, the course
        is taken to have begun when half of these students had come.
        """
        model, study = self._model(), study_of(self.settings, events=events)
        log = action_log(study, model.max_pause)
        if known_share(model, log) < self.settings.behaviours.min_shared_actions:
            known = ", ".join(model.actions)
            raise InputError(f"The model does not know most of these actions. Name them as it does: {known}.")
        placed = classify(model, log, 1, None if start is None else _seconds(start, self.settings))
        scores = {f"score_{cluster}": column for cluster, column in enumerate(placed.scores.T, 1)}
        users = study.course.students[placed.students]
        return pd.DataFrame({"user": users, "cluster": placed.labels + 1, **scores})

    def follow(self, start: Moment | None = None) -> "LiveClass":
        """A new class, to be classified one action at a time. `start` is as for `predict`."""
        began = None if start is None else _seconds(start, self.settings)
        return LiveClass(Tracker(self._model(), began), self.settings)

    def save(self, path: str | PathLike[str]) -> None:
        """As JSON that names nobody. It also serves as the setting behaviours.model."""
        self._model().save(Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str], settings: Settings | None = None) -> Self:
        classifier = cls(settings)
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
        self._tracker.add(str(user).strip(), _seconds(time, self._settings), str(action).strip())
        return self.classify(user)

    def classify(self, user: object) -> Classification:
        cluster, scores = self._tracker.classify(str(user).strip())
        return Classification(cluster + 1, dict(enumerate(scores.tolist(), 1)))


def behaviour_features(events: pd.DataFrame, *, settings: Settings | None = None) -> pd.DataFrame:
    """By user: each kind of action's share, and the mean and deviation of the log pause after it."""
    study = study_of(settings, events=events)
    log = action_log(study)
    if len(log.actions) > (limit := study.settings.behaviours.max_kinds):
        raise InputError(
            f"The events have {len(log.actions)} kinds of action, and behaviours.max_kinds is {limit}. "
            "Merge similar kinds, or raise it."
        )
    features = features_of(log.tally(log.actions)[0])
    return pd.DataFrame(features, index=study.course.students, columns=feature_names(log.actions))


def evaluate_behaviours(
    events: pd.DataFrame, grades: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> pd.DataFrame:
    """Accuracy on left-out students by method, percent of their actions seen, and cluster."""
    from umplugin.analyses.behaviours.evaluation import evaluate_study

    return evaluate_study(study_of(settings, events=events, grades=grades))


def attention_list(
    events: pd.DataFrame,
    people: pd.DataFrame | None = None,
    posts: pd.DataFrame | None = None,
    *,
    as_of: Moment | None = None,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """Every student by rank, with the reasons of those who are flagged. `people` adds who never came."""
    settings = settings or Settings()
    time = None if as_of is None else _seconds(as_of, settings)
    study = study_of(settings, events=events, people=people, posts=posts, as_of=time)
    return plain({ATTENTION: attention_of(study)}, ATTENTION).drop(columns="habit_reason")


def _seconds(moment: Moment, settings: Settings) -> int:
    """A time with no offset is in the settings' zone."""
    try:
        if isinstance(moment, str):
            moment = datetime.fromisoformat(moment.strip())
        if not isinstance(moment, datetime):
            return int(moment)
        return int(moment.replace(tzinfo=moment.tzinfo or ZoneInfo(settings.timezone or "UTC")).timestamp())
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"{moment!r} is not a time. Give a datetime, ISO 8601 text or seconds since the epoch."
        ) from None
