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

    try:
        write_backup(Store(settings.store).typed, file)
    except sqlite3.DatabaseError as error:
        raise click.ClickException(f"Cannot write {file}: {error}. Check its disk and the store's.") from None
