"""umplugin status"""

import json
import sys
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("status")
@course_option
@click.option("--json", "as_json", is_flag=True, help="Write JSON, for monitoring.")
@with_settings()
def command(settings: "Settings", course: str | None, as_json: bool) -> None:
    """Show each course's freshness and last error. Exits with 1 if any has failed, is stale or waits."""
    from umplugin.store import Store
    from umplugin.store.health import damage_in
    from umplugin.store.progress import LAST_RUN
    from umplugin.store.status import UNHEALTHY, course_states, iso

    if Store.exists(settings.store) and (damage := damage_in(settings.store)):
        raise click.ClickException(damage)
    store = Store(settings.store)
    courses = course_states(store, settings.pages.stale_hours)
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
            click.echo("\n".join([f"\nThe last run ended at {iso(last['time'])}.", *last["summary"]]))
    sys.exit(int(any(row["state"] in UNHEALTHY for row in courses.values())))
