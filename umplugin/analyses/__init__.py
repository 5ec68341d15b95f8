"""Course in, tables out. Each analysis is a module with `analyse`, which may raise Unavailable."""

from collections.abc import Collection
from importlib import import_module
from typing import TYPE_CHECKING

from umplugin.phrases import Unavailable
from umplugin.tables import Results, catalogue

if TYPE_CHECKING:
    from umplugin.analyses.study import Clock, Study

# In order: an analysis may use the tables of those before it. `roster` must always run.
ANALYSES = (
    "roster",
    "sessions",
    "collaboration",
    "network",
    "patterns",
    "paths",
    "preferences",
    "recommendations",
    "profiles",
    "differences",
    "behaviours",
    "standing",
)
# These take a Clock, and are the only ones whose results depend on the as-of time.
CLOCKED = ("attention",)


def analyse_course(study: "Study", only: Collection[str] = ANALYSES) -> Results:
    for name in ANALYSES:
        if name in only:
            study.results.update(run_analysis(name, study))
    return study.results


def run_analysis(name: str, given: "Study | Clock") -> Results:
    try:
        return import_module(f"{__name__}.{name}").analyse(given)
    except Unavailable as missing:
        return {table: missing.reason for table in catalogue().values() if table.analysis == name}
