"""Spreadsheets. The library lays each sheet out as a full grid, so its extent is measured first."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook

from umplugin.core.errors import InputError
from umplugin.sources.files.formats import table_of
from umplugin.sources.files.opening import Content
from umplugin.sources.files.sheet import Sheet

# A file's sheets may span this many cells, or this many times those that it spells out.
_ANY_GRID, _MOST_SPARSE = 3_000_000, 10
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]{1,3})(\d{1,10})[^<>]*(?<!/)>""")
_ODS_PART = re.compile(rb"<table:(table-row|table-cell|covered-table-cell|table)(\s[^<>]*|/)?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
# Rows, columns, and the cells that are spelt out.
Extent = tuple[int, int, int]


def check_extent(name: str, archive: zipfile.ZipFile) -> None:
    if "xl/workbook.bin" in archive.namelist():
        raise InputError(
            f"{name} is a binary workbook, whose size cannot be checked. Save it as XLSX or CSV."
        )
    extents: list[Extent] = []
    for member in archive.namelist():
        if member == "content.xml" or (member.lower().startswith("xl/") and "sharedStrings" not in member):
            with archive.open(member) as xml:
                extents += _ods_extents(xml) if member == "content.xml" else [_xlsx_extent(xml)]
    if sum(rows * columns for rows, columns, _ in extents) > max(
        _ANY_GRID, _MOST_SPARSE * sum(each[2] for each in extents)
    ):
        rows, columns, _ = max(extents, key=lambda extent: extent[0] * extent[1])
        raise InputError(
            f"{name} is too large: it reaches to row {rows:,} and column {columns:,}, through "
            "stray or repeated cells. "
            "Copy the table alone into a new file."
        )


def _blocks(xml: IO[bytes]) -> Iterator[bytes]:
    """No tag is cut in two."""
    rest = b""
    while block := xml.read(4_000_000):
        whole, mark, rest = (rest + block).rpartition(b">")
        yield whole + mark


def _xlsx_extent(xml: IO[bytes]) -> Extent:
    height = count = 0
    letters: set[bytes] = set()
    for found in filter(None, map(_FILLED_CELL.findall, _blocks(xml))):
        columns, rows = zip(*found, strict=True)
        height, count = max(height, *map(int, set(rows))), count + len(found)
        letters.update(columns)
    widths = (
        sum((letter - 64) * 26**place for place, letter in enumerate(each.upper()[::-1])) for each in letters
    )
    return height, max(widths, default=0), count


def _ods_extents(xml: IO[bytes]) -> Iterator[Extent]:
    row = column = height = width = count = 0
    for tag, attributes in (found for block in _blocks(xml) for found in _ODS_PART.findall(block)):
        times = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
        if tag == b"table":
            yield height, width, count
            row = height = width = count = 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes:
                height, width, count = row, max(width, column), count + 1
    yield height, width, count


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
        Sheet.of(f"{name} ({title})" if len(grids) > 1 else name, table_of(name, rows), "row")
        for title, rows in grids.items()
        if rows
    ]
