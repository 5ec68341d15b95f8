"""Commands that write stored results out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings
from umplugin.core.errors import InputError

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command()
@click.argument("name", metavar="TABLE")
@course_option
@click.option("--format", type=click.Choice(["csv", "json", "xlsx"], case_sensitive=False), default="csv")
@with_settings()
def export(settings: "Settings", name: str, course: str | None, format: str) -> None:
    """Write a result table, such as students or collaboration, to standard output."""
    from umplugin.core.phrases import say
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


@click.command()
@click.option("--out", type=Path, required=True, metavar="DIR", help="The folder for the pages.")
@course_option
@with_settings()
def render(settings: "Settings", out: Path, course: str | None) -> None:
    """Write the stored results as static pages."""
    from umplugin.pipeline.static_pages import render_site
    from umplugin.store import Store

    store = Store(settings.store)
    courses = store.results.course_ids() if course is None else []
    click.echo(f"Open {render_site(store, settings, out, courses or [store.results.choose(course)])}")
