"""umplugin demo"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("demo")
@click.option(
    "--out", type=Path, default="umplugin-demo", show_default=True, metavar="DIR", help="Its folder."
)
@click.option("--serve", is_flag=True, help="Then serve it, to click through as a teacher, tutor or student.")
@click.option("--port", metavar="N", help="The port for --serve.")
@with_settings(port="serve.port")
def command(settings: "Settings", out: Path, serve: bool) -> None:
    """Analyse an invented course and write its pages.

    Its store is DIR/store unless --store is given. A store named in the settings is never used.
    """
    from umplugin.pipeline.demo import build_demo, demo_settings

    settings = demo_settings(settings, Path(click.get_current_context().params["store"] or out / "store"))
    click.echo("Analysing an invented course. The first time, compiling takes some seconds more.")
    site, page = build_demo(settings, out)
    click.echo(f"For its tables, try: umplugin export students --store {settings.store}")
    if serve:
        from umplugin.web.demo import serve_demo

        serve_demo(settings, site)
    else:
        click.echo(f"Open {page.absolute()}")
