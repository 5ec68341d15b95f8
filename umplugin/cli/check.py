"""umplugin check"""

from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings
from umplugin.errors import InputError

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command()
@click.argument("source", required=False)
@with_settings()
def command(source: str | None, settings: "Settings") -> None:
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
