"""Significance tests. scipy.stats has them too, but takes longer to import than a course to analyse."""

import numpy as np
from scipy.special import fdtrc, stdtr

from umplugin.core.arrays import Floats, Ints, Mask

Summary = tuple[Floats, Floats, Floats]
"""Means, sample variances and numbers of observations."""


def welch(left: Summary, right: Summary) -> tuple[Floats, Floats]:
    """Welch's t and two-sided p, which is 1 for equal means that do not vary, and for a lone value."""
    (left_mean, left_variance, left_size), (right_mean, right_variance, right_size) = left, right
    left_error, right_error = left_variance / left_size, right_variance / right_size
    error = left_error + right_error
    with np.errstate(divide="ignore", invalid="ignore"):
        t = (left_mean - right_mean) / np.sqrt(error)
        freedom = error**2 / (left_error**2 / (left_size - 1) + right_error**2 / (right_size - 1))
    # Rounding alone must not tell apart two groups whose members all have the same value.
    equal = np.abs(left_mean - right_mean) <= 1e-12 * np.abs(left_mean)
    t[equal | (np.minimum(left_size, right_size) < 2)] = 0
    return t, 2 * stdtr(np.where(freedom > 0, freedom, 1), -np.abs(t))


def welch_anova(groups: list[Floats]) -> float:
    """The p of Welch's ANOVA of one variable, whose groups may differ in spread."""
    everyone = np.concatenate(groups)
    if np.ptp(everyone) == 0:
        return 1.0
    k, sizes = len(groups), np.array([len(group) for group in groups])
    means = np.array([group.mean() for group in groups])
    # A group in which all got the same grade would weigh infinitely; it gets the pooled variance.
    variances = np.array([group.var(ddof=1) if np.ptp(group) else 0.0 for group in groups])
    pooled = max(np.average(variances, weights=sizes - 1), everyone.var() * 1e-12)
    weights = sizes / np.where(variances > 0, variances, pooled)
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
    unevenness = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k**2 - 1)
    return float(fdtrc(k - 1, 1 / (3 * unevenness), between / (1 + 2 * (k - 2) * unevenness)))


def rank_correlation(one: Floats, other: Floats) -> tuple[float, float]:
    """Spearman's, and the p of one so high. Both are NaN where either side does not vary."""
    if not (np.ptp(one) and np.ptp(other)):
        return np.nan, np.nan
    ranks = (
        sum(np.sort(values).searchsorted(values, side) for side in ("left", "right"))
        for values in (one, other)
    )
    rho, freedom = float(np.corrcoef(np.array(list(ranks)))[0, 1]), len(one) - 2
    return rho, float(stdtr(freedom, -rho * np.sqrt(freedom / max(1 - rho**2, 1e-12))))


def thirds(values: Floats) -> tuple[Mask, Mask]:
    """The top and the bottom third. Equal values stay together, and NaN is in neither."""
    known = np.sort(values[~np.isnan(values)])
    if not (third := len(known) // 3):
        return np.zeros(len(values), bool), np.zeros(len(values), bool)
    low, high = known[third - 1], known[-third]
    top, bottom = values >= high, values <= low
    if low == high:
        # One value spans the middle: it joins a side only where that side would be empty.
        top = values > high if known[-1] > high else top
        bottom = values < low if known[0] < low or known[-1] == high else bottom
    return top, bottom


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's q for each p along the last axis."""
    order = np.argsort(-p, axis=-1)
    scaled = np.take_along_axis(p, order, -1) * p.shape[-1] / np.arange(p.shape[-1], 0, -1)
    q = np.empty_like(p)
    np.put_along_axis(q, order, np.minimum.accumulate(scaled, axis=-1), -1)
    return q


def anova(rows: Floats, labels: Ints) -> tuple[Floats, Floats, Floats]:
    """For each column: one-way F, its p, and the share of variance between the groups. NaN is skipped."""
    known = ~np.isnan(rows)
    centred = np.where(known, rows - np.nanmean(rows, axis=0), 0)
    members = (labels == np.unique(labels)[:, None]).astype(float)
    sizes = members @ known
    between = ((members @ centred) ** 2 / np.maximum(sizes, 1)).sum(axis=0)
    total = (centred**2).sum(axis=0)
    groups = np.count_nonzero(sizes, axis=0)
    freedom = groups - 1, known.sum(axis=0) - groups
    with np.errstate(divide="ignore", invalid="ignore"):
        f = (between / freedom[0]) / (np.maximum(total - between, 0) / freedom[1])
        return f, fdtrc(*freedom, f), between / total
