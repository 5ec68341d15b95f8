"""A table as CSV, JSON or XLSX, holding only what the viewer may see."""

import csv
import json
from collections.abc import Callable, Iterable
from datetime import datetime
from difflib import get_close_matches
from io import BytesIO, StringIO
from typing import Any
from zoneinfo import ZoneInfo

from pydantic_core import to_json

from umplugin.core.catalogue import catalogue
from umplugin.core.errors import InputError
from umplugin.core.phrases import is_phrase, say
from umplugin.core.roster import PEOPLE
from umplugin.core.table import Table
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


def exported_table(name: str, more: Iterable[Table] = ()) -> Table:
    offered = {table.name: table for table in (*catalogue().values(), *more) if table.exported}
    if name.lower() not in offered:
        closest = get_close_matches(name, offered, n=1)
        cure = f"did you mean {closest[0]}?" if closest else f"choose from {', '.join(sorted(offered))}."
        raise InputError(f"There is no table {name}; {cure}")
    return offered[name.lower()]


def plain_rows(access: Access, table: Table, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """With times in ISO 8601 and phrases as text."""
    zone, translations = ZoneInfo(access.course.timezone), language(access.viewer.lang).translations

    def plain(column: str, cell: Any) -> Any:
        if column in table.times:
            # Migrated facts know only their day or week.
            known = cell and (access.course.digests or not table.facts)
            return datetime.fromtimestamp(cell, zone).isoformat() if known else None
        return said(cell)

    def said(cell: Any) -> Any:
        if is_phrase(cell) and (type(cell) is dict or all(map(is_phrase, cell))):
            return say(cell, translations)
        if type(cell) is dict:
            return {name: said(part) for name, part in cell.items()}
        return list(map(said, cell)) if type(cell) is list else cell

    worded = {column for row in rows for column, cell in row.items() if type(cell) in (dict, list)}
    changing = worded.union(table.times)
    return [row | {column: plain(column, row[column]) for column in changing} for row in rows]


def export_table(access: Access, table: Table, format: str = "csv", names: bool = False) -> bytes:
    """With `names`, each column of ids that has none gets one, as a page's download needs."""
    rows = plain_rows(access, table, access.rows(table))
    if names and rows and table.people and not table.has_name:
        known = {row["user"]: row["name"] for row in access.rows(PEOPLE)}
        rows = [
            row | {f"{column}_name": known.get(row[column], "") for column in table.people} for row in rows
        ]
    return written(rows, table, format)


def written(rows: list[dict[str, Any]], table: Table, format: str) -> bytes:
    if format == "json":
        return to_json(rows, indent=1) + b"\n"
    header = list(rows[0] if rows else table.columns)
    write: Callable[[list[list[Any]]], bytes] = _xlsx if format == "xlsx" else as_csv
    return write([header, *([_flat(cell) for cell in row.values()] for row in rows)])


def _flat(cell: Any) -> Any:
    if type(cell) not in (dict, list):
        return cell
    if isinstance(cell, list) and not any(isinstance(part, list | dict) for part in cell):
        return say(cell)
    return json.dumps(cell, ensure_ascii=False)


def as_csv(rows: list[list[Any]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode()


def _xlsx(rows: list[list[Any]]) -> bytes:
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
