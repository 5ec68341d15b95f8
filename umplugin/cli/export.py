"""umplugin export"""

import sys
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings
from umplugin.errors import InputError

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("export")
@click.argument("name", metavar="TABLE")
@course_option
@click.option("--format", type=click.Choice(["csv", "json", "xlsx"], case_sensitive=False), default="csv")
@with_settings()
def command(settings: "Settings", name: str, course: str | None, format: str) -> None:
    """Write a result table, such as students or collaboration, to standard output."""
    from umplugin.phrases import say
    from umplugin.store import Store
    from umplugin.views.access import Access
    from umplugin.views.export import export_table, exported_table
    from umplugin.views.viewer import owner

    table = exported_table(name)
    if format == "xlsx" and sys.stdout.isatty():
        raise InputError(f"XLSX cannot be shown in a terminal; add > {table.name}.xlsx to the command.")
    store = Store(settings.store)
    with store.results.reading(store.results.choose(course)) as snapshot:
        assert snapshot
        access = Access(snapshot, store.typed, owner(settings.pages.language))
        if reason := access.why(table):
            click.echo(f"{table.name} is empty: {say(reason)}", err=True)
        click.echo(export_table(access, table, format), nl=False)
