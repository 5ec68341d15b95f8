"""umplugin person"""

import json
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import course_option, with_settings
from umplugin.core.errors import InputError

if TYPE_CHECKING:
    from umplugin.settings import Settings
    from umplugin.store import Store

NOTHING = "The store holds nothing about {user}{where}. USER is the id in the tables' user column."


@click.group("person")
def command() -> None:
    """Export or erase what the store holds about one person."""


@command.command()
@click.argument("user")
@course_option
@with_settings()
def export(settings: "Settings", user: str, course: str | None) -> None:
    """Write all that is held about USER to standard output, as JSON."""
    from umplugin.pipeline.privacy.holdings import held_about
    from umplugin.store import Store

    store, user = Store(settings.store), _user(user)
    held = {id: held_about(store, user, id) for id in _courses(store, user, course)}
    click.echo(json.dumps({"user": user, "courses": held}, ensure_ascii=False, indent=1).encode())


@command.command()
@click.argument("user")
@course_option
@with_settings()
def erase(settings: "Settings", user: str, course: str | None) -> None:
    """Erase USER from one course or all. Only what they do from now on will be imported again."""
    from umplugin.pipeline.privacy import erase as erasing
    from umplugin.store import Store

    store, user = Store(settings.store), _user(user)
    courses = []
    with erasing.discarding_damaged_results(store):
        courses = _courses(store, user, course)
    # Unlike a request from Moodle, a command can wait for a large store to be rewritten.
    erasing.erase(store, user, course or erasing.ALL, however_large=True)
    if courses:
        click.echo(f"Erased {user} from course {', '.join(courses)}. Render any static pages again.")
    else:
        click.echo(f"Recorded: nothing that {user} has done until now will be imported.")


def _user(typed: str) -> str:
    if not typed.strip():
        raise InputError("USER is empty. Give the id in the tables' user column.")
    return typed.strip()


def _courses(store: "Store", user: str, course: str | None) -> list[str]:
    from umplugin.pipeline.privacy.holdings import courses_holding, people_held

    if course is not None and not (course and people_held(store, course)):
        store.results.choose(course)
    courses = [id for id in courses_holding(store, user) if course in (None, id)]
    if not courses:
        click.echo(NOTHING.format(user=user, where=f" in course {course}" if course else ""), err=True)
    return courses
