"""The evaluation of the classifier on a course."""

from collections.abc import Callable, Iterable

import pandas as pd

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.features.habits.inputs import action_log, outcome_of
from umplugin.mining.habits.evaluation import evaluate
from umplugin.views.language import language
from umplugin.views.render import environment


def evaluate_course(
    inputs: Inputs, study_habits: bool, progress: Callable[[list[Ints]], Iterable[Ints]] = iter
) -> pd.DataFrame:
    """Clusters are numbered as in the table `behaviours`; the halves by outcome are 1 (lower) and 2."""
    log, outcomes = action_log(inputs, study=study_habits), outcome_of(inputs).values
    table = evaluate(log, outcomes, inputs.settings.behaviours, inputs.settings.seed, progress=progress)
    return table.assign(cluster=table["cluster"] + 1)


def accuracy_chart(table: pd.DataFrame) -> str:
    """An SVG document: each method's mean accuracy, and the rule classifier's in each cluster."""
    means = table.groupby(["method", "percent"], sort=False)["accuracy"].mean().unstack(sort=False)
    own = table[table["method"] == "rules"].groupby("cluster")["accuracy"]
    clusters = {f"cluster {cluster}": values.tolist() for cluster, values in own}
    plots = {
        "Each method, mean over clusters": means.T.to_dict("list"),
        "The rules, in each cluster": clusters,
    }
    template = environment(language("en")).get_template("habits/accuracy_chart.html")
    return template.render(percents=means.columns.tolist(), plots=plots)
