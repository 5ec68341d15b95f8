"""From a class's actions to its clusters, and to a model that can classify another class."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from umplugin.core.arrays import Floats, Ints
from umplugin.core.days import DAY
from umplugin.core.phrases import Unavailable
from umplugin.mining.habits.c_index import choose_clusters
from umplugin.mining.habits.features import (
    TAKEN,
    ActionLog,
    feature_names,
    features_of,
    known_means,
    standardise,
)
from umplugin.mining.habits.genetic import Search, beats_chance, genetic_kmeans
from umplugin.mining.habits.lloyd import nearest
from umplugin.mining.habits.model import HabitModel, Stage
from umplugin.mining.habits.outcome import Link, link_outcome
from umplugin.mining.habits.placement import Placement
from umplugin.mining.habits.rules import RuleMiner
from umplugin.mining.habits.settings import BehaviourSettings


@dataclass(frozen=True)
class Discovery:
    """Arrays are by student; the label is -1 for whoever did too little to be placed."""

    model: HabitModel
    labels: Ints
    link: Link
    c_index: dict[int, float]
    start: int
    # For each of the model's stages, every student's features then, and who had done enough by then.
    features: tuple[Floats, ...]
    counted: tuple[Ints, ...]

    def placement(self) -> Placement:
        placed = self.counted[-1]
        last = self.model.stages[-1]
        return Placement.of(self.model, last, placed, self.features[-1][placed], self.labels[placed])


def discover(log: ActionLog, outcomes: Floats, settings: BehaviourSettings, seed: int = 0) -> Discovery:
    """Raises Unavailable where the class is too small or has no distinct habits."""
    placed = log.totals() >= settings.min_actions
    if placed.sum() < (needed := settings.min_clusters * settings.min_cluster_size):
        raise Unavailable(
            "Habits can be compared once %(needed)s students have each done %(actions)s things in the "
            "course. So far %(students)s have.",
            needed=needed,
            actions=settings.min_actions,
            students=int(placed.sum()),
        )
    start = log.start()
    log = log if placed.all() else log.where(placed[log.student])
    actions = _common_actions(log, int(placed.sum()), settings)
    ends = np.unique(np.quantile(log.time, [*settings.stages, 1.0], method="lower"))
    tallies = log.tally(actions, np.searchsorted(ends, log.time), len(ends))
    features = features_of(tallies)
    labels = np.full(log.students, -1)
    labels[placed], c_index = _cluster(features[-1, placed], settings, seed)

    choices = RuleMiner(features[-1, placed], labels[placed], settings.rules).choose()
    stages, tables, counted = [], [], []
    for end, table, taken in zip(ends, features, tallies[:, :, TAKEN].sum(axis=2), strict=True):
        begun = np.flatnonzero(taken >= min(settings.min_actions_to_classify, settings.min_actions))
        rows, known = table[begun], labels[begun]
        if np.bincount(known, minlength=len(choices)).min() >= settings.min_cluster_size:
            rules = RuleMiner(rows, known, settings.rules).mine(choices, feature_names(actions))
            means = tuple(_plain(known_means(rows[known == cluster])) for cluster in range(len(choices)))
            stages.append(Stage(round(float(end - start) / DAY, 5), rules, means))
            tables.append(table)
            counted.append(begun)
    link = link_outcome(labels, outcomes, settings.alpha, settings.min_cluster_size)
    standings = tuple(contrast.standing for contrast in link.clusters)
    model = HabitModel(actions, log.max_pause, standings, tuple(stages))
    return Discovery(model, labels, link, c_index, start, tuple(tables), tuple(counted))


def _common_actions(log: ActionLog, students: int, settings: BehaviourSettings) -> tuple[str, ...]:
    """Once standardised, an action that only a few take would set those few far apart."""
    kinds = len(log.actions)
    takers = np.bincount(
        pd.unique(log.student.astype(np.int64) * kinds + log.action) % kinds, minlength=kinds
    )
    ranked = sorted(range(kinds), key=lambda kind: (-takers[kind], log.actions[kind]))
    common = [kind for kind in ranked if takers[kind] >= max(1, settings.min_cluster_share * students - 1e-9)]
    return tuple(sorted(log.actions[kind] for kind in common[: settings.max_kinds]))


def _cluster(features: Floats, settings: BehaviourSettings, seed: int) -> tuple[Ints, dict[int, float]]:
    min_size = max(settings.min_cluster_size, math.ceil(settings.min_cluster_share * len(features) - 1e-9))
    rows = standardise(features, features, settings.max_deviation)
    if not rows.any():
        raise Unavailable("These students all work in the same way, so there are no habits to compare.")
    search = Search(settings.population, settings.patience, settings.max_generations, seed=seed)
    counts = range(settings.min_clusters, settings.max_clusters + 1)
    core = rows
    found, c_index = choose_clusters(core, counts, search, min_size, settings.sample)
    if found is None:
        # A few unusual students can claim a cluster at every count. They join the nearest instead.
        first = genetic_kmeans(rows, counts[0], search)
        core = rows[first.sizes[first.labels] >= min_size]
        found, c_index = choose_clusters(core, counts, search, min_size, settings.sample)
    step = 1 + len(core) // (settings.sample + 1)
    if found is None or not beats_chance(core[::step], len(found.centres), settings.shuffles, seed):
        raise Unavailable(
            "These students do not fall into distinct ways of working that at least %(size)s of them "
            "share. That may change as the course goes on.",
            size=min_size,
        )
    labels = nearest(rows, found.centres)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels], c_index


def _plain(means: Floats) -> tuple[float | None, ...]:
    return tuple(None if math.isnan(mean) else mean for mean in means.round(4).tolist())
