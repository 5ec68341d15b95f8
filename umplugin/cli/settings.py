"""umplugin settings"""

import json
import re
from operator import attrgetter
from typing import TYPE_CHECKING

import click

from umplugin.cli.options import with_settings
from umplugin.core.errors import InputError

if TYPE_CHECKING:
    from umplugin.settings import Settings


@click.command("settings")
@click.argument("text", default="")
@with_settings()
def command(settings: "Settings", text: str) -> None:
    """Show each setting whose key holds TEXT, with its meaning and its value in force."""
    from pydantic_core import to_jsonable_python

    from umplugin.settings.load import setting_fields

    found = [(key, field) for key, field in setting_fields() if text.casefold() in key]
    if not found:
        raise InputError(f"No setting has {text!r} in its key. `umplugin settings` shows them all.")
    for key, field in found:
        value = to_jsonable_python(attrgetter(key)(settings))
        shown = "(hidden)" if value and not field.repr else json.dumps(value, ensure_ascii=False)
        shown = re.sub(r"://[^/]*@", "://(hidden)@", shown)
        click.echo(f"{key} = {shown}\n    {field.description}")
