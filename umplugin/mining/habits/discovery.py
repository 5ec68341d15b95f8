"""From a class's actions to its clusters, and to a model that can classify another class."""

import math
from dataclasses import dataclass, replace

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.core.days import DAY
from umplugin.mining.habits.features import (
    TAKEN,
    ActionLog,
    feature_names,
    features_of,
    known_means,
)
from umplugin.mining.habits.grouping import Grouping
from umplugin.mining.habits.model import HabitModel, Stage
from umplugin.mining.habits.outcome import Link, link_outcome, linked_habits
from umplugin.mining.habits.placement import Placement
from umplugin.mining.habits.rules import RuleMiner
from umplugin.mining.habits.settings import BehaviourSettings
from umplugin.mining.habits.study import HABITS


@dataclass(frozen=True)
class Discovery:
    """Arrays are by student; the label is -1 for whoever did too little to be placed."""

    model: HabitModel
    labels: Ints
    link: Link
    grouping: Grouping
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
    grouping = Grouping(log, settings, seed)
    labels, placed, actions, start = grouping.labels, grouping.placed, grouping.actions, log.start()
    own = grouping.placed_log
    ends = np.unique([*np.quantile(own.time, settings.stages, method="lower"), log.time.max()])
    tallies = own.tally(actions, np.searchsorted(ends, own.time), len(ends))
    features = np.stack([log.habits.at(end) for end in ends]) if log.study else features_of(tallies)
    names = list(HABITS) if log.study else feature_names(actions)
    choices = RuleMiner(features[-1, placed], labels[placed], settings.rules).choose()
    stages, tables, counted = [], [], []
    for end, table, taken in zip(ends, features, tallies[:, :, TAKEN].sum(axis=2), strict=True):
        begun = np.flatnonzero(taken >= min(settings.min_actions_to_classify, settings.min_actions))
        rows, known = table[begun], labels[begun]
        if np.bincount(known, minlength=len(choices)).min() >= settings.min_cluster_size:
            rules = RuleMiner(rows, known, settings.rules).mine(choices, names)
            means = tuple(_plain(known_means(rows[known == cluster])) for cluster in range(len(choices)))
            stages.append(Stage(round(float(end - start) / DAY, 5), rules, means))
            tables.append(table)
            counted.append(begun)
    link = link_outcome(labels, outcomes, settings.alpha, settings.min_cluster_size)
    linked = linked_habits(features[-1], np.where(log.totals() > 0, outcomes, np.nan)) if log.study else ()
    if log.study and not linked:
        # The clusters are made of the habits, so they must not be a second chance of a fluke.
        link = Link(link.p, tuple(replace(contrast, standing="") for contrast in link.clusters))
    standings = tuple(contrast.standing for contrast in link.clusters)
    model = HabitModel(actions, log.max_pause, standings, tuple(stages), bool(log.study), linked)
    return Discovery(model, labels, link, grouping, start, tuple(tables), tuple(counted))


def _plain(means: Floats) -> tuple[float | None, ...]:
    return tuple(None if math.isnan(mean) else mean for mean in means.round(4).tolist())
