"""Finds log rows that a program wrote under many people's ids at once. They would pass for visits."""

import numpy as np
import pandas as pd

from umplugin.core.arrays import Ints, Mask
from umplugin.core.phrases import N_

WRITTEN_IN_BULK = N_("written in bulk by a program")
# Rows of one event, each this close to the one before, are one batch.
BATCH_GAP_SECONDS = 30
# A person does something else this near to an event, and a program's rows stand alone.
COMPANY_SECONDS = 1800
FEWEST_PEOPLE = 3
# Where the event is one that people cause, such as a view, a class could be acting together. Half of it
# cannot do so within this time.
INSTANT_SECONDS = 2
FEWEST_IN_AN_INSTANT = 10
MOST_OF_DEEDS = 0.5


def bulk_rows(time: Ints, user: Ints, event: Ints, is_deed: Mask) -> Mask:
    """Users and events are numbers from 0. `is_deed` marks the events that are known to be people's doing."""
    bulk = np.zeros(len(time), bool)
    batch = _batches(time, user, event, np.flatnonzero(~is_deed), BATCH_GAP_SECONDS, FEWEST_PEOPLE)
    if not is_deed.any() or 2 * is_deed.sum() < len(time) - len(batch):
        return bulk  # Too few events were recognised to tell.
    crowd = max(FEWEST_IN_AN_INSTANT, int(np.count_nonzero(np.bincount(user))) // 2)
    if (time % 60).any() and (
        np.abs(time[crowd - 1 :] - time[: max(len(time) - crowd + 1, 0)]) <= INSTANT_SECONDS
    ).any():
        instants = _batches(time, user, event, np.flatnonzero(is_deed), 1, crowd)
        # Such rows are no program's if they are much of what people did.
        instants = instants if len(instants) < MOST_OF_DEEDS * is_deed.sum() else instants.iloc[:0]
        times = pd.Series(time[instants.index], instants.index).groupby(instants)
        batch = pd.concat(
            [batch, -1 - instants[times.transform("max") - times.transform("min") <= INSTANT_SECONDS]]
        )
    if len(batch):
        rows, company = batch.index.to_numpy(), is_deed.copy()
        company[rows] = False
        key = user.astype(np.int64) << 34 | time
        others = np.sort(key[company])
        alone = np.equal(*np.searchsorted(others, [key[rows] - COMPANY_SECONDS, key[rows] + COMPANY_SECONDS]))
        bulk[rows] = pd.Series(alone, batch.index).groupby(batch).transform("mean") > 0.5
    return bulk


def _batches(time: Ints, user: Ints, event: Ints, rows: Ints, gap: int, fewest: int) -> "pd.Series[int]":
    """By row, the number of its batch, if that has enough people."""
    rows = rows[np.lexsort((time[rows], event[rows]))]
    begins = (np.diff(event[rows], prepend=-1) != 0) | (np.diff(time[rows], prepend=0) > gap)
    batch = np.cumsum(begins, dtype=np.int64)
    large = np.bincount(batch)[batch] >= fewest
    rows, batch = rows[large], batch[large]
    people = np.bincount(np.unique(batch << 32 | user[rows]) >> 32)
    return pd.Series(batch, rows)[people[batch] >= fewest]
