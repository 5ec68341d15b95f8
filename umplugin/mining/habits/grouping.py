"""The clusters of a class, and whether they are stable enough to show."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from umplugin.core.arrays import Floats, Ints
from umplugin.core.days import WEEK
from umplugin.core.phrases import Unavailable
from umplugin.mining.habits.c_index import ranked_clusterings
from umplugin.mining.habits.features import ActionLog, features_of, standardise
from umplugin.mining.habits.genetic import Search, beats_chance, genetic_kmeans
from umplugin.mining.habits.lloyd import nearest
from umplugin.mining.habits.settings import BehaviourSettings
from umplugin.mining.habits.stability import FIRM, LASTING, agreement, firmness


class Grouping:
    """`labels` raises Unavailable where the class is too small or has no distinct habits."""

    def __init__(self, log: ActionLog, settings: BehaviourSettings, seed: int) -> None:
        self._log, self._settings, self._seed = log, settings, seed
        self.placed = log.totals() >= settings.min_actions
        self._firm: dict[int, bool] = {}
        self._count = int(self.placed.sum())
        share = math.ceil(settings.min_cluster_share * self._count - 1e-9)
        self._min_size = max(settings.min_cluster_size, share)

    @cached_property
    def placed_log(self) -> ActionLog:
        return self._log if self.placed.all() else self._log.where(self.placed[self._log.student])

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """Once standardised, an action that only a few take would set those few far apart."""
        log, kinds = self.placed_log, len(self._log.actions)
        takers = np.bincount(
            pd.unique(log.student.astype(np.int64) * kinds + log.action) % kinds, minlength=kinds
        )
        ranked = sorted(range(kinds), key=lambda kind: (-takers[kind], log.actions[kind]))
        least = max(1, self._settings.min_cluster_share * self._count - 1e-9)
        common = [kind for kind in ranked if takers[kind] >= least]
        return tuple(sorted(log.actions[kind] for kind in common[: self._settings.max_kinds]))

    @cached_property
    def labels(self) -> Ints:
        """By student, from 0 for the largest cluster, and -1 for whoever did too little."""
        core, found = self._candidates
        settings = self._settings
        if not (
            found and beats_chance(self._thinned(core), len(self._chosen), settings.shuffles, self._seed)
        ):
            raise Unavailable(
                "These students do not fall into distinct ways of working that at least %(size)s of them "
                "share. That may change as the course goes on.",
                size=self._min_size,
            )
        labels = self._labels(self._chosen)
        order = np.argsort(np.argsort(-np.bincount(labels[self.placed]), kind="stable"))
        return np.where(self.placed, order[labels], -1)

    def is_stable(self) -> bool:
        """Under resampling, and against what was found a week earlier. A fine-grained log may be younger."""
        if not self._is_firm(len(self._chosen)):
            return False
        if earlier := self._week_earlier:
            return self._agrees(self._chosen, earlier, earlier._chosen)
        return not self._log.study

    @cached_property
    def _rows(self) -> Floats:
        log, settings = self._log, self._settings
        if self._count < (needed := settings.min_clusters * settings.min_cluster_size):
            raise Unavailable(
                "Habits can be compared once %(needed)s students have each done %(actions)s things in the "
                "course. So far %(students)s have.",
                needed=needed,
                actions=settings.min_actions,
                students=self._count,
            )
        features = log.habits.at(log.time.max()) if log.study else features_of(log.tally(self.actions)[0])
        rows = standardise(features[self.placed], features[self.placed], settings.max_deviation)
        if not rows.any():
            raise Unavailable("These students all work in the same way, so there are no habits to compare.")
        return rows

    @cached_property
    def _candidates(self) -> tuple[Floats, dict[int, Floats]]:
        """The rows that were clustered, and the centres for each count, the lowest C-index first."""
        core, settings = self._rows, self._settings
        search = Search(settings.population, settings.patience, settings.max_generations, seed=self._seed)
        counts = range(settings.min_clusters, settings.max_clusters + 1)
        if not (found := ranked_clusterings(core, counts, search, self._min_size, settings.sample)):
            # A few unusual students can claim a cluster at every count. They join the nearest instead.
            first = genetic_kmeans(core, counts[0], search)
            core = core[first.sizes[first.labels] >= self._min_size]
            found = ranked_clusterings(core, counts, search, self._min_size, settings.sample)
        return core, {len(each.centres): each.centres for each in found}

    @cached_property
    def _chosen(self) -> Floats:
        """Study habits differ by degree, so a count that holds still goes before a lower C-index."""
        found = self._candidates[1]
        for count, centres in found.items() if self._log.study else ():
            if self._is_firm(count) and (earlier := self._week_earlier):
                before = earlier._candidates[1].get(count)
                if before is not None and self._agrees(centres, earlier, before):
                    return centres
        return next(iter(found.values()))

    @cached_property
    def _week_earlier(self) -> "Grouping | None":
        log = self._log
        earlier = Grouping(log.where(log.time <= log.time.max() - WEEK), self._settings, self._seed)
        try:
            return earlier if earlier._candidates[1] else None
        except Unavailable:
            return None

    def _is_firm(self, count: int) -> bool:
        if count not in self._firm:
            core, found = self._candidates
            self._firm[count] = firmness(self._thinned(core), found[count], self._seed) >= FIRM
        return self._firm[count]

    def _agrees(self, centres: Floats, earlier: "Grouping", before: Floats) -> bool:
        return (
            agreement(self._labels(centres)[earlier.placed], earlier._labels(before)[earlier.placed])
            >= LASTING
        )

    def _labels(self, centres: Floats) -> Ints:
        labels = np.full(len(self.placed), -1)
        labels[self.placed] = nearest(self._rows, centres)
        return labels

    def _thinned(self, rows: Floats) -> Floats:
        return rows[:: 1 + len(rows) // (self._settings.sample + 1)]
