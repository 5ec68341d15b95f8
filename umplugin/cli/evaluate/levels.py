"""umplugin evaluate levels"""

from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("levels")
@course_option
@with_settings()
def command(settings: "Settings", course: str | None) -> None:
    """The size of each collaboration level, and how many were changed to agree with the grade."""
    from umplugin.phrases import say
    from umplugin.store import Store
    from umplugin.tables.collaboration import LEVEL_SIZES

    results = Store(settings.store).results
    with results.reading(results.choose(course)) as snapshot:
        assert snapshot
        if reason := snapshot.why(LEVEL_SIZES):
            click.echo(f"There are no levels. {say(reason)}")
            return
        rows = snapshot.rows(LEVEL_SIZES)
    total = {"level": "all", **{name: sum(row[name] for row in rows) for name in ("students", "changed")}}
    for row in [{name: name for name in total}, *rows, total]:
        click.echo("{level:<8}{students:>9}{changed:>9}".format(**row))
    click.echo("Changed: moved here from their EM cluster, so that level and grade agree.")
