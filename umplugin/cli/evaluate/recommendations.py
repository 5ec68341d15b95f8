"""umplugin evaluate recommendations"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from umplugin.cli.evaluate.report import format_option, report
from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    import pandas as pd

    from umplugin.settings import Settings


@click.command("recommendations")
@course_option
@format_option
@with_settings()
def command(settings: "Settings", course: str | None, format: str) -> None:
    """How often students went on to open a suggested item, beside four baselines."""
    from umplugin.analyses.recommendations.evaluation import evaluate

    report(settings, course, format, evaluate, lambda table: _lines(table, settings))


def _lines(table: "pd.DataFrame", settings: "Settings") -> Iterator[str]:
    yield "{:<20}{:>7}{:>8}{:>8}".format(*table.columns)
    for row in table.itertuples(index=False):
        yield "{:<20}{:>7.3f}{:>8}{:>8}".format(*row)
    used = settings.recommendations
    yield (
        f"A case is a student who, within {used.horizon_days:g} days of one of {used.cuts} cuts, "
        "opened something new that a classmate had."
    )
