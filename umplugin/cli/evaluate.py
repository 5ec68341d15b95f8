"""umplugin evaluate"""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

import click

from umplugin.cli.options import course_option, with_settings
from umplugin.core.phrases import Unavailable

if TYPE_CHECKING:
    import pandas as pd

    from umplugin.analysis.inputs import Inputs
    from umplugin.settings import Settings

format_option = click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")


def report(
    settings: "Settings",
    course: str | None,
    format: str,
    measure: Callable[["Inputs"], "pd.DataFrame"],
    lines: Callable[["pd.DataFrame"], Iterable[str]],
) -> "pd.DataFrame | None":
    """Evaluate the stored course, and print the figures or why there are none."""
    from umplugin.pipeline.stored import stored_inputs

    try:
        table = measure(stored_inputs(settings, course))
    except Unavailable as reason:
        click.echo(f"There is nothing to evaluate. {reason}", err=format != "table")
        return None
    if format == "table":
        click.echo("\n".join(lines(table)))
    else:
        click.echo(table.to_csv(index=False).rstrip() if format == "csv" else table.to_json(orient="records"))
    return table


@click.group()
def evaluate() -> None:
    """Measure an analysis on a course, beside its baselines."""


@evaluate.command()
@course_option
@format_option
@click.option("--at", multiple=True, metavar="TIME", help="Judge the list at this time. It can be repeated.")
@with_settings()
def attention(settings: "Settings", course: str | None, format: str, at: tuple[str, ...]) -> None:
    """How well the attention list foresees poor results, beside click count and days since the last visit."""
    from umplugin.analysis.frames import seconds_of
    from umplugin.features.attention.evaluation import evaluate_attention

    def measure(inputs: "Inputs") -> "pd.DataFrame":
        local = settings.model_copy(update={"timezone": inputs.course.timezone})
        return evaluate_attention(inputs, times=[seconds_of(time, local) for time in at])

    report(settings, course, format, measure, _attention_lines)


def _attention_lines(table: "pd.DataFrame") -> Iterator[str]:
    from umplugin.features.attention.evaluation import LIST

    yield f"AUC for {table['outcome'].iat[0]}. Each baseline flags as many as the list does."
    for row in table.to_dict("records"):
        if row["method"] == LIST:
            yield "\nAt {time:.10}, {percent}% into the course".format_map(row)
            yield "{lowest_third} of {students} did poorly, and {flagged:.0%} were flagged".format_map(row)
            yield f"{'method':<23}{'AUC (95% interval)':<25}precision  recall  the list's lead (95% interval)"
        lead = "  {lead:+.3f} ({lead_low:+.3f} to {lead_high:+.3f})" if row["method"] != LIST else ""
        line = (
            "{method:<23}{auc:.3f} ({auc_low:.3f} to {auc_high:.3f}){precision:>12.2f}{recall:>8.2f}" + lead
        )
        yield line.format_map(row).replace("nan", "  -")


BARS = " ▁▂▃▄▅▆▇█"


@evaluate.command()
@course_option
@format_option
@click.option("--chart", type=click.File("w", "utf-8"), help="Draw accuracy over time in this SVG file.")
@click.option("--by-actions", is_flag=True, help="Use the paper's features on an LMS's log too.")
@with_settings()
def behaviours(
    settings: "Settings", course: str | None, format: str, chart: IO[str] | None, by_actions: bool
) -> None:
    """How early left-out students are placed in their cluster, beside the baselines."""
    from umplugin.features.habits.evaluation import accuracy_chart, evaluate_course

    table = report(
        settings,
        course,
        format,
        lambda inputs: evaluate_course(inputs, not by_actions, _with_progress),
        _behaviours_lines,
    )
    if chart and table is not None:
        chart.write(accuracy_chart(table))


def _with_progress(folds: list[Any]) -> Iterator[Any]:
    with click.progressbar(folds, label="Refitting", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar


def _behaviours_lines(table: "pd.DataFrame") -> Iterator[str]:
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


@evaluate.command()
@course_option
@with_settings()
def levels(settings: "Settings", course: str | None) -> None:
    """The size of each collaboration level, and how many were changed to agree with the grade."""
    from umplugin.core.phrases import say
    from umplugin.features.collaboration import LEVEL_SIZES
    from umplugin.store import Store

    results = Store(settings.store).results
    with results.reading(results.choose(course)) as snapshot:
        assert snapshot
        if reason := snapshot.why(LEVEL_SIZES):
            click.echo(f"There are no levels. {say(reason)}")
            return
        rows = snapshot.rows(LEVEL_SIZES)
    total = {"level": "all", **{name: sum(row[name] for row in rows) for name in ("students", "changed")}}
    for row in [{name: name for name in total}, *rows, total]:
        click.echo("{level:<8}{students:>9}{changed:>9}".format(**row))
    click.echo("Changed: moved here from their EM cluster, so that level and grade agree.")


@evaluate.command()
@course_option
@format_option
@with_settings()
def recommendations(settings: "Settings", course: str | None, format: str) -> None:
    """How often students went on to open a suggested item, beside four baselines."""
    from umplugin.features.reading.recommendations.evaluation import evaluate as hit_rates

    report(settings, course, format, hit_rates, lambda table: _recommendations_lines(table, settings))


def _recommendations_lines(table: "pd.DataFrame", settings: "Settings") -> Iterator[str]:
    yield "{:<20}{:>7}{:>8}{:>8}".format(*table.columns)
    for row in table.itertuples(index=False):
        yield "{:<20}{:>7.3f}{:>8}{:>8}".format(*row)
    used = settings.recommendations
    yield (
        f"A case is a student who, within {used.horizon_days:g} days of one of {used.cuts} cuts, "
        "opened something new that a classmate had."
    )
