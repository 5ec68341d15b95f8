"""The evaluation of the classifier on a course."""

from collections.abc import Callable, Iterable

import pandas as pd

from umplugin.analyses.behaviours.inputs import action_log, outcome_of
from umplugin.analyses.study import Study
from umplugin.mining.arrays import Ints
from umplugin.mining.habits.evaluation import evaluate


def evaluate_study(study: Study, progress: Callable[[list[Ints]], Iterable[Ints]] = iter) -> pd.DataFrame:
    """Clusters are numbered as in the table `behaviours`; the halves by outcome are 1 (lower) and 2."""
    log, outcomes = action_log(study), outcome_of(study).values
    table = evaluate(log, outcomes, study.settings.behaviours, study.settings.seed, progress=progress)
    return table.assign(cluster=table["cluster"] + 1)
