"""Turns CSV, JSON and spreadsheet files, and data frames, into sheets."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice, zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError, CalamineWorkbook

from umplugin.core.errors import InputError
from umplugin.sources.files.opening import Content, damaged
from umplugin.sources.files.sheet import Sheet, Unrecognised

# Arguments of csv.reader.
_Dialect = dict[str, Any]
_MOST_COLUMNS = 2000
# Arrow reads these as they are, with or without a byte-order mark.
_NATIVE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig")
csv.field_size_limit(2**31 - 1)


def from_csv(name: str, content: Content, encoding: str, start: str) -> Sheet:
    """`start` is the beginning of the text."""
    # MySQL puts a backslash before a quotation mark, where others double it.
    escape = "\\" if len(re.findall(r'\\"\w', start)) > start.count('""') else None
    dialects = [{"delimiter": mark, "escapechar": escape, "skipinitialspace": True} for mark in "\t;,|"]
    dialect, (_, width) = max(((each, _layout(start, each)) for each in dialects), key=lambda found: found[1])
    delimiter = str(dialect["delimiter"])
    if not 1 < width <= _MOST_COLUMNS:
        raise Unrecognised(f"{name} is not a table, an access log or a Moodle backup.")
    # Arrow is many times faster, but takes neither ragged rows nor a space before a quotation mark.
    mark = re.escape(delimiter)
    if not re.search(f'{mark} "', start) or re.search(f'{mark}"|"{mark}[^ ]', start):
        with suppress(pa.ArrowInvalid):
            table = _regular_csv(content, encoding, dialect, width)
            # A quotation mark that never closes makes one cell of all the rows below it.
            last = table.column(width - 1)[-1].as_py()
            swallowed = last.endswith(("\r", "\n")) and last.count(delimiter) >= width - 1
            return replace(Sheet.of(name, table, "line"), truncated=swallowed)
    return _ragged_csv(name, content, encoding, dialect, width)


def _layout(start: str, dialect: _Dialect) -> tuple[int, int]:
    """How many cells lie in rows of the commonest width, and that width."""
    rows = csv.reader(io.StringIO(start, newline=""), **dialect)
    widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
    return max(((count * width, width) for width, count in widths.items()), default=(0, 0))


def _regular_csv(content: Content, encoding: str, dialect: _Dialect, width: int) -> pa.Table:
    names = [str(column) for column in range(width)]
    with content() as stream:
        return pyarrow.csv.read_csv(
            stream,
            read_options(names, encoding),
            pyarrow.csv.ParseOptions(
                delimiter=dialect["delimiter"],
                escape_char=dialect["escapechar"] or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )


def read_options(names: list[str], encoding: str) -> pyarrow.csv.ReadOptions:
    native = encoding in _NATIVE_ENCODINGS
    return pyarrow.csv.ReadOptions(
        column_names=names, encoding="utf8" if native else encoding, use_threads=pa.cpu_count() > 1
    )


def open_text(content: Content, encoding: str, errors: str = "strict") -> io.TextIOWrapper:
    native = encoding in _NATIVE_ENCODINGS
    return io.TextIOWrapper(content(), "utf-8-sig" if native else encoding, errors, newline="")


def _ragged_csv(name: str, content: Content, encoding: str, dialect: _Dialect, width: int) -> Sheet:
    last_line, last_row = "", [""]

    def lines() -> Iterator[str]:
        nonlocal last_line
        with open_text(content, encoding) as text:
            for line in text:
                last_line = line
                yield line

    def rows() -> Iterator[list[str]]:
        nonlocal last_row
        for row in csv.reader(lines(), **dialect):
            last_row = row
            yield row

    sheet = Sheet.of(name, _table(name, rows()), "line")
    # A short last row that lacks its line end, or holds it inside a quotation that never closes.
    short = any(last_row) and len(last_row) < width
    return replace(
        sheet, truncated=short and (last_line[-1] not in "\r\n" or last_row[-1].endswith(("\r", "\n")))
    )


def from_json(name: str, content: Content, encoding: str) -> Sheet:
    """A list of records, or Moodle's list that holds such a list."""
    try:
        with open_text(content, encoding) as text:
            records = json.load(text)
    except (json.JSONDecodeError, RecursionError):
        raise damaged(name) from None
    if isinstance(records, list) and all(isinstance(inner, list) for inner in records):
        records = [record for inner in records for record in inner]
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise Unrecognised(f"{name} is JSON, but not a list of records.")
    if not records:
        raise InputError(f"{name} has no rows. Download it again with wider filters.")
    keys = list(dict.fromkeys(key for record in records[:1000] for key in record))
    rows = ([record.get(key) for key in keys] for record in records)
    return Sheet.of(name, pa.concat_tables([_table(name, [keys]), _table(name, rows)]), "record")


def from_workbook(name: str, content: Content) -> list[Sheet]:
    try:
        with content() as stream:
            book = CalamineWorkbook.from_filelike(stream)
        grids = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(False)
            for title in book.sheet_names
        }
    except CalamineError:
        raise InputError(f"{name} is damaged, has a password or is no spreadsheet. Save it as CSV.") from None
    return [
        Sheet.of(f"{name} ({title})" if len(grids) > 1 else name, _table(name, rows), "row")
        for title, rows in grids.items()
        if rows
    ]


def from_frame(name: str, frame: pd.DataFrame) -> Sheet:
    columns = []
    for title, values in frame.items():
        if isinstance(values.dtype, pd.DatetimeTZDtype):
            # Seconds since the epoch, since pandas writes out zoned times slowly.
            seconds = values.dt.tz_convert(None).dt.as_unit("s").astype("int64")
            values = seconds.astype("str").where(values.notna())
        elif pd.api.types.is_float_dtype(values) or pd.api.types.is_object_dtype(values):
            values = values.map(_cell, na_action="ignore")
        cells = pa.table({"cells": values.astype("str").fillna("")})["cells"].cast(pa.string())
        columns.append(pa.chunked_array([pa.array([str(title)]), *cells.chunks]))
    return Sheet.of(name, pa.table(columns, names=list(map(str, range(len(columns))))), "record")


def _table(name: str, rows: Iterable[Sequence[object]]) -> pa.Table:
    """A block of rows at a time, so that few Python strings are alive at once."""
    blocks, rows = [], iter(rows)
    while block := list(islice(rows, 20_000)):
        if max(map(len, block)) > _MOST_COLUMNS:
            raise Unrecognised(f"{name} has more than {_MOST_COLUMNS:,} columns.")
        columns = list(zip_longest(*block, fillvalue="")) or [("",) * len(block)]
        texts = ([cell if type(cell) is str else _cell(cell) for cell in cells] for cells in columns)
        blocks.append(pa.table({str(n): pa.array(cells, pa.string()) for n, cells in enumerate(texts)}))
    table = pa.concat_tables(blocks, promote_options="default")
    return pa.table([column.fill_null("") for column in table.columns], names=table.column_names)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        # A spreadsheet stores a fraction of a day, which can fall just short of the second.
        return re.sub(r"\.\d+", "", str(value + timedelta(milliseconds=5)))
    return "" if value is None else str(value)
