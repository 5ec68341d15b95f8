"""A course in which students start on days of their own.

Each is compared with others as far along in days.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints, Mask
from umplugin.core.days import DAY

FEWEST_COMPARED = 5
LONGEST_COMPARED_DAYS = 365
# Whoever has got this far, against those who go furthest, has finished: by the material, or else by time.
FINISHED_BY_MATERIAL, FINISHED_BY_TIME = 0.9, 0.7
# Material shows progress if its usual days of first opening stretch over this share of a stay.
ORDERED_SHARE = 0.4
# Opened by this share of those who have had time for it, or by enough to compare with.
COMMON_SHARE = 0.25


@dataclass(frozen=True)
class OwnTime:
    """Arrays are by student. `openings` has each one's first opening of each item."""

    began: Ints
    last_seen: Ints
    openings: pd.DataFrame
    now: int

    @cached_property
    def age(self) -> Ints:
        """In days, but no more than enough others have reached."""
        days = np.maximum(self.now - self.began, 0) // DAY
        oldest = np.sort(days[self.last_seen > 0])[-FEWEST_COMPARED]
        return np.minimum(days, min(oldest, LONGEST_COMPARED_DAYS))

    def typical_count(self, student: Ints, time: Ints) -> Ints:
        """For each student, how many of these events the median other had by the same age."""
        counts = np.zeros((len(self.began), self.age.max() + 2), np.int32)
        np.add.at(counts, (student, self._days(student, time)), 1)
        counts = counts.cumsum(axis=1)
        medians = {age: np.median(counts[self._as_old(age), age]) for age in np.unique(self.age).tolist()}
        return np.array([medians[age] for age in self.age.tolist()], np.int64)

    def expected(self, items: int, share: float) -> Mask:
        """By student and item: whether that share of the others had opened it by the same age."""
        student, item = (self.openings[name].to_numpy() for name in ("student", "item"))
        day = self._days(student, self.openings["time"].to_numpy())
        expected = np.zeros((len(self.began), items), bool)
        for age in np.unique(self.age).tolist():
            others = self._as_old(age)
            opened = np.bincount(item[others[student] & (day <= age)], minlength=items)
            expected[self.age == age] = opened >= share * others.sum()
        return expected

    @cached_property
    def finished(self) -> Mask:
        came = self.last_seen > 0
        older = came & (self.began <= np.median(self.began[came]))
        stay = np.where(came, self.last_seen - self.began, 0)
        student = self.openings["student"].to_numpy()
        waits = (self.openings["time"] - self.began[student])[older[student]].groupby(self.openings["item"])
        usual = waits.median()[waits.size() >= min(COMMON_SHARE * older.sum(), FEWEST_COMPARED)]
        reach = (
            self.openings["item"]
            .map(usual)
            .groupby(student)
            .max()
            .reindex(range(len(stay)))
            .fillna(0)
            .to_numpy()
        )
        # The quartile alone would be set by drop-outs, where most are.
        furthest = max(np.quantile(reach[older], 0.75), np.sort(reach[older])[-FEWEST_COMPARED:][0])
        if furthest >= ORDERED_SHARE * np.median(stay[older]) > 0:
            return came & (reach >= FINISHED_BY_MATERIAL * furthest)
        return came & (stay >= FINISHED_BY_TIME * np.quantile(stay[older], 0.75))

    def _as_old(self, age: int) -> Mask:
        return (self.last_seen > 0) & (self.age >= age)

    def _days(self, student: Ints, time: Ints) -> Ints:
        return np.clip((time - self.began[student]) // DAY, 0, self.age.max() + 1)
