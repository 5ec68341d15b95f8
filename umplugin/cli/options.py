"""The options that commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from umplugin.errors import InputError

course_option = click.option("--course", metavar="ID", help="The course's id.")


def with_settings(**aliases: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add --config, --set and --store, and pass the command `settings`.

    An alias turns one of the command's own options into a setting: `date_order="files.date_order"`.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @click.option("--config", type=Path, metavar="FILE", help="Settings file.  [default: umplugin.toml]")
        @click.option("--set", "assignments", multiple=True, metavar="KEY=VALUE", help="Change one setting.")
        @click.option("--store", metavar="DIR", help="The store's folder.  [default: umplugin-store]")
        @wraps(function)
        def command(config: Path | None, assignments: tuple[str, ...], **options: Any) -> None:
            from umplugin.settings.load import load_settings

            overrides = dict(map(_assignment, assignments))
            for option, key in {"store": "store", **aliases}.items():
                if (value := options.pop(option)) is not None:
                    overrides[key] = value
            function(settings=load_settings(config, overrides), **options)

        return command

    return decorate


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError("--set takes KEY=VALUE, such as --set moodle.prefix=mdl_.")
    return key.strip(), value
