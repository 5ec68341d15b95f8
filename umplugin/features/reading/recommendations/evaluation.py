"""Replays a course, to see how often students went on to open what each method would have suggested."""

from collections import Counter

import numpy as np
import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.analysis.running import analyse_course
from umplugin.core.days import DAY
from umplugin.core.phrases import Unavailable
from umplugin.features.reading.recommendations.scores import Scores
from umplugin.mining.neighbours import top_columns
from umplugin.mining.ranking import baselines

OURS = "umplugin"


def evaluate(inputs: Inputs) -> pd.DataFrame:
    """Each method's hits over all cuts, among students who then opened something that a classmate had.

    What was hidden at a cut is not on record, so every method chooses among what some student had opened.
    """
    settings = inputs.settings.recommendations
    _ = inputs.events  # Says why, where there is no log or nobody has come.
    begin, end = inputs.all_events.span
    first_opened = Scores(inputs).openings.first
    hits: Counter[str] = Counter()
    cases = 0
    for cut in np.linspace(0.2, 0.9, settings.cuts) * (end - begin) + begin:
        opened = first_opened <= cut
        candidates = opened.any(axis=0) & ~opened
        wanted = candidates & (first_opened <= cut + settings.horizon_days * DAY)
        if not wanted.any():
            continue
        cases += int(wanted.any(axis=1).sum())
        entries = [entry for entry in inputs.entries if entry.updated <= cut]
        past = Inputs(inputs.course.until(int(cut)), inputs.settings, entries)
        analyse_course(past, only=["preferences"])
        scores = Scores(past)
        ours = scores.matrix(np.full(opened.shape[1], len(opened)))
        for method, score in {**baselines(scores.openings, cut, settings.pool), OURS: ours}.items():
            best = top_columns(np.where(candidates, score, -np.inf), settings.count, -np.inf)
            hits[method] += int((np.take_along_axis(wanted, best, axis=1) & (best >= 0)).any(axis=1).sum())
    if not cases:
        raise Unavailable(
            "No student opened anything new after a classmate had. Try again later in the course."
        )
    rows = [(method, count / cases, count, cases) for method, count in hits.items()]
    return pd.DataFrame(rows, columns=["method", f"hit@{settings.count}", "hits", "cases"])
