"""Splits events into sessions in one pass."""

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.jit import kernel


@kernel
def order_by_person(person: Ints, people: int) -> Ints:
    """The rows of each person in turn, in their given order. Rows of person -1 are left out."""
    starts = np.zeros(people + 1, np.int64)
    for one in person:
        if one >= 0:
            starts[one + 1] += 1
    for one in range(people):
        starts[one + 1] += starts[one]
    order = np.empty(starts[people], np.int64)
    for row, one in enumerate(person):
        if one >= 0:
            order[starts[one]] = row
            starts[one] += 1
    return order


@kernel
def number_sessions(person: Ints, time: Ints, gap: float) -> Ints:
    """Each row's session, counted from 0, for rows in order of person and time."""
    session = np.zeros(len(time), np.int32)
    for row in range(1, len(time)):
        session[row] = session[row - 1] + (person[row] != person[row - 1] or time[row] - time[row - 1] > gap)
    return session


def durations(session: Ints, time: Ints) -> Floats:
    """Seconds to the next row of the same session; NaN for a session's last."""
    seconds = np.full(len(time), np.nan)
    seconds[:-1] = np.where(session[1:] == session[:-1], np.diff(time), np.nan)
    return seconds
