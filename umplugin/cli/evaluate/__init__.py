"""umplugin evaluate"""

import click

from umplugin.cli.group import LazyGroup


@click.group("evaluate", cls=LazyGroup, package=__name__)
def command() -> None:
    """Measure an analysis on a course, beside its baselines."""
