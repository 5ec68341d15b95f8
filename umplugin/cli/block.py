"""umplugin block"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("block")
@click.option("--out", type=Path, default="block_umplugin.zip", show_default=True, metavar="FILE")
@with_settings()
def command(settings: "Settings", out: Path) -> None:
    """Write the Moodle block as a zip, ready to install."""
    from umplugin.web.block import write_zip

    write_zip(out)
    click.echo(f"Wrote {out}. Upload it under Site administration > Plugins > Install plugins.")
