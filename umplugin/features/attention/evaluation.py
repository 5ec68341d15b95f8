"""How well the attention list foresees who ends in the lowest third of grades."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs, StoredInputs
from umplugin.core.arrays import Floats, Mask
from umplugin.core.phrases import Unavailable
from umplugin.features.attention import ATTENTION, ranking, student_signs
from umplugin.store.encoding import encode

PERCENTS = (25, 50)
LIST, CLICKS, ABSENCE = "attention list", "click count", "days since last visit"


def stored_inputs_of(inputs: Inputs) -> StoredInputs:
    """What the attention list is given at the course's as-of time, without a store."""
    course, rows = inputs.course, encode(student_signs.analyse(inputs)).rows
    return StoredInputs(course.as_of, course.timezone, inputs.settings, inputs.entries, cache(rows))


def attention_of(inputs: Inputs) -> pd.DataFrame:
    return cast(pd.DataFrame, ranking.analyse(stored_inputs_of(inputs))[ATTENTION])


def evaluate_attention(inputs: Inputs, percents: Sequence[int] = PERCENTS) -> pd.DataFrame:
    """Each method's AUC, and the list's lead over it, with 95% bootstrap intervals.

    The cuts are percents of the span between the 1st and 99th percentile of student event times.
    """
    _ = inputs.events  # Says why, where there is no log or nobody has come.
    course, grades = inputs.course, inputs.outcome(undated=True)
    graded = ~np.isnan(grades) & ~course.people["suspended"].to_numpy()[course.is_student]
    low = _lowest_third(grades[graded])
    first, last = inputs.all_events.span
    rows = []
    for percent in percents:
        cut = int(first + (last - first) * percent / 100)
        early = replace(inputs, course=course.until(cut), results={})
        events, ranks = early.all_events, attention_of(early).set_index("user")["rank"]
        last_seen = np.zeros(len(grades))
        last_seen[events.student] = events.time
        risks = {
            LIST: -ranks.reindex(course.students).to_numpy(),
            CLICKS: -np.bincount(events.student, minlength=len(grades)),
            ABSENCE: cut - last_seen,
        }
        aucs = {name: _resampled_aucs(risk[graded], low, inputs) for name, risk in risks.items()}
        for name, auc in aucs.items():
            rows.append((percent, name, *_with_interval(auc), *_with_interval(aucs[LIST] - auc)))
    columns = ["percent", "method", "auc", "auc_low", "auc_high", "lead", "lead_low", "lead_high"]
    return pd.DataFrame(rows, columns=columns).assign(students=len(low), lowest_third=int(low.sum()))


def _lowest_third(grades: Floats) -> Mask:
    """Below the first tertile, or at it where so many share the lowest grade that nobody is below."""
    if len(np.unique(grades)) < 2:
        raise Unavailable("This needs final grades that differ between students. Add the grades.")
    return (grades < np.quantile(grades, 1 / 3)) | (grades == grades.min())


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
