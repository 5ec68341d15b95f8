"""Study habits: what a teacher can name and a student can change, over what much of the class used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.core.days import DAY

HABITS = ("comes_weekly", "covers_material", "keeps_up", "goes_back", "hands_in_early")
WEEKLY, COVERS, KEEPS_UP, GOES_BACK, EARLY = HABITS
# A week, a piece of material or a task counts once this share of the class has used it.
USED_BY = 0.4


@dataclass(frozen=True)
class StudyRecord:
    """When each student first did each thing: infinite for never, and NaN where it was not open to them."""

    # By week, by piece of material, by the same on a later day, and by task.
    visited: Floats
    opened: Floats
    reopened: Floats
    handed_in: Floats
    week_ends: Floats
    # Each student's times count from this, which is 0 unless they start on days of their own.
    origin: Ints


class _Units:
    """The weeks, material or tasks that enough of a class has used."""

    def __init__(self, times: Floats, classmates: Mask) -> None:
        ordered = np.sort(times[classmates], axis=0)
        size = (~np.isnan(ordered)).sum(axis=0)
        needed = np.ceil(USED_BY * size - 1e-9).astype(int).clip(1)
        self.columns = np.flatnonzero(np.isfinite(ordered).sum(axis=0) >= needed)
        self.times, self._ordered, self._size = (
            times[:, self.columns],
            ordered.T[self.columns],
            size[self.columns],
        )
        self._reached = self._ordered[np.arange(len(self.columns)), needed[self.columns] - 1]

    def offered(self, now: Floats) -> Mask:
        return (self._reached <= now) & ~np.isnan(self.times)

    def done(self, now: Floats) -> Mask:
        return (self._reached <= now) & (self.times <= now)

    def earliness(self, now: Floats) -> Floats:
        """The mean share of the class that came later or not at all."""
        return _share((self._later * self.done(now)).sum(axis=1), self.done(now).sum(axis=1))

    def early(self, now: Floats) -> Mask:
        """Before most of the class."""
        return self.done(now) & (self._later > 0.5)

    @cached_property
    def _later(self) -> Floats:
        later = np.zeros(self.times.shape)
        for unit, (ordered, own) in enumerate(zip(self._ordered, self.times.T, strict=True)):
            before = (ordered.searchsorted(own) + ordered.searchsorted(own, "right")) / 2
            later[:, unit] = 1 - before / self._size[unit]
        return later


class StudyHabits:
    """Everybody's habits, by the standard of some classmates.

    Nothing after a time bears on the habits then.
    """

    def __init__(self, record: StudyRecord, classmates: Mask) -> None:
        self._origin = record.origin
        self._weeks, self._material, self._tasks = (
            _Units(times, classmates) for times in (record.visited, record.opened, record.handed_in)
        )
        # Nobody has missed a week before its last day.
        self._last_days = record.week_ends[self._weeks.columns] - DAY
        self._reopened = record.reopened[:, self._material.columns]

    def at(self, time: Ints | int) -> Floats:
        """By student and habit, each from 0 to 1, and NaN where there is nothing to go on."""
        now, counts = self._own(time), self.counts(time)
        columns = (
            _share(counts["weeks_came"], counts["weeks"]),
            _share(counts["opened"], counts["material"]),
            self._material.earliness(now),
            _share(counts["reopened"], counts["material"]),
            self._tasks.earliness(now),
        )
        return np.column_stack(columns).round(6)

    def counts(self, time: Ints | int) -> dict[str, Ints]:
        now = self._own(time)
        weeks, material = self._weeks.offered(now) & (self._last_days <= now), self._material.offered(now)
        cells = {
            "weeks_came": weeks & self._weeks.done(now),
            "weeks": weeks,
            "opened": self._material.done(now),
            "reopened": material & (self._reopened <= now),
            "material": material,
            "opened_early": self._material.early(now),
            "handed_in": self._tasks.done(now),
            "handed_in_early": self._tasks.early(now),
        }
        return {name: own.sum(axis=1) for name, own in cells.items()}

    def _own(self, time: Ints | int) -> Floats:
        return (time - self._origin).astype(float)[:, None]


def _share(part: Floats | Ints, whole: Ints) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
