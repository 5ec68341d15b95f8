"""The class's own calendar, in which a holiday takes no time."""

from dataclasses import dataclass

import numpy as np

from umplugin.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Pace:
    """The days on which the class was at work, and the working time that had passed by each."""

    busy: Ints
    passed: Ints

    @classmethod
    def of(cls, visit_days: Ints, busy_share: float) -> "Pace":
        """`visit_days` has one entry for each student and day on which they came.

        The usual day is the one on which the median visit fell, so long idle stretches do not lower
        the bar. A break counts no longer than the class's usual gap: a day, a weekend or a week.
        """
        days, visitors = np.unique(visit_days, return_counts=True)
        busy = days[visitors >= busy_share * np.median(np.repeat(visitors, visitors))]
        gaps = np.diff(busy)
        usual = min(np.quantile(gaps, 0.75, method="lower"), 7) if len(gaps) else 1
        return cls(busy, np.append(0, np.minimum(gaps, usual).cumsum()))

    def at(self, day: Ints) -> Floats:
        """Working days from the first busy day to each of these; time stops at the last busy day."""
        return np.interp(day, self.busy, self.passed)

    def since(self, day: Ints) -> Floats:
        return self.passed[-1] - self.at(day)
