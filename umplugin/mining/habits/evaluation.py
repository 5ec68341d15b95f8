"""How early left-out students are classified, beside the baselines of Kardan and Conati."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn import config_context

from umplugin.core.arrays import Floats, Ints
from umplugin.core.phrases import Unavailable
from umplugin.mining.habits.discovery import Discovery, discover
from umplugin.mining.habits.features import ActionLog, features_of, standardise
from umplugin.mining.habits.lloyd import nearest
from umplugin.mining.habits.settings import BehaviourSettings
from umplugin.mining.habits.subspace import entropy_tree, subspace_labels

PERCENTS = (5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100)
RULES, MAJORITY, MEDIAN_SPLIT = "rules", "majority class", "median-split tree"
CLUSTER_METHODS = (RULES, MAJORITY, "rule count", "random subspace", "nearest centroid")


@dataclass(frozen=True)
class Fold:
    """Predictions as (percent, left-out student), in the numbering of the fold's own clusters."""

    labels: Ints
    predictions: dict[str, Ints]


def evaluate(
    log: ActionLog,
    outcomes: Floats,
    settings: BehaviourSettings,
    seed: int = 0,
    percents: Sequence[int] = PERCENTS,
    progress: Callable[[list[Ints]], Iterable[Ints]] = iter,
) -> pd.DataFrame:
    """Accuracy by method, percent of a student's actions seen, and cluster.

    The truth is the student's cluster in the whole class. For the median-split tree it is their
    half by outcome, as in the paper: cluster 0 is the lower half.
    """
    truth = discover(log, outcomes, settings, seed).labels
    placed = np.flatnonzero(truth >= 0)
    parts = len(placed) if len(placed) <= settings.max_left_out else min(settings.folds, len(placed))
    halves = _halves(np.where(truth >= 0, outcomes, np.nan))
    truths = dict.fromkeys(CLUSTER_METHODS, truth) | ({MEDIAN_SPLIT: halves} if halves.max() > 0 else {})
    guesses = {method: np.full((len(percents), log.students), -1) for method in truths}
    for left_out in progress(np.array_split(np.random.default_rng(seed).permutation(placed), parts)):
        try:
            fold = predict_left_out(log, outcomes, left_out, settings, seed, percents)
        except Unavailable:
            continue  # The others alone give no model, so every method has these students wrong.
        clusters = range(fold.labels.max() + 1)
        namesakes = np.array([np.bincount(truth[fold.labels == cluster]).argmax() for cluster in clusters])
        for method in truths.keys() & fold.predictions.keys():
            predicted = fold.predictions[method]
            guesses[method][:, left_out] = predicted if method == MEDIAN_SPLIT else namesakes[predicted]
    rows = [
        (method, percent, cluster, (labels == cluster).sum(), (guess[labels == cluster] == cluster).mean())
        for method, labels in truths.items()
        for percent, guess in zip(percents, guesses[method], strict=True)
        for cluster in range(labels.max() + 1)
    ]
    return pd.DataFrame(rows, columns=["method", "percent", "cluster", "students", "accuracy"])


@config_context(skip_parameter_validation=True)
def predict_left_out(
    log: ActionLog,
    outcomes: Floats,
    left_out: Ints,
    settings: BehaviourSettings,
    seed: int = 0,
    percents: Sequence[int] = PERCENTS,
) -> Fold:
    """Clusters, bins and rules come from the others alone; the stage, from the last action seen."""
    is_out = np.isin(log.student, left_out)
    others = log.where(~is_out)
    found = discover(others, outcomes, settings, seed)
    own = log.where(is_out)
    totals = own.totals()
    firsts = totals.cumsum() - totals
    seen = -(-np.outer(percents, totals[left_out]) // 100)
    days = [stage.day for stage in found.model.stages]
    times = own.time[firsts[left_out] + seen - 1]
    elapsed = times - found.start
    stages = np.vectorize(lambda seconds: days.index(found.model.stage_at(seconds).day))(elapsed)
    if log.study:
        now = np.zeros((len(percents), log.students), np.int64)
        now[:, left_out] = times
        features = np.stack([others.habits.at(time)[left_out] for time in now])
    else:
        position = np.arange(len(own.student)) - firsts[own.student]
        steps = np.searchsorted(percents, 100 * position / totals[own.student], side="right")
        features = features_of(own.tally(found.model.actions, steps, len(percents) + 1)[:-1, left_out])

    halves = _halves(np.where(found.labels >= 0, outcomes, np.nan))
    predictions: dict[str, Ints] = {}
    for stage in np.unique(stages):
        here = stages == stage
        for method, labels in _predict(found, stage, features[here], halves, settings, seed).items():
            predictions.setdefault(method, np.zeros(stages.shape, dtype=np.int64))[here] = labels
    return Fold(found.labels, predictions)


def _predict(
    found: Discovery, stage: int, rows: Floats, halves: Ints, settings: BehaviourSettings, seed: int
) -> dict[str, Ints]:
    """Every method learns from the other students' features at the same stage."""
    counted = found.counted[stage]
    known, labels, halves = found.features[stage][counted], found.labels[counted], halves[counted]
    scorer = found.model.scorer(found.model.stages[stage])
    scaled = standardise(known, known, settings.max_deviation)
    centres = np.stack([scaled[labels == cluster].mean(axis=0) for cluster in range(labels.max() + 1)])
    predicted = (
        scorer.classify(rows)[0],
        np.zeros(len(rows), dtype=np.int64),
        scorer.counts(rows).argmax(axis=1),
        subspace_labels(known, labels, rows, seed),
        nearest(standardise(rows, known, settings.max_deviation), centres),
    )
    methods = dict(zip(CLUSTER_METHODS, predicted, strict=True))
    if (graded := halves >= 0).any():
        methods[MEDIAN_SPLIT] = entropy_tree(seed).fit(known[graded], halves[graded]).predict(rows)
    return methods


def _halves(outcomes: Floats) -> Ints:
    """1 above the median, 0 up to it, -1 without an outcome."""
    known = np.isfinite(outcomes)
    return np.where(known, outcomes > (np.median(outcomes[known]) if known.any() else 0), -1)
