"""The arithmetic behind the chart macros."""

from math import floor, log10


def axis_top(largest: float) -> float:
    """A round number at or above the largest value, whose half is round too."""
    if largest <= 2:
        return 1 if 0 < largest < 1 else 2
    unit = 10 ** floor(log10(largest))
    steps = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if unit > 1 else (4, 6, 8, 10)
    return next(round(step * unit) for step in steps if step * unit >= largest)
