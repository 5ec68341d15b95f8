"""The demo: an invented site, read through the real Moodle source."""

from datetime import UTC, datetime
from pathlib import Path

from umplugin.core.errors import InputError, Stopped
from umplugin.demo import Site, simulate, write_sqlite
from umplugin.pipeline.report_folder import MARKER
from umplugin.pipeline.request import Request
from umplugin.pipeline.run import run
from umplugin.pipeline.static_pages import render_site
from umplugin.settings import Settings
from umplugin.settings.common import RunSettings
from umplugin.settings.moodle import MoodleSettings
from umplugin.sources.sites import open_site
from umplugin.store import Store
from umplugin.store.records import ORIGIN

DATABASE = "invented-moodle.sqlite"
STUDENTS = 60
# The eleventh week of thirteen, when a teacher can still act.
DAYS = 72
PATHS = {
    "The weekly routine": '"Notes: *" ; ["Slides: *"] ; "Chapter *" ; ("First *" | "Worked *" | "Going *")',
    "Revise, then take the quiz": '"Notes: *" ; "Quiz *"',
    "Read before asking": '"Announcements" ; "Notes: *" ; "Questions & answers"',
}


def demo_settings(settings: Settings, store: Path) -> Settings:
    """Without whatever was set for a real site."""
    own = {"store": store, "source": "", "timezone": "", "moodle": MoodleSettings(), "run": RunSettings()}
    return settings.model_copy(update=own | {"paths": PATHS | settings.paths})


def build_demo(settings: Settings, out: Path) -> tuple[Site, Path]:
    """The site, and the page to open."""
    if (out / MARKER).exists() and not (out / DATABASE).exists():
        raise InputError(f"{out} holds the pages of a real course. Give the demo another --out folder.")
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    (out / DATABASE).unlink(missing_ok=True)
    site = simulate(STUDENTS, days=DAYS, seed=settings.seed)
    url = write_sqlite(site, out / DATABASE)
    if Store.exists(settings.store):
        origins = Store(settings.store).typed.entries(course="", kind=ORIGIN)
        if [entry.value["site"] for entry in origins] != [open_site(url, settings).identifier]:
            raise InputError(f"{settings.store} is not the demo's store. Give the demo a folder of its own.")
    report = run([url], Request(settings, as_of=datetime.fromtimestamp(site.as_of - 1, UTC)))
    if report.failed:
        raise Stopped(" ".join(report.problems()))
    return site, render_site(Store(settings.store), settings, out, site.courses)
