"""A map of the commonest moves from one activity straight to the next."""

from typing import Any

from umplugin.tables import Row
from umplugin.tables.routes import STOPS, TRANSITIONS
from umplugin.views.stops import stops
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    settings, known = view.settings.patterns, stops(view)
    moves: list[Row] = []
    mapped: set[int] = set()
    number = {stop["label"]: number for number, stop in enumerate(view.rows(STOPS))}
    for row in view.rows(TRANSITIONS):
        move = row | {end: number[row[end]] for end in ("source", "target")}
        ends = {move["source"], move["target"]}
        if len(moves) < settings.transitions and len(mapped | ends) <= settings.map_activities:
            moves.append(move)
            mapped |= ends
    # In course order, so that an arrow pointing up is a step back.
    shown = sorted(mapped)
    return {
        "why": view.why(TRANSITIONS),
        "stops": [known[stop] for stop in shown],
        "moves": [move | {end: shown.index(move[end]) for end in ("source", "target")} for move in moves],
    }
