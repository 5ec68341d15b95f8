"""umplugin render"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("render")
@click.option("--out", type=Path, required=True, metavar="DIR", help="The folder for the pages.")
@course_option
@with_settings()
def command(settings: "Settings", out: Path, course: str | None) -> None:
    """Write the stored results as static pages."""
    from umplugin.store import Store
    from umplugin.views.static import render_site

    store = Store(settings.store)
    courses = store.results.course_ids() if course is None else []
    click.echo(f"Open {render_site(store, settings, out, courses or [store.results.choose(course)])}")
