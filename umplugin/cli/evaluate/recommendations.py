"""umplugin evaluate recommendations"""

from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("recommendations")
@course_option
@with_settings()
def command(settings: "Settings", course: str | None) -> None:
    """How often students went on to open a suggested item, beside four baselines."""
    from umplugin.analyses.recommendations.evaluation import evaluate
    from umplugin.phrases import Unavailable
    from umplugin.pipeline.stored import stored_study

    try:
        table = evaluate(stored_study(settings, course))
    except Unavailable as reason:
        click.echo(f"There is nothing to measure. {reason}")
        return
    click.echo("{:<20}{:>7}{:>8}{:>8}".format(*table.columns))
    for row in table.itertuples(index=False):
        click.echo("{:<20}{:>7.3f}{:>8}{:>8}".format(*row))
    used = settings.recommendations
    click.echo(
        f"A case is a student who, within {used.horizon_days:g} days of one of {used.cuts} cuts, "
        "opened something new that a classmate had."
    )
