"""Gaussian mixtures with diagonal covariance, fitted by EM from many seeded starts."""

import math
from dataclasses import dataclass

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.jit import kernel

_LLOYD_ROUNDS = 5
_NEGLIGIBLE_LOG_SHARE = -30.0
_EMPTY_COMPONENT_SIZE = 1e-10


@dataclass(frozen=True)
class Mixture:
    """A fitted mixture. `labels` and `log_likelihood` (mean per row) describe the fitted rows."""

    weights: Floats
    means: Floats
    variances: Floats
    labels: Ints
    log_likelihood: float

    def score(self, rows: Floats) -> float:
        """The mean log-likelihood of other rows, such as a held-out fold."""
        shares = np.empty((len(self.weights), len(rows)))
        return _expect(_columns(rows), self.weights, self.means, self.variances, shares)


def fit_mixture(
    rows: Floats,
    components: int,
    *,
    starts: int = 10,
    seed: int | np.random.Generator = 0,
    variance_floor: float | Floats = 1e-3,
    tolerance: float = 1e-4,
    max_iterations: int = 200,
) -> Mixture:
    """The likeliest of `starts` fits to finite `rows`, each begun by k-means++.

    No variance falls below `variance_floor` (one number, or one for each column). A fit ends when
    the mean log-likelihood gains less than `tolerance`. With fewer distinct rows than components,
    some components label no row.
    """
    columns = _columns(rows)
    floors = np.full(len(columns), variance_floor, dtype=np.float64)
    draws = np.random.default_rng(seed).random((starts, components))
    if starts < 1 or components < 1 or floors.min() <= 0:
        raise ValueError("A mixture needs a start, a component and a positive variance floor.")
    best = None
    for start in draws:
        weights = np.empty(components)
        means, variances = np.empty((2, components, len(columns)))
        shares = np.zeros((components, len(rows)))
        _partition(columns, start, means, shares, np.empty((2, len(rows))))
        fit = _climb(columns, floors, tolerance, max_iterations, weights, means, variances, shares)
        if best is None or fit > best.log_likelihood:
            best = Mixture(weights, means, variances, shares.argmax(axis=0), fit)
    assert best is not None
    return best


def _columns(rows: Floats) -> Floats:
    """A column-major copy, so that the inner loops run along the rows and vectorise."""
    if not len(rows) or not np.isfinite(rows).all():
        raise ValueError("A mixture needs at least one row, and finite values.")
    return np.array(rows.T, dtype=np.float64, order="C")


@kernel
def _partition(columns: Floats, draws: Floats, centres: Floats, shares: Floats, scratch: Floats) -> None:
    """Fill `shares` with a hard partition: k-means++ centres, then a few rounds of Lloyd."""
    width, count = columns.shape
    nearest, distance = scratch[0], scratch[1]
    for lloyd_round in range(_LLOYD_ROUNDS):
        for component in range(len(draws)):
            share = shares[component]
            if lloyd_round == 0:
                chosen = int(draws[0] * count)
                if component > 0:
                    chosen = _weighted_choice(nearest, draws[component])
                for column in range(width):
                    centres[component, column] = columns[column, chosen]
            for row in range(count):
                distance[row] = 0.0
            for column in range(width):
                centre = centres[component, column]
                for row in range(count):
                    distance[row] += (columns[column, row] - centre) ** 2
            for row in range(count):
                share[row] = 0.0
                if component == 0 or distance[row] < nearest[row]:
                    nearest[row] = distance[row]
                    for earlier in range(component):
                        shares[earlier, row] = 0.0
                    share[row] = 1.0
        _centre(columns, shares, centres)


@kernel
def _weighted_choice(weights: Floats, draw: float) -> int:
    remaining = draw * _total(weights)
    for row in range(len(weights)):
        remaining -= weights[row]
        if remaining < 0.0:
            return row
    return len(weights) - 1


@kernel(fastmath=True)
def _total(values: Floats) -> float:
    total = 0.0
    for row in range(len(values)):
        total += values[row]
    return total


@kernel(fastmath=True)
def _centre(columns: Floats, shares: Floats, means: Floats) -> None:
    for component in range(len(shares)):
        size = max(_total(shares[component]), _EMPTY_COMPONENT_SIZE)
        for column in range(len(columns)):
            total = 0.0
            for row in range(columns.shape[1]):
                total += shares[component, row] * columns[column, row]
            means[component, column] = total / size


@kernel(fastmath=True)
def _climb(
    columns: Floats,
    floors: Floats,
    tolerance: float,
    max_iterations: int,
    weights: Floats,
    means: Floats,
    variances: Floats,
    shares: Floats,
) -> float:
    """Alternate the M and E steps from `shares`, in place, and return the mean log-likelihood."""
    width, count = columns.shape
    fit = 0.0
    for iteration in range(max_iterations):
        _centre(columns, shares, means)
        for component in range(len(weights)):
            size = max(_total(shares[component]), _EMPTY_COMPONENT_SIZE)
            weights[component] = size / count
            for column in range(width):
                mean, spread = means[component, column], 0.0
                for row in range(count):
                    spread += shares[component, row] * (columns[column, row] - mean) ** 2
                variances[component, column] = max(spread / size, floors[column])
        previous, fit = fit, _expect(columns, weights, means, variances, shares)
        if iteration > 0 and fit - previous < tolerance:
            break
    return fit


@kernel
def _expect(columns: Floats, weights: Floats, means: Floats, variances: Floats, shares: Floats) -> float:
    """Fill `shares` with each component's probability for each row; return the mean fit."""
    width, count = columns.shape
    components = len(weights)
    for component in range(components):
        height = math.log(weights[component])
        for column in range(width):
            height -= 0.5 * math.log(2.0 * math.pi * variances[component, column])
        for row in range(count):
            shares[component, row] = height
        for column in range(width):
            mean, steepness = means[component, column], 0.5 / variances[component, column]
            for row in range(count):
                shares[component, row] -= steepness * (columns[column, row] - mean) ** 2
    fit, product = 0.0, 1.0
    for row in range(count):
        peak, total = shares[0, row], 0.0
        for component in range(1, components):
            peak = max(peak, shares[component, row])
        for component in range(components):
            below = shares[component, row] - peak
            share = 0.0 if below < _NEGLIGIBLE_LOG_SHARE else math.exp(below)
            shares[component, row] = share
            total += share
        for component in range(components):
            shares[component, row] /= total
        # One logarithm serves many rows: each total lies between 1 and the number of components.
        fit, product = fit + peak, product * total
        if product > 1e200:
            fit, product = fit + math.log(product), 1.0
    return (fit + math.log(product)) / count
