"""Turns CSV and JSON files, and data frames, into sheets."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, islice, zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from umplugin.core.errors import InputError
from umplugin.sources.files.opening import Content, damaged
from umplugin.sources.files.sheet import HEAD_ROWS, Sheet, Unrecognised
from umplugin.sources.files.vocabulary import names_people

# Arguments of csv.reader.
_Dialect = dict[str, Any]
_MOST_COLUMNS = 2000
# A table may have this many cells, or this many times those that are filled.
_ANY_TABLE, _MOST_SPARSE = 10_000_000, 100
_LONGEST_LINE = 1_000_000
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
    if not (width or any(map(names_people, start.splitlines()[:HEAD_ROWS]))):
        raise Unrecognised(f"{name} is not a table, an access log or a Moodle backup.")
    if not width:
        return _ragged_csv(name, content, encoding, dialect, 1)
    if width > _MOST_COLUMNS:
        raise Unrecognised(f"{name} has more than {_MOST_COLUMNS:,} columns.")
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

    sheet = Sheet.of(name, table_of(name, rows()), "line")
    # A short last row that lacks its line end, or holds it inside a quotation that never closes.
    short = any(last_row) and len(last_row) < width
    return replace(
        sheet, truncated=short and (last_line[-1] not in "\r\n" or last_row[-1].endswith(("\r", "\n")))
    )


def json_records(name: str, content: Content, encoding: str) -> list[Any]:
    """A list, Moodle's list of such lists, a record store's answer, or a record on each line.

    Numbers stay text.
    """
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode
    try:
        with open_text(content, encoding) as text:
            by_line = re.fullmatch(r"\s*\{.*\}\s*", text.readline(_LONGEST_LINE), re.DOTALL)
            text.seek(0)
            found = [decode(line) for line in text if line.strip()] if by_line else [decode(text.read())]
    except (json.JSONDecodeError, RecursionError):
        raise damaged(name) from None
    found = [each.get("statements", each) if isinstance(each, dict) else each for each in found]
    while found and all(
        isinstance(inner, list) and all(isinstance(each, list | dict) for each in inner) for inner in found
    ):
        found = [record for inner in found for record in inner]
    if not found:
        raise InputError(f"{name} has no rows. Choose wider filters for the download.")
    return found


def from_records(name: str, records: list[Any]) -> Sheet:
    """Each is an object, or a row without a header."""
    if all(isinstance(record, dict) for record in records):
        keys = list(dict.fromkeys(key for record in records[:1000] for key in record))
        rows = ([record.get(key) for key in keys] for record in records)
        return Sheet.of(name, table_of(name, chain([keys], rows)), "record")
    if not all(isinstance(record, list) for record in records):
        raise Unrecognised(f"{name} is JSON, but not a list of records.")
    return Sheet.of(name, table_of(name, records), "row")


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


def table_of(name: str, rows: Iterable[Sequence[object]]) -> pa.Table:
    """A block of rows at a time, so that few Python strings are alive at once."""
    blocks, rows, height, width, filled = [], iter(rows), 0, 1, 0
    while block := list(islice(rows, 2_000)):
        height, width = height + len(block), max(width, *map(len, block))
        filled += sum(map(bool, chain.from_iterable(block)))
        if width > _MOST_COLUMNS:
            raise Unrecognised(f"{name} has more than {_MOST_COLUMNS:,} columns.")
        if height * width > max(_ANY_TABLE, _MOST_SPARSE * filled):
            raise InputError(f"{name} is too large: nearly all of its cells are empty. Keep the table alone.")
        columns = list(zip_longest(*block, fillvalue="")) or [("",) * len(block)]
        texts = ([cell if type(cell) is str else _cell(cell) for cell in cells] for cells in columns)
        try:
            blocks.append(pa.table({str(n): pa.array(cells, pa.string()) for n, cells in enumerate(texts)}))
        except UnicodeEncodeError:
            raise damaged(name) from None
    table = pa.concat_tables(blocks, promote_options="default")
    return pa.table([column.fill_null("") for column in table.columns], names=table.column_names)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        # A spreadsheet stores a fraction of a day, which can fall just short of the second.
        return re.sub(r"\.\d+", "", str(value + timedelta(milliseconds=5)))
    return "" if value is None else str(value)
