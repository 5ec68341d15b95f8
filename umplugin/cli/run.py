"""umplugin run"""

import dataclasses
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import as_of_option, course_option, time_of, with_settings

if TYPE_CHECKING:
    from umplugin.pipeline.request import Request
    from umplugin.settings import Settings


@click.command("run")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@course_option
@as_of_option
@click.option("--timezone", metavar="ZONE", help="The course's time zone, such as Europe/Madrid.")
@click.option("--out", type=Path, metavar="DIR", help="Also write static pages into this folder.")
@click.option("--only", metavar="A,B", help="Run only these analyses, such as collaboration,patterns.")
@click.option("--minutes", metavar="N", help="Start no course after this long; the next run does the rest.")
@click.option("--workers", metavar="N", help="Courses to analyse at once.  [default: 2]")
@click.option("--scheduler", metavar="ADDRESS", help="Analyse on the workers of this Dask scheduler.")
@click.option(
    "--date-order", metavar="dmy|mdy|ymd", help="For files whose dates can be read in several ways."
)
@click.option("--year", metavar="YEAR", help="For files whose dates have no year: the earliest row's.")
@click.option("--replace", is_flag=True, help="Let the source take the place of another site or course.")
@click.option("--allow-purge", is_flag=True, help="Go on even if many people or courses would be purged.")
@click.option(
    "--verbose/--quiet",
    default=None,
    help="Print a summary, or only problems.  [default: quiet for a whole site under cron]",
)
@with_settings(
    timezone="timezone",
    only="run.analyses",
    minutes="run.minutes",
    workers="run.workers",
    scheduler="run.scheduler",
    date_order="files.date_order",
    year="files.year",
)
def command(
    settings: "Settings",
    sources: tuple[str, ...],
    course: str | None,
    as_of: str | None,
    out: Path | None,
    replace: bool,
    allow_purge: bool,
    verbose: bool | None,
) -> None:
    """Analyse a Moodle database (a URL or config.php), or the files of one course."""
    from umplugin.pipeline.request import Request
    from umplugin.pipeline.run import run
    from umplugin.sources.database.address import is_database

    def confirm(warning: str) -> bool:
        at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        return allow_purge or (at_terminal and click.confirm(f"{warning} Go on?"))

    sources = sources or tuple(filter(None, [settings.source]))
    request = Request(settings, course, time_of(as_of), replace, confirm)
    if sys.stderr.isatty() and verbose is not False:
        request = _with_progress(request)
    if out:
        from umplugin.pipeline.report_folder import check_folder

        check_folder(out, settings.store)
    report = run(sources, request)
    if verbose is None:
        verbose = bool(sys.stdout.isatty() or course or as_of or not is_database(sources[0]))
    if verbose:
        click.echo("\n".join(report.summary()))
    for problem in report.problems():
        click.echo(problem, err=True)
    if out and (report.current or not report.failed):
        from umplugin.pipeline.static_pages import render_site
        from umplugin.store import Store

        page = render_site(Store(settings.store), settings, out, request.track(report.current))
        if verbose:
            click.echo(f"Open {page}")
    sys.exit(report.exit_code)


def _with_progress(request: "Request") -> "Request":
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    bar = partial(track, description="Courses", console=console, transient=True)
    return dataclasses.replace(request, track=bar, stage=console.status)
