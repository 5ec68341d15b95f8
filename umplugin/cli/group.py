"""A group whose commands are the modules of a package, each loaded when it is called."""

import pkgutil
from importlib import import_module
from typing import Any

import click


class LazyGroup(click.Group):
    """A module is a command if it defines `command`."""

    def __init__(self, *args: Any, package: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in self._modules() if self.get_command(ctx, name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules():
            return None
        return getattr(import_module(f"{self.package}.{cmd_name}"), "command", None)

    def _modules(self) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(import_module(self.package).__path__)]
