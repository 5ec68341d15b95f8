"""Sequential patterns and expected paths."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from umplugin.analyses import run_analysis
from umplugin.analyses.study import Study
from umplugin.api.frames import plain, study_of
from umplugin.errors import InputError
from umplugin.mining.sequences import Kind, Sequences, mine
from umplugin.mining.sequences.miner import DEFAULT_BUDGET
from umplugin.path_language.check import check
from umplugin.settings import Settings
from umplugin.tables import Table
from umplugin.tables.routes import PATHS, PATTERNS


def mine_sequences(
    events: pd.DataFrame,
    min_count: int,
    kind: Kind = "frequent",
    *,
    sequence: str = "sequence",
    item: str = "item",
    owner: str | None = None,
    max_length: int | None = None,
    max_gap: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> pd.DataFrame:
    """The patterns (tuples of items) and their support, commonest first.

    Each row is an event, and a sequence's rows are taken in the frame's order. `sequence`, `item` and
    `owner` name columns. With an owner, support counts owners, who may each number their sequences anew.
    """
    keys = [sequence] if owner in (None, sequence) else [str(owner), sequence]
    for column in (*keys, item):
        if column not in events:
            raise InputError(
                f"The frame has no column {column!r}. Name yours with sequence=, item= or owner=."
            )
        if events[column].hasnans:
            raise InputError(f"The column {column!r} has empty cells. Fill them in, or drop their rows.")
    numbers = events.groupby([events[key].array for key in keys], sort=False).ngroup().to_numpy()
    order = np.argsort(numbers, kind="stable")
    offsets = np.concatenate([[0], np.bincount(numbers).cumsum()])
    codes, labels = pd.factorize(events[item])
    owners = None if owner is None else pd.factorize(events[owner])[0][order[offsets[:-1]]]
    sequences = Sequences(codes[order], offsets, owners)
    found = mine(sequences, min_count, kind, max_length=max_length, max_gap=max_gap, budget=budget)
    patterns = Sequences(labels.to_numpy(object)[found.items], found.offsets).tuples()
    table = pd.DataFrame({"pattern": pd.Series(patterns, dtype=object), "support": found.support})
    return table.sort_values("support", ascending=False, kind="stable", ignore_index=True)


def find_patterns(
    events: pd.DataFrame, people: pd.DataFrame | None = None, *, settings: Settings | None = None
) -> dict[str, pd.DataFrame]:
    """The tables patterns, pattern_limits, route_students, transitions and material, from a plain log."""
    return _tables(PATTERNS, study_of(settings, events=events, people=people))


def match_paths(
    events: pd.DataFrame,
    paths: Mapping[str, str],
    people: pd.DataFrame | None = None,
    *,
    settings: Settings | None = None,
) -> dict[str, pd.DataFrame]:
    """The tables paths, funnels, path_students, unexplained and stray_route_students.

    `paths` maps names to expressions. The column `problems` names any of their atoms that fit no item.
    """
    for name, expression in paths.items():
        check(name, expression)
    settings = (settings or Settings()).model_copy(update={"paths": dict(paths)})
    return _tables(PATHS, study_of(settings, events=events, people=people))


def _tables(main: Table, study: Study) -> dict[str, pd.DataFrame]:
    """The main table, which must be available, and the others of its analysis that are."""
    results = run_analysis(main.analysis, study)
    return {
        table.name: plain(results, table)
        for table, found in results.items()
        if table is main or (table.exported and isinstance(found, pd.DataFrame))
    }
