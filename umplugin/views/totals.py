"""Class tables worked out again for the students in view, so that a page and its download always agree."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from umplugin.tables import Row, Table
from umplugin.tables.recommendations import RECEPTION
from umplugin.tables.routes import (
    MATERIAL,
    MATERIAL_ITEMS,
    STOPS,
    STUDENT_MATERIAL,
    STUDENT_TRANSITIONS,
    TRANSITIONS,
)

Reader = Callable[[Table], list[Row]]


class Total(NamedTuple):
    # Whoever may see these rows about students may see their total.
    source: Table
    rows: Callable[[Reader], list[Row]]


def _material(rows: Reader) -> list[Row]:
    """The least opened first."""
    students = rows(STUDENT_MATERIAL)
    opened, barred = (_tally(students, column) for column in ("opened", "barred"))
    liked, skimmed = (_tally(rows(RECEPTION), column) for column in ("liked", "skimmed"))
    totals = [
        {"item": item["item"], "name": item["name"], "opened": opened[number], "students": able}
        | {"share": opened[number] / able, "liked": liked[item["item"]], "skimmed": skimmed[item["item"]]}
        | item
        for number, item in enumerate(rows(MATERIAL_ITEMS))
        if (able := len(students) - barred[number])
    ]
    return sorted(totals, key=lambda row: row["share"])


def _tally(students: list[Row], column: str) -> Counter[object]:
    return Counter(item for row in students for item in row[column])


def _transitions(rows: Reader) -> list[Row]:
    """By the students who make each, so that one restless student does not lead the list."""
    times: Counter[tuple[int, int]] = Counter()
    students: Counter[tuple[int, int]] = Counter()
    for row in rows(STUDENT_TRANSITIONS):
        moves = dict(zip(zip(row["sources"], row["targets"], strict=True), row["counts"], strict=True))
        times.update(moves)
        students.update(moves.keys())
    labels = [stop["label"] for stop in rows(STOPS)]
    return [
        {
            "source": labels[move[0]],
            "target": labels[move[1]],
            "count": times[move],
            "students": students[move],
        }
        for move in sorted(times, key=lambda move: (-students[move], -times[move], move))
    ]


TOTALS = {MATERIAL: Total(STUDENT_MATERIAL, _material), TRANSITIONS: Total(STUDENT_TRANSITIONS, _transitions)}
