"""umplugin mine."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.mining.sequences import Kind
    from umplugin.settings import Settings


@click.command("mine")
@click.argument("file", type=Path)
@click.option("--min-count", type=int, required=True, metavar="N", help="Fewest sequences, or owners.")
@click.option(
    "--kind",
    type=click.Choice(["frequent", "closed", "maximal"]),
    default="frequent",
    show_default=True,
    help="Which patterns to write.",
)
@click.option("--owners", type=Path, metavar="FILE", help="One id a sequence; support then counts owners.")
@click.option("--max-length", type=int, metavar="N", help="Most items in a pattern.")
@click.option("--max-gap", type=int, metavar="N", help="Most events between two steps; 0 for none.")
@click.option("--budget", metavar="N", help="Most frequent patterns.  [default: patterns.mine_budget]")
@with_settings(budget="patterns.mine_budget")
def command(
    settings: "Settings",
    file: Path,
    min_count: int,
    kind: "Kind",
    owners: Path | None,
    max_length: int | None,
    max_gap: int | None,
) -> None:
    """Find the sequential patterns in a file of SPMF's format."""
    from umplugin.mining.sequences import mine
    from umplugin.mining.sequences.spmf import read_sequences, write_patterns

    sequences, budget = read_sequences(file, owners), settings.patterns.mine_budget
    patterns = mine(sequences, min_count, kind, max_length=max_length, max_gap=max_gap, budget=budget)
    write_patterns(patterns, sys.stdout.buffer)
