"""umplugin restore"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("restore")
@click.argument("file", type=Path)
@with_settings()
def command(settings: "Settings", file: Path) -> None:
    """Bring back what people typed from a backup. Newer entries stay, and so do erasures."""
    from umplugin.privacy.erase import enforce, enforce_on_typed
    from umplugin.privacy.erasures import recorded
    from umplugin.store import Store
    from umplugin.store.backup import reading_backup, restore

    with reading_backup(file) as copy:
        store = Store(settings.store, create=True)
        known = recorded(store.typed)
        # On the copy, so that what was erased since the backup never enters the store.
        enforce_on_typed(copy, known)
        restored = restore(store.typed, copy.typed.entries())
    enforce(store, set(recorded(store.typed)).difference(known))
    click.echo(f"Entries restored: {restored:,}. The next run brings the results up to date.")
