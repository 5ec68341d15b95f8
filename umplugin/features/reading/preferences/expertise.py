"""Each student's expertise in each topic: the level whose pages they prefer on average."""

import numpy as np
import pandas as pd

from umplugin.core.arrays import Floats, Ints, Mask
from umplugin.features.reading import LEVELS
from umplugin.features.reading.preferences.verdicts import is_informed


def expertise(fused: pd.DataFrame, topics: list[list[int]], levels: Ints, students: int) -> pd.DataFrame:
    """A row for each student and topic number in which they opened a page.

    A page of which nothing was observed is left out of the means: its preference is only the prior.
    Yes-or-no indicators often leave two levels equal; the one whose pages were read for longer then wins.
    """
    student, activity = fused["student"].to_numpy(), fused["activity"].to_numpy()
    by_activity = np.argsort(activity, kind="stable")
    rows_of = np.split(by_activity, np.searchsorted(activity[by_activity], np.arange(1, len(levels))))
    under = [rows_of[page] for pages in topics for page in pages]
    rows = np.concatenate([np.empty(0, np.intp), *under])
    sizes = np.array([sum(len(rows_of[page]) for page in pages) for pages in topics], np.intp)
    topic = np.repeat(np.arange(len(topics)), sizes)
    keys, group = np.unique(topic * students + student[rows], return_inverse=True)
    informed, preference = is_informed(fused)[rows], fused["preference"].to_numpy()[rows]

    seconds, level_of_row = fused["seconds"].to_numpy()[rows], levels[activity[rows]]

    def mean(values: Floats, counted: Mask) -> Floats:
        counted = counted & informed & np.isfinite(values)
        pages = np.bincount(group, counted)
        return (np.bincount(group, np.where(counted, values, 0)) / np.where(pages > 0, pages, np.nan)).round(
            4
        )

    means, times = (
        np.array([mean(values, level_of_row == level) for level in range(len(LEVELS))])
        for values in (preference, seconds)
    )
    leading = means == np.fmax.reduce(means)
    best = np.array(LEVELS)[np.where(leading, np.nan_to_num(times), -1).argmax(axis=0)]
    columns = {
        "student": keys % students,
        "topic": keys // students,
        "pages": np.bincount(group),
        "preference": mean(preference, informed),
        "level": np.where(np.isfinite(means).any(axis=0), best, ""),
    }
    return pd.DataFrame({**columns, **dict(zip(LEVELS, means, strict=True))})
