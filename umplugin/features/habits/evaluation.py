"""The evaluation of the classifier on a course."""

from collections.abc import Callable, Iterable

import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.features.habits.inputs import action_log, outcome_of
from umplugin.mining.habits.evaluation import evaluate


def evaluate_course(inputs: Inputs, progress: Callable[[list[Ints]], Iterable[Ints]] = iter) -> pd.DataFrame:
    """Clusters are numbered as in the table `behaviours`; the halves by outcome are 1 (lower) and 2."""
    log, outcomes = action_log(inputs), outcome_of(inputs).values
    table = evaluate(log, outcomes, inputs.settings.behaviours, inputs.settings.seed, progress=progress)
    return table.assign(cluster=table["cluster"] + 1)
