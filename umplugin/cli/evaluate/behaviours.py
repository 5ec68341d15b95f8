"""umplugin evaluate behaviours"""

import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

import click

from umplugin.cli.evaluate.report import format_option, report
from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    import pandas as pd

    from umplugin.settings import Settings

BARS = " ▁▂▃▄▅▆▇█"


@click.command("behaviours")
@course_option
@format_option
@click.option("--chart", type=click.File("w", "utf-8"), help="Draw accuracy over time in this SVG file.")
@with_settings()
def command(settings: "Settings", course: str | None, format: str, chart: IO[str] | None) -> None:
    """How early left-out students are placed in their cluster, beside the baselines."""
    from umplugin.analyses.behaviours.evaluation import evaluate_study
    from umplugin.views.accuracy_chart import accuracy_chart

    table = report(settings, course, format, lambda study: evaluate_study(study, _with_progress), _lines)
    if chart and table is not None:
        means = table.groupby(["method", "percent"], sort=False)["accuracy"].mean().unstack(sort=False)
        own = table[table["method"] == "rules"].groupby("cluster")["accuracy"]
        by_cluster = {f"cluster {cluster}": values.tolist() for cluster, values in own}
        chart.write(accuracy_chart(means.columns.tolist(), means.T.to_dict("list"), by_cluster))


def _with_progress(folds: list[Any]) -> Iterator[Any]:
    with click.progressbar(folds, label="Refitting", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar


def _lines(table: "pd.DataFrame") -> Iterator[str]:
    yield "Accuracy on left-out students, by the share of their actions seen\n"
    yield f"{'':<26}" + "".join(f"{percent:>5}%" for percent in table["percent"].unique()) + "  over time"
    for method, rows in table.groupby("method", sort=False):
        grid = rows.pivot(index=["cluster", "students"], columns="percent", values="accuracy")
        sizes = grid.index.get_level_values("students")
        names = [f"cluster {cluster}" for cluster in grid.index.get_level_values("cluster")]
        if method == "median-split tree":
            names = ["lower half", "upper half"]
        lines = [(f"{method}, mean", grid.mean())]
        lines += [
            (f"  {name} ({size})", row) for name, size, row in zip(names, sizes, grid.values, strict=True)
        ]
        lines += [(f"  all students ({sum(sizes)})", sizes.to_numpy() @ grid.values / sum(sizes))]
        for label, values in lines:
            bars = "".join(BARS[round(value * 8)] for value in values)
            yield f"{label:<26}" + "".join(f"{value:>6.2f}" for value in values) + f"  {bars}".rstrip()
    yield "\nThe mean is over clusters. The median-split tree predicts the half by outcome, and needs grades."
