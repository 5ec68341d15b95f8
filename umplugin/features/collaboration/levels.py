"""Low, medium and high: the grade, cut where three EM clusters part."""

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.core.phrases import Unavailable
from umplugin.features.collaboration import INDICATORS
from umplugin.features.collaboration.indicators import Columns
from umplugin.features.collaboration.settings import CollaborationSettings
from umplugin.mining.mixture import fit_mixture

SHOWN_DECIMALS = 2
# The indicators by which clusters are put in order.
ORDERED_BY = ("n_thrd", "n_msg", "l_thrd", "l_msg", "n_reply_thrd", "n_reply_msg")


def clusters_of(indicators: Columns, days: int, settings: CollaborationSettings, seed: int) -> Ints:
    """0 is the least active, for each student."""
    posted = indicators["n_msg"] > 0
    if days < settings.min_days or posted.sum() < settings.min_posters:
        raise Unavailable(
            "Levels appear once %(posters)s students have posted over at least %(days)s days.",
            posters=settings.min_posters,
            days=settings.min_days,
        )
    logs = np.log1p(np.column_stack([indicators[name][posted] for name in INDICATORS]))
    spread = logs.std(axis=0)
    rows = (logs - logs.mean(axis=0)) / np.where(spread > 1e-9, spread, 1)
    mixture = fit_mixture(
        rows, 3, starts=settings.starts, seed=seed, variance_floor=settings.variance_floor, tolerance=1e-6
    )
    clusters, cluster = np.unique(mixture.labels, return_inverse=True)
    activity = rows[:, [INDICATORS.index(name) for name in ORDERED_BY]].mean(axis=1)
    by_activity = np.argsort(np.argsort(np.bincount(cluster, activity) / np.bincount(cluster)))
    found = np.zeros(len(posted), np.intp)
    # Posters too alike for three clusters start at medium: nothing shows that any is behind.
    found[posted] = by_activity[cluster] + (len(clusters) < 3)
    return found


def cut_to_fit(grade: Floats, clusters: Ints) -> Ints:
    """Levels from the two cuts of the grade that leave most students in their cluster.

    The grade counts as pages show it, so that two students with the same figure have the same level.
    """
    values, place = np.unique(grade.round(SHOWN_DECIMALS), return_inverse=True)
    # For each cut, how many of each cluster lie below it.
    below = np.zeros((len(values) + 1, 3), np.int64)
    np.add.at(below, (place + 1, clusters), 1)
    low, medium, high = below.cumsum(axis=0).T
    agreeing = (low - medium)[:, None] + (medium - high)[None, :]
    first, second = np.indices(agreeing.shape)
    # A grade of 0 is always low.
    allowed = (first <= second) & (first >= (values[0] == 0))
    cuts = np.unravel_index(np.where(allowed, agreeing, -len(grade) - 1).argmax(), agreeing.shape)
    return np.searchsorted(cuts, place, side="right")
