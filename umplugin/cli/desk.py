"""umplugin open"""

import webbrowser
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import as_of_option, course_option, time_of, with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("open")
@click.argument("files", nargs=-1, type=Path, metavar="[FILE]...")
@course_option
@as_of_option
@click.option("--timezone", metavar="ZONE", help="The course's time zone, such as Europe/Madrid.")
@click.option("--port", default=0, metavar="N", help="The port to listen on.  [default: any that is free]")
@click.option("--browser/--no-browser", default=True, help="Open the link, or only print it.")
@with_settings(timezone="timezone")
def command(
    settings: "Settings",
    files: tuple[Path, ...],
    course: str | None,
    as_of: str | None,
    port: int,
    browser: bool,
) -> None:
    """Analyse a course's files, and open its live dashboard on this machine.

    Later files of the same course continue it. Without any, it opens what was read before.
    """
    from umplugin.pipeline.request import Request
    from umplugin.views.language import language
    from umplugin.web.desk import Desk
    from umplugin.web.door import Door
    from umplugin.web.local import LOOPBACK
    from umplugin.web.server import HANG_UP_FACTOR, serve

    with TemporaryDirectory() as private:
        (dropped := Path(private, "files")).mkdir()
        desk = Desk(Request(settings, course, time_of(as_of)), dropped)
        if files:
            click.echo("Reading the files. The first time, compiling takes some seconds more.")
            report = desk.take(files)
            click.echo("\n".join(report.courses()) if report else "The page has a question about the files.")
        words = language(settings.pages.language)
        door = Door(
            desk.app(), words.gettext("This link works once. For a new one, run umplugin open again.")
        )

        def announce(address: str) -> None:
            click.echo(f"Open {address}{door.link}\nThe link works once. Ctrl+C stops.")
            if browser:
                # Other users can read a command's arguments, but not this file.
                start = Path(private, "open.html")
                start.write_text(f'<meta http-equiv="refresh" content="0;url={escape(address + door.link)}">')
                Thread(target=webbrowser.open, args=[start.as_uri()], daemon=True).start()

        largest = settings.files.max_megabytes * 1_000_000 // HANG_UP_FACTOR
        serve(
            door,
            settings.serve.model_copy(update={"host": LOOPBACK, "port": port, "max_body_bytes": largest}),
            announce,
        )
