"""Each student's study habits in plain units, against results, and the term week by week."""

from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Floats
from umplugin.core.days import WEEK, date_of, day_of, midnight, monday_of
from umplugin.core.phrases import Phrase, phrase
from umplugin.features.habits import HABIT_RESULTS, TERM
from umplugin.features.habits.inputs import Outcome
from umplugin.features.habits.wording import STUDY
from umplugin.mining.habits.features import ActionLog
from umplugin.mining.habits.outcome import HABIT_ALPHA, habit_correlations
from umplugin.mining.significance import thirds

LONGEST_TERM = 60
Term = tuple[tuple[float, float], ...]


def study_table(inputs: Inputs, log: ActionLog) -> pd.DataFrame:
    """Of those who have come, indexed by their numbers."""
    now, came = log.time.max(), log.totals() > 0
    table = pd.DataFrame({"user": inputs.course.students, **log.habits.counts(now)})[came]
    # Being early compares a student with the class, so it needs a class.
    is_class = came.sum() >= inputs.settings.pages.min_class
    return table if is_class else table.assign(opened_early=None, handed_in_early=None)


def result_table(log: ActionLog, study: pd.DataFrame, outcome: Outcome) -> pd.DataFrame | Phrase:
    """The habits that can be tested, the most closely linked first."""
    measures, outcomes = log.habits.at(log.time.max())[study.index], outcome.values[study.index]
    rows: list[tuple[Any, ...]] = []
    for (habit, words), measure, (rho, p) in zip(
        STUDY.items(), measures.T, habit_correlations(measures, outcomes), strict=True
    ):
        sides = [side & ~np.isnan(measure) for side in thirds(outcomes)]
        if not np.isnan(p) and study[words.part].notna().all() and all(side.any() for side in sides):
            means = [study[name][side].mean() for side in sides for name in (words.part, words.whole)]
            rows.append((habit, p < HABIT_ALPHA, rho, p, *means, *map(np.sum, sides)))
    if rows:
        return pd.DataFrame(
            sorted(rows, key=lambda row: (not row[1], -row[2])), columns=HABIT_RESULTS.columns
        )
    return no_results(outcome)


def no_results(outcome: Outcome) -> Phrase:
    if np.isnan(outcome.values).all():
        return phrase(
            "There are no grades yet. This fills once students have a %(measure)s.", measure=outcome.measure
        )
    return phrase("Too few students have a result yet to say what works better.")


def term_of(inputs: Inputs, log: ActionLog) -> Term:
    """For each whole week from the one in which half the class had begun."""
    zone = inputs.course.timezone
    start = midnight(date_of(monday_of(day_of(log.start(), zone))), zone)
    weeks = min(int(min(log.time.max(), inputs.events.span[1] + WEEK) - start) // WEEK, LONGEST_TERM)
    week = (log.time - start) // WEEK
    came = np.zeros((weeks, log.students), bool)
    inside = (week >= 0) & (week < weeks)
    came[week[inside], log.student[inside]] = True
    times: Floats = (log.study.handed_in + log.study.origin[:, None]).ravel() if log.study else np.zeros(0)
    handed_in = np.sort(times).searchsorted(start + WEEK * np.arange(1, weeks + 1))
    return tuple(
        zip(came.mean(axis=1).round(3).tolist(), (handed_in / log.students).round(2).tolist(), strict=True)
    )


def term_table(own: Term, earlier: Term) -> pd.DataFrame:
    weeks = zip_longest(own, earlier, fillvalue=(None, None))
    return pd.DataFrame(
        [(week, *now, *then) for week, (now, then) in enumerate(weeks, 1)], columns=TERM.columns
    )
