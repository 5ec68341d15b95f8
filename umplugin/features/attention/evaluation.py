"""How well the attention list foresees who fails, or ends in the lowest third of grades."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats, Mask
from umplugin.core.phrases import Unavailable
from umplugin.features.attention.ranking import Ranking

PERCENTS = (25, 50)
LIST, CLICKS, ABSENCE = "attention list", "click count", "days since last visit"
_COLUMNS = "percent method auc auc_low auc_high lead lead_low lead_high students lowest_third time"
_COLUMNS += " flagged precision recall"


def evaluate_attention(
    inputs: Inputs, percents: Sequence[int] = PERCENTS, times: Sequence[int] = ()
) -> pd.DataFrame:
    """Each method's AUC among those enrolled at each cut, and the list's lead, with 95% bootstrap intervals.

    The cuts are the `times`, or percents of the span between the 1st and 99th percentile of student event
    times. For precision and recall, each baseline flags as many as the list does.
    """
    _ = inputs.events  # Says why, where there is no log or nobody has come.
    first, last = inputs.all_events.span
    cuts = [(round(100 * (time - first) / max(last - first, 1)), time) for time in times]
    rows = []
    for percent, cut in cuts or [
        (percent, int(first + (last - first) * percent / 100)) for percent in percents
    ]:
        early = inputs.at(cut)
        course, events = early.course, early.all_events
        grades = Inputs(
            replace(course, grades=inputs.course.grades), inputs.settings, inputs.entries
        ).outcome(undated=True)
        listed = Ranking(early).table(with_marks=True).set_index("user").reindex(course.students)
        graded = ~np.isnan(grades) & listed["rank"].notna().to_numpy()
        low = _poor(grades[graded], is_pass_or_fail(inputs))
        last_seen = np.zeros(len(grades))
        last_seen[events.student] = events.time
        risks = {
            LIST: -listed["rank"].to_numpy()[graded],
            CLICKS: -np.bincount(events.student, minlength=len(grades))[graded],
            ABSENCE: cut - last_seen[graded],
        }
        flagged = listed["flagged"].to_numpy()[graded].astype(bool)
        aucs = {name: _resampled_aucs(risk, low, inputs) for name, risk in risks.items()}
        for name, auc in aucs.items():
            found = low[flagged].sum() if name == LIST else _found_among(risks[name], low, flagged.sum())
            flags = flagged.mean(), found / flagged.sum() if flagged.any() else np.nan, found / low.sum()
            rows.append(
                (
                    percent,
                    name,
                    *_with_interval(auc),
                    *_with_interval(aucs[LIST] - auc),
                    len(low),
                    low.sum(),
                    cut,
                    *flags,
                )
            )
    frame = pd.DataFrame(rows, columns=_COLUMNS.split())
    zone = ZoneInfo(inputs.course.timezone)
    return frame.assign(
        time=[datetime.fromtimestamp(time, zone).isoformat() for time in frame["time"]],
        outcome="failing" if is_pass_or_fail(inputs) else "ending in the lowest third of grades",
    )


def is_pass_or_fail(inputs: Inputs) -> bool:
    return inputs.course.pass_or_fail and not inputs.outcome_item


def _found_among(risk: Floats, low: Mask, count: int) -> float:
    """How many of the `count` at most risk did poorly. Those who tie share the last places."""
    return float(pd.Series(low).groupby(risk).transform("mean").to_numpy()[np.argsort(-risk)[:count]].sum())


def _poor(grades: Floats, pass_or_fail: bool) -> Mask:
    """A fail; or below the first tertile, or the lowest grade where so many share it that nobody is."""
    if len(np.unique(grades > 0 if pass_or_fail else grades)) < 2:
        raise Unavailable("This needs final grades that differ between students. Add the grades.")
    return grades == 0 if pass_or_fail else (grades < np.quantile(grades, 1 / 3)) | (grades == grades.min())


def _resampled_aucs(risk: Floats, low: Mask, inputs: Inputs) -> Floats:
    """The AUC, then that of each resample. Every method gets the same resamples, so leads are paired."""
    random = np.random.default_rng(inputs.settings.seed)
    values, level = np.unique(risk, return_inverse=True)
    sides, aucs = (level[low], level[~low]), []
    for resample in range(inputs.settings.attention.resamples + 1):
        drawn = [side[random.integers(len(side), size=len(side))] if resample else side for side in sides]
        lows, others = (np.bincount(side, minlength=len(values)) / len(side) for side in drawn)
        aucs.append(lows @ (others.cumsum() - others / 2))
    return np.array(aucs)


def _with_interval(values: Floats) -> tuple[float, ...]:
    return values[0], *np.quantile(values[1:], [0.025, 0.975])
