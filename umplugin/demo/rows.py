"""Collects the rows of a simulated site and hands out their ids."""

from typing import Any

import numpy as np
import pandas as pd

from umplugin.demo.schema import COLUMNS, LOG

_DTYPES = {"": "Int64", "tiny": "Int64", "real": "Float64", "char": "str", "text": "str"}


class Rows:
    def __init__(self) -> None:
        self._values: dict[str, dict[str, list[Any]]] = {
            table: {column.name: [] for column in columns}
            for table, columns in COLUMNS.items()
            if table != LOG
        }

    def next_id(self, table: str) -> int:
        return len(next(iter(self._values[table].values()))) + 1

    def add(self, table: str, **values: Any) -> int:
        """Add one row and return its id."""
        return int(self.add_many(table, 1, **values)[0])

    def add_many(self, table: str, count: int, **values: Any) -> np.ndarray:
        """Add rows from arrays, or from one value for all, and return their ids."""
        first = self.next_id(table)
        stored = self._values[table]
        defaults: dict[str, Any] = {column.name: column.default for column in COLUMNS[table]}
        for name, value in (defaults | values).items():
            is_many = isinstance(value, np.ndarray | pd.Series)
            stored[name].extend(value.tolist() if is_many else [value] * count)
        return np.arange(first, first + count)

    def add_context(self, level: int, instance: int, parent_path: str) -> tuple[int, str]:
        """Add a context below another, and return its id and path."""
        path = f"{parent_path}/{self.next_id('context')}"
        context = self.add(
            "context", contextlevel=level, instanceid=instance, path=path, depth=path.count("/")
        )
        return context, path

    def frames(self) -> dict[str, pd.DataFrame]:
        return {
            table: pd.DataFrame(
                {"id": np.arange(1, self.next_id(table))}
                | {c.name: pd.Series(values[c.name], dtype=_DTYPES[c.kind]) for c in COLUMNS[table]}
            )
            for table, values in self._values.items()
        }
