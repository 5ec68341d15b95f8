"""What each person is likely to open next, from what the others have opened, and four baselines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from umplugin.days import DAY
from umplugin.mining.neighbours import Matrix, Neighbours, Rows, cosine, nearest

BASELINE_NEIGHBOURS = 20
BASELINE_DECAY_DAYS = 3


@dataclass(frozen=True)
class Openings:
    """The first and the latest time at which each person opened each item; infinitely far if never."""

    first: NDArray[np.float64]
    latest: NDArray[np.float64]

    @classmethod
    def of(cls, person: Rows, item: Rows, time: NDArray[np.int64], shape: tuple[int, int]) -> "Openings":
        cell, when = person * shape[1] + item, time.astype(np.float64)
        first, latest = np.full(shape, np.inf), np.full(shape, -np.inf)
        np.minimum.at(first.reshape(-1), cell, when)
        np.maximum.at(latest.reshape(-1), cell, when)
        return cls(first, latest)

    @cached_property
    def opened(self) -> NDArray[np.bool_]:
        return np.isfinite(self.first)

    @cached_property
    def last_seen(self) -> NDArray[np.float64]:
        return self.latest.max(axis=1, initial=-np.inf)

    def most_recent(self, count: int) -> Rows:
        """Up to `count` people who have opened something, those seen last, in the order of the rows."""
        rows = np.argsort(-self.last_seen, kind="stable")[:count]
        return np.sort(rows[np.isfinite(self.last_seen[rows])])

    def present(self, crowd: int) -> float:
        """The last time since which `crowd` people have opened something, or everyone who ever did."""
        return float(self.last_seen[self.most_recent(crowd)].min())

    def neighbours(self, count: int, pool_size: int) -> Neighbours:
        pool = self.most_recent(pool_size)
        return nearest(cosine(self.opened, pool), len(self.first), pool, count)

    def freshness(self, now: float, half_life_days: float) -> Matrix:
        """1 for an item discovered just now, a half for an old one reopened, and fading from there."""
        fresh = np.zeros(self.first.shape, np.float32)
        for times in (self.first, self.latest):
            age = np.maximum(now - times[self.opened], 0) / DAY
            fresh[self.opened] += 0.5 ** (age / half_life_days) / 2
        return fresh


def lately(
    openings: Openings, fresh: Matrix, neighbours: Neighbours, class_share: float, novelty: float
) -> Matrix:
    """Mean freshness among the neighbours, mixed with the class's, over popularity to the power `novelty`.

    Whoever has passed over an item that most others opened is less likely to want it than a new one.
    """
    active = np.isfinite(openings.last_seen)
    in_class = fresh.sum(axis=0) / np.float32(active.sum())
    weight = neighbours.weights.sum(axis=1, keepdims=True)
    nearby = neighbours.total(fresh) / np.where(weight > 0, weight, 1)
    # A newcomer resembles those who did least, which says nothing of where the course is.
    nearby[~active | (weight[:, 0] == 0)] = in_class
    popularity = np.maximum(openings.opened.sum(axis=0), 1) / active.sum()
    return (class_share * in_class + (1 - class_share) * nearby) / (popularity**novelty).astype(np.float32)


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
