"""umplugin restore"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("restore")
@click.argument("file", type=Path, required=False)
@click.option(
    "--without-backup", is_flag=True, help="Go on after typed.sqlite was lost, with only the erasures."
)
@with_settings()
def command(settings: "Settings", file: Path | None, without_backup: bool) -> None:
    """Bring back what people typed from a backup. Newer entries stay, and so does what was taken back."""
    from umplugin.privacy.restore import reopen, restore
    from umplugin.store.backup import reading_backup
    from umplugin.store.records import ORIGIN, noted

    if without_backup == bool(file):
        raise click.UsageError("Give either a FILE or --without-backup.")
    if file:
        with reading_backup(file) as backup:
            restored = restore(settings.store, backup)
    else:
        if not noted(reopen(settings.store).typed, ORIGIN):
            click.echo("The results held no copy of the erasures. Erase those people again.", err=True)
        restored = 0
    click.echo(f"Entries restored: {restored:,}. The next run brings the results up to date.")
