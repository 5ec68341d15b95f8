"""What the evaluations share: their options, the stored course, and how figures are printed."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from umplugin.phrases import Unavailable

if TYPE_CHECKING:
    import pandas as pd

    from umplugin.analyses.study import Study
    from umplugin.settings import Settings

format_option = click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")


def report(
    settings: "Settings",
    course: str | None,
    format: str,
    evaluate: Callable[["Study"], "pd.DataFrame"],
    lines: Callable[["pd.DataFrame"], Iterable[str]],
) -> "pd.DataFrame | None":
    """Evaluate the stored course, and print the figures or why there are none."""
    from umplugin.pipeline.stored import stored_study

    try:
        table = evaluate(stored_study(settings, course))
    except Unavailable as reason:
        click.echo(f"There is nothing to evaluate. {reason}", err=format != "table")
        return None
    if format == "table":
        click.echo("\n".join(lines(table)))
    else:
        click.echo(table.to_csv(index=False).rstrip() if format == "csv" else table.to_json(orient="records"))
    return table
