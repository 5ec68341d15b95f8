"""What each person is likely to open next, from what the others have opened, and four baselines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.days import DAY
from umplugin.mining.neighbours import Matrix, Neighbours, Rows, cosine, nearest

BASELINE_NEIGHBOURS = 20
BASELINE_DECAY_DAYS = 3
# The inverse takes cubic time, so only the most opened items enter it.
_REGRESSED_ITEMS = 1000


@dataclass(frozen=True)
class Openings:
    """The first and the latest time at which each person opened each item; infinitely far if never."""

    first: Floats
    latest: Floats

    @classmethod
    def of(cls, person: Rows, item: Rows, time: Ints, shape: tuple[int, int]) -> "Openings":
        cell, when = person * shape[1] + item, time.astype(np.float64)
        first, latest = np.full(shape, np.inf), np.full(shape, -np.inf)
        np.minimum.at(first.reshape(-1), cell, when)
        np.maximum.at(latest.reshape(-1), cell, when)
        return cls(first, latest)

    @cached_property
    def opened(self) -> Mask:
        return np.isfinite(self.first)

    @cached_property
    def last_seen(self) -> Floats:
        return self.latest.max(axis=1, initial=-np.inf)

    @property
    def has_history(self) -> Mask:
        return np.isfinite(self.last_seen)

    @cached_property
    def popularity(self) -> Matrix:
        """The share of those with a history who opened each item, counting at least one."""
        return (np.maximum(self.opened.sum(axis=0), 1) / self.has_history.sum()).astype(np.float32)

    def most_recent(self, count: int) -> Rows:
        """Up to `count` people who have opened something, those seen last, in the order of the rows."""
        rows = np.argsort(-self.last_seen, kind="stable")[:count]
        return np.sort(rows[self.has_history[rows]])

    def present(self, crowd: int) -> float:
        """The last time since which `crowd` people have opened something, or everyone who ever did."""
        return float(self.last_seen[self.most_recent(crowd)].min())

    def neighbours(self, count: int, pool_size: int) -> Neighbours:
        pool = self.most_recent(pool_size)
        return nearest(cosine(self.opened, pool), len(self.first), pool, count)

    def freshness(self, now: float, half_life_days: float) -> tuple[Matrix, Matrix]:
        """Of the first and of the latest opening: 1 if it was just now, fading to 0."""
        first, latest = np.zeros((2, *self.first.shape), np.float32)
        for fresh, times in ((first, self.first), (latest, self.latest)):
            fresh[self.opened] = np.exp2(np.minimum(times[self.opened] - now, 0) / (half_life_days * DAY))
        return first, latest


def lately(
    openings: Openings, fresh: Matrix, neighbours: Neighbours, class_share: float, novelty: float
) -> Matrix:
    """Is it the time for an item? Its mean freshness in the class and among the neighbours.

    That is divided by popularity to the power `novelty`: whoever has passed over an item that most
    others opened is less likely to want it than a new one.
    """
    in_class = fresh.sum(axis=0) / np.float32(openings.has_history.sum())
    mixed = class_share * in_class + (1 - class_share) * neighbours.mean(fresh, in_class)
    return mixed / openings.popularity**novelty


def suitability(openings: Openings, neighbours: Neighbours, ridge: float, smoothing: float) -> Matrix:
    """Is an item for someone like this? From 0 to 1, and low for such things as another group's drop box.

    Two estimates of the chance that the person opens it, each over the class's share and capped at 1.
    """
    usual = openings.popularity
    chances = neighbours.mean(openings.opened, usual), _from_other_items(openings, ridge)
    by_neighbours, by_items = (
        np.minimum((chance + smoothing) / (usual + smoothing), 1) for chance in chances
    )
    return np.sqrt(by_neighbours * by_items)


def _from_other_items(openings: Openings, ridge: float) -> Matrix:
    """A ridge regression of each item on all the others, every one from the same inverse (Steck's EASE)."""
    chance = np.tile(openings.popularity, (len(openings.first), 1))
    items = np.argsort(-openings.popularity, kind="stable")[:_REGRESSED_ITEMS]
    centred = openings.opened[:, items] - openings.popularity[items]
    known = centred[openings.has_history]
    inverse = np.linalg.inv(known.T @ known + ridge * np.eye(len(items)))
    weights = np.eye(len(items)) - inverse / np.diag(inverse)
    chance[:, items] += centred @ weights.astype(np.float32)
    return np.clip(chance, 0, 1)


def baselines(openings: Openings, now: float, pool_size: int) -> dict[str, Matrix]:
    """Scores from first openings alone. They are fixed, so that figures compare across settings."""
    neighbours = openings.neighbours(BASELINE_NEIGHBOURS, pool_size)
    ever = openings.opened.astype(np.float32)
    recent = np.exp(np.where(openings.opened, openings.first - now, -np.inf) / (BASELINE_DECAY_DAYS * DAY))
    return {
        "most opened": np.broadcast_to(ever.sum(axis=0), ever.shape),
        "most opened lately": np.broadcast_to(recent.sum(axis=0), ever.shape),
        f"{BASELINE_NEIGHBOURS} neighbours": neighbours.total(ever),
        "neighbours lately": neighbours.total(recent),
    }
