"""K-means whose starting centres are bred by a genetic search (Kardan and Conati, 2011)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.habits.lloyd import nearest, run_kmeans

# Errors closer than this share differ by rounding alone.
_SAME_ERROR = 1e-9


@dataclass(frozen=True)
class Search:
    """The size of the search. It ends after `patience` generations without a gain."""

    population: int = 100
    patience: int = 2
    max_generations: int = 20
    max_iter: int = 300
    seed: int | None = 0


@dataclass(frozen=True)
class Clustering:
    """Clusters numbered from the largest down, and the k-means runs that it took to find them."""

    centres: Floats
    labels: Ints
    error: float
    runs: int

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.centres))


def genetic_kmeans(rows: Floats, k: int, search: Search) -> Clustering:
    """The clustering of least squared error that the search finds.

    A chromosome is the k centres laid end to end. It keeps the centres at which its run ended,
    so its children start near an optimum and settle in few steps.
    """
    draw = _draw_starts if search.seed is None else _known_starts
    starts, state = draw(len(rows), k, search.population, search.seed)
    random = np.random.default_rng(0)
    random.bit_generator.state = state
    newcomers = rows[starts]
    survivors = np.empty((0, k, rows.shape[1]))
    errors = np.empty(0)
    best, stale, runs = np.inf, 0, 0
    for generation in range(search.max_generations):
        ended = run_kmeans(rows, newcomers, search.max_iter)
        runs += len(newcomers)
        errors = np.concatenate([errors, ended.errors])
        kept = _better_half(errors, max(1, search.population // 2))
        survivors = np.concatenate([survivors, ended.centres])[kept]
        errors = errors[kept]
        stale = 0 if errors[0] * (1 + _SAME_ERROR) < best else stale + 1
        best = errors[0]
        if stale >= search.patience or generation + 1 == search.max_generations:
            break
        newcomers = _breed(survivors, rows, (search.population + 1) // 2, random)
    return _numbered_by_size(rows, survivors[0], runs)


def _draw_starts(rows: int, k: int, count: int, seed: int | None) -> tuple[Ints, Mapping[str, Any]]:
    """With the state in which that leaves the generator."""
    random = np.random.default_rng(seed)
    return np.array([random.choice(rows, k, replace=False) for _ in range(count)]), random.bit_generator.state


# Resampled and shuffled classes all begin from the same rows.
_known_starts = lru_cache(maxsize=1024)(_draw_starts)


def _better_half(errors: Floats, count: int) -> Ints:
    """The best runs, copies left out: a population of one optimum has nothing to cross."""
    order = np.argsort(errors, kind="stable")
    distinct = np.diff(errors[order]) > _SAME_ERROR * errors[order][:-1]
    return order[np.concatenate([[True], distinct])][:count]


def _breed(parents: Floats, rows: Floats, count: int, random: np.random.Generator) -> Floats:
    """Half the children cross two parents at one point; in the rest, one centre jumps to a row."""
    _, k, width = parents.shape
    mothers, fathers = random.integers(len(parents), size=(2, count))
    mutant = (np.arange(count) % 2 == 1) | (mothers == fathers)
    cuts = np.where(mutant, k * width, random.integers(k * width, size=count))
    from_mother = (np.arange(k * width) < cuts[:, None]).reshape(count, k, width)
    children = np.where(from_mother, parents[mothers], parents[fathers])
    jumps = int(mutant.sum())
    children[mutant, random.integers(k, size=jumps)] = rows[random.integers(len(rows), size=jumps)]
    return children


def _numbered_by_size(rows: Floats, centres: Floats, runs: int) -> Clustering:
    labels = nearest(rows, centres)
    members = labels == np.arange(len(centres))[:, None]
    order = np.lexsort((members.argmax(axis=1), -members.sum(axis=1)))
    error = float(((rows - centres[labels]) ** 2).sum())
    return Clustering(centres[order], np.argsort(order)[labels], error, runs)


def beats_chance(rows: Floats, k: int, shuffles: int, seed: int) -> bool:
    """Whether k clusters fit the rows better than any copy whose columns are shuffled apart.

    K-means cuts even a shapeless cloud into k parts; shuffling shows how well chance alone does.
    """
    random = np.random.default_rng(seed)
    quick = Search(population=10, max_generations=1, seed=seed)
    error = genetic_kmeans(rows, k, quick).error
    copies = (random.permuted(rows, axis=0) for _ in range(shuffles))
    return all(error < genetic_kmeans(copy, k, quick).error for copy in copies)
