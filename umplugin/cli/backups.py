"""Commands that copy what people typed, and bring it back."""

import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command()
@click.argument("file", type=Path)
@with_settings()
def backup(settings: "Settings", file: Path) -> None:
    """Copy what people typed, and the record of erasures, to FILE. A run can rebuild all the rest."""
    from umplugin.store import Store
    from umplugin.store.backup import write_backup
    from umplugin.store.health import typed_damage

    typed = Store(settings.store).typed
    if damage := typed_damage(settings.store):
        raise click.ClickException(damage)
    try:
        write_backup(typed, file)
    except sqlite3.DatabaseError as error:
        raise click.ClickException(f"Cannot write {file}: {error}. Check its disk.") from None


@click.command()
@click.argument("file", type=Path, required=False)
@click.option(
    "--without-backup", is_flag=True, help="Go on after typed.sqlite was lost, with only the erasures."
)
@with_settings()
def restore(settings: "Settings", file: Path | None, without_backup: bool) -> None:
    """Bring back what people typed from a backup. Newer entries stay, and so does what was taken back."""
    from umplugin.pipeline.privacy.restore import reopen
    from umplugin.pipeline.privacy.restore import restore as take_in
    from umplugin.store.backup import reading_backup
    from umplugin.store.records import ORIGIN, noted

    if without_backup == bool(file):
        raise click.UsageError("Give either a FILE or --without-backup.")
    if file:
        with reading_backup(file) as backup:
            restored = take_in(settings.store, backup)
    else:
        if not noted(reopen(settings.store).typed, ORIGIN):
            click.echo("The results held no copy of the erasures. Erase those people again.", err=True)
        restored = 0
    click.echo(f"Entries restored: {restored:,}. The next run brings the results up to date.")
