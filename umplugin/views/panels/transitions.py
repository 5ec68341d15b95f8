"""A map of the commonest moves from one activity straight to the next."""

from collections import Counter
from typing import Any

from umplugin.tables import Row
from umplugin.tables.routes import STUDENT_TRANSITIONS
from umplugin.views.stops import stops
from umplugin.views.view import View


def context(view: View) -> dict[str, Any]:
    settings, known = view.settings.patterns, stops(view)
    moves: list[Row] = []
    mapped: set[int] = set()
    for move in view.remember("commonest moves", lambda: _commonest(view)):
        ends = {move["source"], move["target"]}
        if len(moves) < settings.transitions and len(mapped | ends) <= settings.map_activities:
            moves.append(move)
            mapped |= ends
    # In course order, so that an arrow pointing up is a step back.
    shown = sorted(mapped)
    return {
        "why": view.why(STUDENT_TRANSITIONS),
        "stops": [known[stop] for stop in shown],
        "moves": [move | {end: shown.index(move[end]) for end in ("source", "target")} for move in moves],
    }


def _commonest(view: View) -> list[Row]:
    """By the students who make each, so that one restless student does not draw the map."""
    times: Counter[tuple[int, int]] = Counter()
    students: Counter[tuple[int, int]] = Counter()
    for row in view.rows(STUDENT_TRANSITIONS):
        moves = dict(zip(zip(row["sources"], row["targets"], strict=True), row["counts"], strict=True))
        times.update(moves)
        students.update(moves.keys())
    return [
        {"source": move[0], "target": move[1], "count": times[move], "students": students[move]}
        for move in sorted(times, key=lambda move: (-students[move], -times[move], move))
    ]
