"""A table as CSV, JSON or XLSX, holding only what the viewer may see."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from difflib import get_close_matches
from io import BytesIO, StringIO
from operator import itemgetter
from typing import Any
from zoneinfo import ZoneInfo

from pydantic_core import to_json

from umplugin.core.catalogue import catalogue
from umplugin.core.errors import InputError
from umplugin.core.phrases import is_phrase, say
from umplugin.core.roster import PEOPLE
from umplugin.core.table import Row, Table
from umplugin.views.access import Access
from umplugin.views.language import language

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# A spreadsheet runs a CSV cell that begins with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
XLSX_ROWS = 1_048_575
_NESTED = frozenset([dict, list])

Columns = dict[str, Sequence[Any]]


def exported_table(name: str, more: Iterable[Table] = ()) -> Table:
    offered = {table.name: table for table in (*catalogue().values(), *more) if table.exported}
    if name.lower() not in offered:
        closest = get_close_matches(name, offered, n=1)
        cure = f"did you mean {closest[0]}?" if closest else f"choose from {', '.join(sorted(offered))}."
        raise InputError(f"There is no table {name}; {cure}")
    return offered[name.lower()]


def plain_columns(access: Access, table: Table, rows: list[Row]) -> Columns:
    """With times in ISO 8601 and phrases as text."""
    zone, translations = ZoneInfo(access.course.timezone), language(access.viewer.lang).translations

    def said(cell: Any) -> Any:
        if is_phrase(cell) and (type(cell) is dict or all(map(is_phrase, cell))):
            return say(cell, translations)
        if type(cell) is dict:
            return {name: said(part) for name, part in cell.items()}
        return list(map(said, cell)) if type(cell) is list else cell

    def plain(name: str, cells: Sequence[Any]) -> Sequence[Any]:
        if name in table.times:
            # Migrated facts know only their day or week.
            known = set(filter(None, cells)) if access.course.digests or not table.facts else ()
            return list(
                map({time: datetime.fromtimestamp(time, zone).isoformat() for time in known}.get, cells)
            )
        return cells if _NESTED.isdisjoint(map(type, cells)) else list(map(said, cells))

    return {name: plain(name, cells) for name, cells in _columns(rows).items()}


def plain_rows(access: Access, table: Table, rows: list[Row]) -> list[Row]:
    return _rows(plain_columns(access, table, rows))


def export_table(access: Access, table: Table, format: str = "csv", names: bool = False) -> bytes:
    """With `names`, each column of ids that has none gets one, as a page's download needs."""
    columns = plain_columns(access, table, access.rows(table))
    if names and columns and table.people and not table.has_name:
        known = defaultdict(str, {row["user"]: row["name"] for row in access.rows(PEOPLE)})
        columns |= {f"{name}_name": list(map(known.__getitem__, columns[name])) for name in table.people}
    return _written(columns, table, format)


def written(rows: list[Row], table: Table, format: str) -> bytes:
    return _written(_columns(rows), table, format)


def _columns(rows: list[Row]) -> Columns:
    """A column at a time, most cells need not be looked at."""
    return {name: list(map(itemgetter(name), rows)) for name in (rows[0] if rows else ())}


def _rows(columns: Columns) -> list[Row]:
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _written(columns: Columns, table: Table, format: str) -> bytes:
    if format == "json":
        return to_json(_rows(columns), indent=1) + b"\n"
    flat = [
        [name, *(cells if _NESTED.isdisjoint(map(type, cells)) else map(_flat, cells))]
        for name, cells in (columns or dict.fromkeys(table.columns, ())).items()
    ]
    return _xlsx(list(zip(*flat, strict=True))) if format == "xlsx" else _csv(flat)


def _flat(cell: Any) -> Any:
    if type(cell) not in (dict, list):
        return cell
    if isinstance(cell, list) and not any(isinstance(part, list | dict) for part in cell):
        return say(cell)
    return json.dumps(cell, ensure_ascii=False)


def as_csv(rows: list[list[Any]]) -> bytes:
    return _csv(zip(*rows, strict=True))


def _csv(columns: Iterable[Sequence[Any]]) -> bytes:
    def harmless(cells: Sequence[Any]) -> Iterable[Any]:
        formulas = {
            cell: f"'{cell}"
            for cell in set(cells)
            if isinstance(cell, str) and cell.startswith(FORMULA_STARTS)
        }
        return map(formulas.get, cells, cells) if formulas else cells

    text = StringIO()
    csv.writer(text).writerows(zip(*map(harmless, columns), strict=True))
    return text.getvalue().encode()


def _xlsx(rows: Sequence[Sequence[Any]]) -> bytes:
    from xlsxwriter import Workbook

    if len(rows) - 1 > XLSX_ROWS:
        raise InputError("This table has more rows than a worksheet holds; export it as CSV.")
    file = BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(file, options) as book:
        sheet = book.add_worksheet()
        # XlsxWriter takes "{=...}" for an array formula whatever its options say.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()
