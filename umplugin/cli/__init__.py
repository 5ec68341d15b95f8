"""The umplugin command. Each subcommand imports what is heavy inside its function."""

import atexit
import gc
import os
import sys

import click

from umplugin.cli import backups, demo, desk, evaluate, mine, person, results, run, settings, site, status
from umplugin.core.errors import InputError
from umplugin.core.processes import sweep_seldom
from umplugin.mining.cache import share_compiling

_COMMANDS = [
    *(desk.command, run.command, status.command, demo.command, mine.command, person.command),
    *(results.export, results.charts, results.render, backups.backup, backups.restore, evaluate.evaluate),
    *(site.setup, site.check, site.block, site.serve, settings.command),
]


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="umplugin")
def cli() -> None:
    """Learning analytics for Moodle. Try `umplugin demo` first."""


def main() -> None:
    # Stores and pages hold personal data.
    os.umask(0o077)
    # Courses are analysed side by side, on matrices too small to gain from threads.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    sweep_seldom()
    share_compiling()
    atexit.register(gc.freeze)
    try:
        cli(prog_name="umplugin")
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        click.echo(f"Error: {error.strerror or error}: {error.filename or 'check the disk'}.", err=True)
        sys.exit(2 if error.filename else 1)
