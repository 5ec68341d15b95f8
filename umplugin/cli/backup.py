"""umplugin backup"""

import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("backup")
@click.argument("file", type=Path)
@with_settings()
def command(settings: "Settings", file: Path) -> None:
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
