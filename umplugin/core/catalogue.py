"""All that the features declare.

A feature's `__init__` holds each `Analysis`, `Table` and `EntryKind`, its SETTINGS by key, and its public
FUNCTIONS (names in its `functions.py`, or dotted). It imports nothing heavy: the rest loads on demand.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from types import ModuleType

from umplugin.core import roster
from umplugin.core.table import Analysis, Reader, Row, Table


@cache
def features() -> list[ModuleType]:
    return [
        import_module(f"umplugin.features.{name}") for name in import_module("umplugin.features").FEATURES
    ]


@cache
def catalogue() -> dict[str, Table]:
    return {
        each.name: each
        for module in (roster, *features())
        for each in vars(module).values()
        if isinstance(each, Table)
    }


@cache
def analyses() -> dict[str, Analysis]:
    """In the order in which they run."""
    declared = {
        each.name: replace(each, module=f"{feature.__name__}.{each.module}")
        for feature in features()
        for each in vars(feature).values()
        if isinstance(each, Analysis)
    }
    order = TopologicalSorter({name: (*each.needs, *each.uses) for name, each in declared.items()})
    return {name: declared[name] for name in order.static_order()}


def with_earlier(names: Iterable[str], optional: Collection[str] = ()) -> list[str]:
    """The analyses in order, with those that they need, and those of the `optional` ones that they use."""
    wanted = set(names)
    for name, analysis in reversed(analyses().items()):
        if name in wanted:
            wanted.update(analysis.needs, set(analysis.uses).intersection(optional))
    return [name for name in analyses() if name in wanted]


def affected_by(reads: Iterable[str]) -> set[str]:
    """The analyses that read these, and those that rest on them."""
    changed, names = set(reads), set[str]()
    for name, analysis in analyses().items():
        if changed.intersection(analysis.reads) or names.intersection((*analysis.needs, *analysis.uses)):
            names.add(name)
    return names


def summed(table: Table, reader: Reader) -> list[Row]:
    """The rows of a table that is `summed_from` another."""
    feature = ".".join(analyses()[table.analysis].module.split(".")[:3])
    return getattr(import_module(f"{feature}.totals"), table.name)(reader)
