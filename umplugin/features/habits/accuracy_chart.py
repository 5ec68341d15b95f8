"""The chart of `evaluate behaviours`."""

from collections.abc import Mapping, Sequence

from umplugin.views.language import language
from umplugin.views.render import environment

Lines = Mapping[str, Sequence[float]]


def accuracy_chart(percents: Sequence[int], methods: Lines, clusters: Lines) -> str:
    """An SVG document: each method's mean accuracy, and the rule classifier's in each cluster."""
    plots = {"Each method, mean over clusters": methods, "The rules, in each cluster": clusters}
    return (
        environment(language("en"))
        .get_template("habits/accuracy_chart.html")
        .render(percents=percents, plots=plots)
    )
