"""Sequential patterns and expected paths."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from umplugin.analysis.frames import Changes, Frame, frame_of, inputs_of, settings_of
from umplugin.core.errors import InputError
from umplugin.features.routes.moves import every_move
from umplugin.features.routes.settings import valid_paths
from umplugin.mining.sequences import Kind, Sequences, mine
from umplugin.mining.sequences.miner import DEFAULT_BUDGET


def mine_sequences(
    events: pd.DataFrame,
    *,
    min_count: int,
    kind: Kind = "frequent",
    sequence: str = "sequence",
    item: str = "item",
    owner: str | None = None,
    max_length: int | None = None,
    max_gap: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> pd.DataFrame:
    """The sequences of items that recur.

    events: A row an event. A sequence's rows are taken in the frame's order.
    min_count: Fewest sequences, or owners, with a pattern.
    kind: "frequent", "closed" or "maximal".
    sequence, item, owner: Column names. Each owner may number their sequences anew.
    max_length, max_gap, budget: Most items in a pattern, items between two of them, and patterns.
    Returns: pattern (a tuple of items) and support, commonest first.

    >>> found = mine_sequences(events.dropna(), min_count=20, sequence="user", max_length=2)
    """
    events = frame_of("events", events)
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
    events: pd.DataFrame, *, people: Frame = None, table: str = "patterns", settings: Changes = None
) -> pd.DataFrame:
    """The sequences of activities that many students share within a session (Donnellan and Pahl).

    events, people, settings: see `help(umplugin)`.
    table: "patterns", "pattern_limits", "route_students", "transitions", "material" or "progress".
    Returns: By default each maximal pattern, with its students, support and length.

    >>> found = find_patterns(events, people=people)
    """
    return inputs_of(settings, events=events, people=people).table_of("patterns", table)


def match_paths(
    events: pd.DataFrame,
    *,
    paths: Mapping[str, str],
    people: Frame = None,
    table: str = "paths",
    settings: Changes = None,
) -> pd.DataFrame:
    """How many students follow each expected path.

    events, people, settings: see `help(umplugin)`.
    paths: Expressions by name.
    table: "paths", "funnels", "path_students" or "unexplained".
    Returns: By default a row a path, whose `problems` names what fits no item.

    >>> found = match_paths(events, paths={"revise": '"Notes: *" ; "Quiz *"'})
    """
    if not isinstance(paths, Mapping):
        raise InputError("""paths maps names to expressions. Write it as {"main": "Notes ; Quiz"}.""")
    settings = settings_of(settings).model_copy(update={"paths": valid_paths(dict(paths))})
    return inputs_of(settings, events=events, people=people).table_of("paths", table)


def transition_matrix(
    events: pd.DataFrame, *, people: Frame = None, probabilities: bool = True, settings: Changes = None
) -> pd.DataFrame:
    """Every step within a session, from the row's activity to the column's, repeats and the course page too.

    events, people, settings: see `help(umplugin)`.
    probabilities: Whether each row adds up to 1, or holds counts.
    Returns: A square table. The setting `patterns.by` makes it one of actions.

    >>> found = transition_matrix(events, people=people)
    """
    moves = every_move(inputs_of(settings, events=events, people=people))
    stops = pd.Index(pd.unique(pd.concat([moves["source"], moves["target"]])))
    cells = moves.set_index(["source", "target"])["probability" if probabilities else "count"]
    return cells.unstack(fill_value=0).reindex(
        index=stops.rename("source"), columns=stops.rename("target"), fill_value=0
    )
