"""The catalogue of result tables: every Table that a module of this package defines."""

import pkgutil
from functools import cache
from importlib import import_module

from umplugin.tables.table import Audience, Results, Row, Table

__all__ = ["Audience", "Results", "Row", "Table", "catalogue"]


@cache
def catalogue() -> dict[str, Table]:
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {
        table.name: table for module in modules for table in vars(module).values() if isinstance(table, Table)
    }
