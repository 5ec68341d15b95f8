"""User-based collaborative filtering on a matrix with a row for each person and a column for each item."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from umplugin.core.arrays import Ints, Mask
from umplugin.mining.jit import kernel

Matrix: TypeAlias = NDArray[np.floating[Any]]
Rows: TypeAlias = Ints
# Similarities of a slice of people to each member of the pool.
Similarity: TypeAlias = Callable[[slice], Matrix]

_BLOCK = 512
# A deviation this small is the rounding error of a mean, and must not pass for variance.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Neighbours:
    """Each person's most similar others, best first. Unfilled places have row -1 and weight 0."""

    rows: Rows
    weights: Matrix

    def total(self, values: NDArray[Any]) -> Matrix:
        """For each person and item, the neighbours' values summed by similarity."""
        return _weighted_sum(self.rows, self.weights, np.ascontiguousarray(values, dtype=np.float32))

    def mean(self, values: NDArray[Any], default: Matrix) -> Matrix:
        """The same as a weighted mean; `default` for a person without neighbours."""
        weight = self.weights.sum(axis=1, keepdims=True)
        return np.where(weight > 0, self.total(values) / np.maximum(weight, _ROUNDING), default)

    def count(self, marked: Mask) -> Matrix:
        """For each person and item, how many of the neighbours are marked."""
        return Neighbours(self.rows, np.sign(self.weights)).total(marked)


def pearson(preferences: Matrix, pool: Rows, min_common: int = 1) -> Similarity:
    """Over the items that both have (others are NaN), centred on each item's mean.

    It is 0 for a pair with too few items in common, or of whom one never departs from the means.
    """
    deviations = _deviations(preferences)
    known, squares = np.isfinite(preferences).astype(np.float32), deviations**2
    pool_deviations, pool_known, pool_squares = deviations[pool].T, known[pool].T, squares[pool].T

    def similarity(people: slice) -> Matrix:
        spread = np.sqrt((squares[people] @ pool_known) * (known[people] @ pool_squares))
        spread[(spread == 0) | (known[people] @ pool_known < min_common)] = np.inf
        return deviations[people] @ pool_deviations / spread

    return similarity


def cosine(opened: Mask, pool: Rows) -> Similarity:
    """Of opened-or-not vectors, centred on each item's mean."""
    centred = _deviations(opened.astype(np.float32))
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), _ROUNDING)
    pool_centred = centred[pool].T
    return lambda people: centred[people] @ pool_centred


def nearest(similarity: Similarity, people: int, pool: Rows, count: int) -> Neighbours:
    """Only positive similarities count. Working in blocks spares the whole people-by-people matrix."""
    rows, weights = np.full((people, count), -1, np.intp), np.zeros((people, count), np.float32)
    for start in range(0, people if len(pool) else 0, _BLOCK):
        block = slice(start, start + _BLOCK)
        values = similarity(block)
        own = np.flatnonzero((pool >= block.start) & (pool < block.stop))
        values[pool[own] - start, own] = 0
        best = top_columns(values, count, _ROUNDING)
        rows[block] = np.where(best >= 0, pool[best], -1)
        weights[block] = np.where(best >= 0, np.take_along_axis(values, best, axis=1), 0)
    return Neighbours(rows, weights)


def predict(preferences: Matrix, neighbours: Neighbours) -> Matrix:
    """The item's mean, plus the weighted mean deviation of the neighbours who have it. NaN if nobody has."""
    weight = neighbours.total(np.isfinite(preferences))
    shift = neighbours.total(_deviations(preferences)) / np.where(weight > 0, weight, 1)
    return np.clip(_means(preferences).astype(np.float32) + shift, 0, 1)


def _means(values: Matrix) -> Matrix:
    counts = np.isfinite(values).sum(axis=0)
    return np.nansum(values, axis=0, dtype=np.float64) / np.where(counts > 0, counts, np.nan)


def _deviations(values: Matrix) -> Matrix:
    deviations = (values - _means(values)).astype(np.float32)
    return np.where(np.abs(deviations) > _ROUNDING, deviations, 0)


def top_columns(scores: Matrix, count: int, floor: float) -> Rows:
    """Each row's best columns that score above `floor`, the earlier winning a tie, padded with -1."""
    return _top_columns(np.ascontiguousarray(scores, dtype=np.float32), count, float(floor))


@kernel
def _top_columns(scores: Matrix, count: int, floor: float) -> Rows:
    columns = np.empty((scores.shape[0], count), np.intp)
    best = np.empty(count, np.float32)
    for row in range(scores.shape[0]):
        for place in range(count):
            best[place], columns[row, place] = floor, -1
        for column in range(scores.shape[1]):
            score, place = scores[row, column], count - 1
            if score > best[place]:
                while place > 0 and score > best[place - 1]:
                    best[place], columns[row, place] = best[place - 1], columns[row, place - 1]
                    place -= 1
                best[place], columns[row, place] = score, column
    return columns


@kernel
def _weighted_sum(rows: Rows, weights: Matrix, values: Matrix) -> Matrix:
    totals = np.zeros((rows.shape[0], values.shape[1]), np.float32)
    for person in range(rows.shape[0]):
        for place in range(rows.shape[1]):
            row, weight = rows[person, place], weights[person, place]
            if row >= 0:
                for column in range(values.shape[1]):
                    totals[person, column] += weight * values[row, column]
    return totals
