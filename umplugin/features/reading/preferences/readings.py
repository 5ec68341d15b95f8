"""What was counted of each student's reading of each page that they opened."""

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Mask
from umplugin.features.reading import RATING, SIGNALS
from umplugin.features.reading.preferences.activities import Activities

_SAVING = ("print", "download")
_SIGNAL_FIELDS = ["seconds", "scrolls", "prints", "since", "until"]


def readings(inputs: Inputs, activities: Activities, is_material: Mask) -> pd.DataFrame:
    """In order of student and activity, with NaN for whatever could not be observed."""
    events, width = inputs.events, len(activities.ids)
    activity = activities.of_item[events.item]
    on_material = np.append(is_material, False)[activity]
    keys, row = np.unique(
        events.student[on_material] * np.int64(width) + activity[on_material], return_inverse=True
    )

    def spread(frame: pd.DataFrame, columns: list[str]) -> Floats:
        """Columns of a frame by user and item, laid out along `keys`."""
        values = np.full((len(keys) + 1, len(columns)), np.nan)
        if len(frame):
            student = inputs.course.students.get_indexer(frame["user"])
            page = activities.numbers(frame["item"])
            wanted = np.where(page >= 0, student * width + page, -1)
            values[pd.Index(keys).get_indexer(wanted)] = frame[columns].to_numpy(np.float64)
        return values[:-1].T

    signals = [{"user": entry.user, "item": entry.key, **entry.value} for entry in inputs.typed(SIGNALS)]
    ratings = [
        {"user": entry.user, "item": entry.key, "rating": entry.value} for entry in inputs.typed(RATING)
    ]
    visible, scrolls, prints, since, until = spread(pd.DataFrame(signals), _SIGNAL_FIELDS)
    signalled = np.isfinite(visible)

    saving = np.isin(inputs.actions, _SAVING)[events.action[on_material]]
    # Opening a file downloads it, whatever word a plain table has for that.
    saving |= (activities.frame["kind"] == "resource").to_numpy()[activity[on_material]]

    # The browser knows better than the log, so the log speaks only for times that signals don't cover.
    start, duration = events.time[on_material], events.duration[on_material]
    ended_before = start + duration <= since[row]
    by_log = ~signalled[row] | ended_before | (start > until[row])
    # A file is read elsewhere, and a log of days has no times at all.
    timed = by_log & np.isfinite(duration) & ~saving & events.has_clock
    seconds = np.bincount(row, np.where(timed, duration, 0)) + np.nan_to_num(visible)

    # A book's print view is logged, and then the browser reports the same printing.
    saves = np.fmax(np.bincount(row, saving), prints)
    logs_printing = (activities.frame["kind"] == "book").to_numpy()[keys % width]
    return pd.DataFrame(
        {
            "student": keys // width,
            "activity": keys % width,
            "seconds": np.where(signalled | (np.bincount(row, timed) > 0), seconds, np.nan),
            "fully_timed": np.bincount(row, by_log & ~timed) == 0,
            "scrolls": scrolls,
            "saves": np.where((saves > 0) | signalled | logs_printing, saves, np.nan),
            "mentions": spread(inputs.course.mentions, ["count"])[0],
            "rating": spread(pd.DataFrame(ratings), ["rating"])[0],
        }
    )
