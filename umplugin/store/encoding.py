"""Result frames as JSON, one value for each table and person, so that a page fetches only what it shows."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from pydantic_core import from_json, to_json

from umplugin.core.phrases import Phrase
from umplugin.core.table import Results, Row, Table

if TYPE_CHECKING:
    import pandas as pd

ROWS_AT_A_TIME = 50_000


@dataclass
class Encoded:
    """Small and picklable: a worker hands this to the process that writes."""

    columns: dict[str, list[str]] = field(default_factory=dict)
    unavailable: dict[str, Phrase] = field(default_factory=dict)
    by_person: list[tuple[str, str, bytes]] = field(default_factory=list)
    facts: "dict[str, pd.DataFrame]" = field(default_factory=dict)
    # The packed Course, for `evaluate` and for showing a change at once.
    input: bytes | None = None

    def extend(self, other: "Encoded") -> None:
        self.columns |= other.columns
        self.unavailable |= other.unavailable
        self.by_person += other.by_person
        self.facts |= other.facts


def encode(results: Results) -> Encoded:
    encoded = Encoded()
    for table, frame in results.items():
        if isinstance(frame, dict):
            encoded.unavailable[table.name] = cast(Phrase, frame)
            continue
        columns = [*table.columns, *(name for name in frame.columns if name not in table.columns)]
        encoded.columns[table.name] = columns
        if table.facts:
            encoded.facts[table.name] = frame[columns]
            continue
        for user, parts in _by_person(table, frame, columns).items():
            encoded.by_person.append((table.name, user, b"[%s]" % b",".join(parts)))
    return encoded


def _by_person(table: Table, frame: "pd.DataFrame", columns: list[str]) -> dict[str, list[bytes]]:
    """Runs of rows as JSON without the outer brackets. Python's objects are large, hence the slices."""
    parts = defaultdict(list)
    for start in range(0, len(frame), ROWS_AT_A_TIME):
        part = frame.iloc[start : start + ROWS_AT_A_TIME] if len(frame) > ROWS_AT_A_TIME else frame
        cells = dict(zip(part.columns, part.to_numpy(object).T.tolist(), strict=True))
        values = {name: cells[name] for name in columns}
        owners = values[table.people[0]] if table.people else [""] * len(part)
        rows = defaultdict(list)
        for user, row in zip(owners, zip(*values.values(), strict=True), strict=True):
            rows[user].append(row)
        for user, own in rows.items():
            parts[user].append(dump(own)[1:-1])
    return parts


def rows_of(columns: list[str], values: Iterable[bytes]) -> list[Row]:
    return [dict(zip(columns, row, strict=True)) for value in values for row in from_json(value)]


def dump(value: Any) -> bytes:
    return to_json(value, inf_nan_mode="null", fallback=_plain)


def _plain(value: Any) -> Any:
    return None if type(value).__name__ == "NAType" else value.tolist()
