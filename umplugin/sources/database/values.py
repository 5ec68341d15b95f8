"""A query's values in a Course's types, whatever types the database uses."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd

from umplugin.core.errors import InputError
from umplugin.sources.database.connection import Rows

# As seconds this is the year 5138; as milliseconds, 1973.
_TOO_LATE = 1e11


def typed_frame(origin: str, rows: Rows, defaults: Mapping[str, Any], timezone: str) -> pd.DataFrame:
    """Each column takes the type of its default, which also stands for NULL. Every integer is a time."""
    readers: dict[type, Any] = {
        str: str,
        int: partial(_seconds, ZoneInfo(timezone)),
        float: float,
        bool: _flag,
    }
    columns = {}
    for position, (name, default) in enumerate(defaults.items()):
        read = readers[type(default)]
        try:
            columns[name] = [default if row[position] is None else read(row[position]) for row in rows]
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{origin} returns a value of {name} that cannot be read ({error}). "
                "Return times as timestamps or epoch seconds, and flags as 0 or 1."
            ) from None
    return pd.DataFrame(columns)


def _seconds(zone: ZoneInfo, value: Any) -> int:
    if isinstance(value, str):
        value = int(value) if value.isdecimal() else datetime.fromisoformat(value)
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
        return int(moment.replace(tzinfo=moment.tzinfo or zone).timestamp())
    if value > _TOO_LATE:
        raise ValueError(f"{value} looks like milliseconds")
    return int(value)


def _flag(value: Any) -> bool:
    return bool(int(value))
