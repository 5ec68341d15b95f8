"""umplugin status"""

import json
import sys
import time
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from umplugin.cli.options import course_option, with_settings
from umplugin.core.keys import natural
from umplugin.core.phrases import say

if TYPE_CHECKING:
    from umplugin.settings import Settings
    from umplugin.store import Store

UNHEALTHY = ("failed", "stale", "waiting")


@click.command("status")
@course_option
@click.option("--json", "as_json", is_flag=True, help="Write JSON, for monitoring.")
@with_settings()
def command(settings: "Settings", course: str | None, as_json: bool) -> None:
    """Show each course's freshness and last error. Exits with 1 if any has failed, is stale or waits."""
    from umplugin.store import Store
    from umplugin.store.health import damage_in
    from umplugin.store.progress import LAST_RUN

    if Store.exists(settings.store) and (damage := damage_in(settings.store)):
        raise click.ClickException(damage)
    store = Store(settings.store)
    courses = _courses(store, settings.pages.stale_hours)
    last = store.results.state(LAST_RUN)
    if course is not None or not (courses or last):
        course = course if course in courses else store.results.choose(course)
        courses = {course: courses[course]}
    if as_json:
        click.echo(json.dumps(list(courses.values()), indent=1))
    else:
        line = "{course:<8} {state:<9} {checked:<25}  {name}"
        click.echo(line.format(course="Course", state="State", checked="Up to date at", name="Name"))
        for row in courses.values():
            click.echo(line.format_map(row | {"checked": row["checked"] or "never"}).rstrip())
            for remark in filter(None, (row["error"], row["note"])):
                click.echo(f"{'':9}{remark}")
        if last:
            click.echo("\n".join([f"\nThe last run ended at {_iso(last['time'])}.", *last["summary"]]))
    sys.exit(int(any(row["state"] in UNHEALTHY for row in courses.values())))


def _courses(store: "Store", stale_hours: float) -> dict[str, dict[str, Any]]:
    from umplugin.store.progress import CHOSEN_COURSES
    from umplugin.store.records import MISSING, noted

    results, rows = store.results, {}
    # None where the courses come from files, which no run is expected to renew.
    chosen = results.state(CHOSEN_COURSES)
    missing = noted(store.typed, MISSING)
    for id in sorted({*missing, *results.progress(), *results.course_ids(), *(chosen or ())}, key=natural):
        progress, info = results.progress_of(id), results.info(id)
        # After --as-of, results are as old as the time that they show.
        checked = min(progress.checked, info.as_of) if info and chosen is not None else progress.checked
        states = {
            "missing": id in missing,
            "unchosen": chosen is not None and id not in chosen and not progress.error,
            "failed": progress.error,
            "expired": progress.expired,
            "waiting": not info,
            "stale": chosen is not None and time.time() - checked > 3600 * stale_hours,
            "fresh": True,
        }
        rows[id] = {
            "course": id,
            "name": info.name if info else "",
            "state": next(state for state, holds in states.items() if holds),
            "checked": _iso(checked),
            "error": progress.error,
            "note": f"No students. {say(info.why_no_students)}" if info and info.why_no_students else "",
        }
    return rows


def _iso(moment: float) -> str | None:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds") if moment else None
