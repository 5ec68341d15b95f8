"""The options that commands share."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from umplugin.core.errors import InputError, Stopped
from umplugin.core.faults import log_fault, summary_of, trace_of

course_option = click.option("--course", metavar="ID", help="The course's id.")
as_of_option = click.option(
    "--as-of", metavar="TIME", help="Hide everything after this time, such as 2025-12-09T09:00."
)


def time_of(text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"--as-of cannot be {text!r}. Write it as 2025-12-09T09:00:00+01:00.") from None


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
            settings = load_settings(config, overrides)
            try:
                function(settings=settings, **options)
            except (InputError, OSError, click.ClickException, click.Abort):
                raise
            except Exception as error:
                raise click.ClickException(_cause(error, settings.store)) from None

        return command

    return decorate


def _cause(error: Exception, store: Path) -> str:
    from umplugin.store.health import explain

    if cause := str(error) if isinstance(error, Stopped) else explain(error, store):
        return cause
    log_fault("the command", trace_of(error))
    return summary_of(error)


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError("--set takes KEY=VALUE, such as --set moodle.prefix=mdl_.")
    return key.strip(), value
