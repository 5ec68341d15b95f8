"""umplugin serve"""

from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("serve")
@click.option("--port", metavar="N", help="The port to listen on.  [default: 8642]")
@with_settings(port="serve.port")
def command(settings: "Settings") -> None:
    """Serve the stored results to the Moodle block. Needs UMPLUGIN_SECRET."""
    from umplugin.web.app import create_app
    from umplugin.web.server import serve

    serve(create_app(settings), settings.serve, lambda address: click.echo(f"Serving on {address}"))
