"""Low, medium and high: three EM clusters, put in order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from umplugin.analyses.collaboration.indicators import Columns
from umplugin.mining.mixture import fit_mixture
from umplugin.mining.monotone import restore_order
from umplugin.phrases import Unavailable, phrase
from umplugin.settings.collaboration import CollaborationSettings
from umplugin.tables.collaboration import INDICATORS

# Nobody ranks below a classmate whom they match or beat on all of these.
ORDERED_BY = ("n_thrd", "n_msg", "l_thrd", "l_msg", "n_reply_thrd", "n_reply_msg")


class Levels(NamedTuple):
    """0 is low, for each student."""

    rank: NDArray[np.intp]
    changed: NDArray[np.bool_]


def levels_of(indicators: Columns, days: int, settings: CollaborationSettings, seed: int) -> Levels:
    posted = indicators["n_msg"] > 0
    if days < settings.min_days or posted.sum() < settings.min_posters:
        raise Unavailable(
            phrase(
                "Levels appear once %(posters)s students have posted over at least %(days)s days.",
                posters=settings.min_posters,
                days=settings.min_days,
            )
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
    # Rounded, so that equal levels of activity reached by different sums still match.
    rank = restore_order(np.column_stack([indicators[name] for name in ORDERED_BY]).round(9), found)
    return Levels(rank, rank != found)
