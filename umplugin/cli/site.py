"""Commands that set umplugin up beside a Moodle."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings
from umplugin.core.errors import InputError

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command()
@click.argument("source")
@click.option("--out", type=Path, default="umplugin-setup", show_default=True, metavar="DIR")
@with_settings()
def setup(source: str, settings: "Settings", out: Path) -> None:
    """Prepare an installation beside a Moodle, and print what is left for root.

    SOURCE is Moodle's config.php, or its database's URL. Nothing outside the folder is changed.
    """
    from umplugin.web.setup import write_setup

    steps = write_setup(source, settings, out)
    click.echo(f"Wrote the account's SQL, the settings, the cron line, the service and the block to {out}.")
    click.echo("\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1)))
    click.echo(f"Then delete {out}, which holds a password and the secret.")


@click.command()
@click.argument("source", required=False)
@with_settings()
def check(source: str | None, settings: "Settings") -> None:
    """Test the database, and print the SQL for a restricted account.

    SOURCE is a database URL or Moodle's config.php. The findings are SQL comments, so the whole
    output can be saved and given to `mariadb` or `psql`. Nothing is changed or stored.
    """
    from umplugin.sources.database.address import is_database
    from umplugin.sources.sites import open_site

    source = source or settings.source
    if not is_database(source):
        raise InputError(
            "Give `check` a database URL or the path of Moodle's config.php. Files need no check."
        )
    click.echo("\n".join(open_site(source, settings).report()))


@click.command()
@click.option("--out", type=Path, default="block_umplugin.zip", show_default=True, metavar="FILE")
@with_settings()
def block(settings: "Settings", out: Path) -> None:
    """Write the Moodle block as a zip, ready to install."""
    from umplugin.web.block import write_zip

    write_zip(out)
    click.echo(f"Wrote {out}. Upload it under Site administration > Plugins > Install plugins.")


@click.command()
@click.option("--port", metavar="N", help="The port to listen on.  [default: 8642]")
@with_settings(port="serve.port")
def serve(settings: "Settings") -> None:
    """Serve the stored results to the Moodle block. Needs UMPLUGIN_SECRET."""
    from umplugin.web.app import create_app
    from umplugin.web.server import serve as listen

    listen(create_app(settings), settings.serve, lambda address: click.echo(f"Serving on {address}"))
