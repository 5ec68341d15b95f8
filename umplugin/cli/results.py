"""Commands that write stored results out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings
from umplugin.core.errors import InputError

if TYPE_CHECKING:
    from umplugin.core.table import Row, Table
    from umplugin.settings import Settings


@click.command()
@click.argument("name", metavar="TABLE")
@course_option
@click.option(
    "--format", type=click.Choice(["csv", "json", "xlsx", "graphml"], case_sensitive=False), default="csv"
)
@click.option(
    "--pseudonyms", is_flag=True, help="Codes for ids, and no names or notes. This is not anonymity."
)
@with_settings()
def export(settings: "Settings", name: str, course: str | None, format: str, pseudonyms: bool) -> None:
    """Write a table, such as students or events, to standard output. GraphML is for replies."""
    from umplugin.core.phrases import Unavailable, say
    from umplugin.features.campus import ACROSS
    from umplugin.pipeline import research
    from umplugin.store import Store
    from umplugin.views.access import Access
    from umplugin.views.export import exported_table, plain_rows, written
    from umplugin.views.viewer import owner

    table = exported_table(name, [*research.ON_REQUEST.values(), *ACROSS.values()])
    if format == "xlsx" and sys.stdout.isatty():
        raise InputError(f"XLSX cannot be shown in a terminal; add > {table.name}.xlsx to the command.")
    if format == "graphml" and table.name not in ("replies", "network", "positions"):
        raise InputError("Only the reply network can be written as GraphML: export replies.")
    store = Store(settings.store)
    if table.name in ACROSS:
        from umplugin.features.campus.totals import exported_rows
        from umplugin.pipeline.static_pages import owners_campus

        ids = store.results.course_ids() if course is None else [store.results.choose(course)]
        with owners_campus(store, settings, ids) as campus:
            rows = exported_rows(campus, table)
        rows = research.pseudonyms_of(store)(table, rows) if pseudonyms else rows
        return click.echo(written(rows, table, format), nl=False)
    with store.results.reading(id := store.results.choose(course)) as snapshot:
        assert snapshot
        access = Access(snapshot, store.typed, owner(settings.pages.language))

        def rows_of(table: "Table") -> list["Row"]:
            try:
                if table.name in research.ON_REQUEST:
                    rows = research.rows_on_request(table, settings, id)
                elif reason := access.why(table):
                    raise Unavailable(reason)
                else:
                    rows = plain_rows(access, table, access.rows(table))
            except Unavailable as missing:
                click.echo(f"{table.name} is empty: {say(missing.reason)}", err=True)
                return []
            return research.pseudonyms_of(store)(table, rows) if pseudonyms else rows

        click.echo(
            research.graphml(rows_of) if format == "graphml" else written(rows_of(table), table, format),
            nl=False,
        )


@click.command()
@click.option("--out", type=Path, required=True, metavar="DIR", help="The folder for the files.")
@course_option
@click.option("--student", metavar="ID", help="Draw this student's page instead of the class's.")
@with_settings()
def charts(settings: "Settings", out: Path, course: str | None, student: str | None) -> None:
    """Write each chart of the dashboard as an SVG file."""
    from umplugin.pipeline.figures import figures

    for name, svg in figures(settings, course, student):
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        (out / name).write_text(svg, "utf-8")
        click.echo(out / name)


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
