"""Course in, tables out. Each analysis is a module with `analyse`, which may raise Unavailable."""

from collections.abc import Collection
from importlib import import_module
from typing import TYPE_CHECKING

from umplugin import options, prompts
from umplugin.phrases import Unavailable
from umplugin.tables import Results, catalogue
from umplugin.tables.calibration import ADOPTED, LABEL
from umplugin.tables.habits import CHOSEN_MODEL, GAIN_TESTS
from umplugin.tables.recommendations import RATING, SIGNALS
from umplugin.tables.routes import PATH_ENTRY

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
# The kinds of typed entry that any of them reads.
ENTRY_KINDS = (
    *(options.KIND, prompts.KIND, LABEL, ADOPTED, PATH_ENTRY),
    *(RATING, SIGNALS, GAIN_TESTS, CHOSEN_MODEL),
)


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
