"""Picks a few routes that are common, hang together and differ from one another."""

import numpy as np
import pandas as pd

from umplugin.features.routes.sequences import StopSequences
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.tree import Atom, Group
from umplugin.mining.path_matcher import Matcher

_PADDING = -1


def varied_routes(sequences: StopSequences, allowed: np.ndarray | None = None) -> list[tuple[int, ...]]:
    """From the frequent sequences, or the allowed ones, that visit no stop twice."""
    frequent = sequences.mined.frequent
    lengths = np.diff(frequent.offsets)
    if lengths.max(initial=0) < 2:
        return []
    filled = np.arange(lengths.max()) < lengths[:, None]
    grid = np.full(filled.shape, _PADDING)
    grid[filled] = frequent.items
    in_order = np.sort(grid, axis=1)
    usable = (lengths > 1) & ~((np.diff(in_order) == 0) & (in_order[:, 1:] != _PADDING)).any(axis=1)
    usable &= True if allowed is None else allowed
    grid, lengths, support = grid[usable], lengths[usable], frequent.support[usable]

    worth = support * (lengths - 1) * _cohesion(sequences, grid, lengths)
    return _pick(sequences, grid, worth) if len(grid) else []


def _pick(sequences: StopSequences, grid: np.ndarray, worth: np.ndarray) -> list[tuple[int, ...]]:
    """Greedily. Two routes share one stop at most, and what has been shown counts for less."""
    filled = grid != _PADDING
    # "Page, then file" in week after week is one finding. A stop of unknown kind is a kind of its own.
    kinds = pd.factorize(np.array([kind or stop for stop, kind in enumerate(sequences.stops.kinds)], object))[
        0
    ]
    shape = np.where(filled[:, 1:], kinds[grid[:, :-1]] * len(kinds) + kinds[grid[:, 1:]], _PADDING)
    stop_shown, shape_shown = np.zeros(grid.shape), np.zeros(shape.shape)
    routes: list[tuple[int, ...]] = []
    while len(routes) < sequences.settings.routes and len(worth):
        new_stops = (filled / (1 + stop_shown)).sum(axis=1) / filled.sum(axis=1)
        new_shapes = (filled[:, 1:] / (1 + shape_shown)).sum(axis=1) / filled[:, 1:].sum(axis=1)
        best = np.argmax(worth * new_stops**2 * new_shapes)
        routes.append(tuple(grid[best, filled[best]].tolist()))
        shared = np.isin(grid, routes[-1])
        stop_shown += shared
        shape_shown += np.isin(shape, shape[best])
        left = shared.sum(axis=1) < 2
        grid, filled, shape, worth, stop_shown, shape_shown = (
            values[left] for values in (grid, filled, shape, worth, stop_shown, shape_shown)
        )
    return routes


def _cohesion(sequences: StopSequences, grid: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """How surely one stop leads straight to the next: the geometric mean of the steps' cosines.

    A busy forum precedes and follows everything, so sequences through it are frequent by chance.
    """
    moves, counts = sequences.move_counts
    size = len(sequences.stops.ids)
    events = np.bincount(sequences.sessions.items, minlength=size)
    cosine = counts / np.sqrt(events[moves // size] * events[moves % size])
    steps = grid[:, :-1] * size + grid[:, 1:]
    at = np.minimum(np.searchsorted(moves, steps), len(moves) - 1)
    # A step that is never taken directly counts as much as the rarest that is.
    links = np.where(moves[at] == steps, cosine[at], cosine.min())
    return np.where(grid[:, 1:] == _PADDING, 1, links).prod(axis=1) ** (1 / (lengths - 1))


def route_tables(
    sequences: StopSequences, routes: list[tuple[int, ...]]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The routes, numbered from 1, and who takes each."""
    users = sequences.students.tolist()
    takers = []
    for number, route in enumerate(routes, 1):
        meanings = {Atom((str(stop),)): [stop] for stop in route}
        matcher = Matcher(build(Group(";", tuple(meanings))), meanings, len(sequences.stops.ids))
        done = matcher.progress(sequences.sessions, len(users), strict=False).steps == len(route)
        pattern = sequences.stops.spell(route)
        takers += [(users[student], number, pattern) for student in np.flatnonzero(done).tolist()]
    return (
        pd.DataFrame({"route": range(1, len(routes) + 1), "stops": list(map(list, routes))}),
        pd.DataFrame(takers, columns=["user", "route", "pattern"]),
    )
