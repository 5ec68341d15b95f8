"""A table of text cells from any kind of file, which remembers where each row stood."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umplugin.core.arrays import Ints
from umplugin.core.errors import InputError, Question
from umplugin.core.phrases import N_, Phrase, counted, phrase, say
from umplugin.sources.files.labels import Mask, constant, labelled, relabel, where

# A header may stand below this many rows of titles.
HEAD_ROWS = 30
_SHOWN = 10
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.? ?m\.?)?", re.IGNORECASE)
_DAY = re.compile(r"(?=.{5,40}$)(\D*\d+[./ -]\D*\d+[^:]*|\d\d?[ -][^\W\d]+\.?|[^\W\d]+ \d\d?)([ T]00:00:00)?")
_LENGTH = re.compile("duration|length|spent|taken|elapsed", re.IGNORECASE)
_ROUNDED = re.compile(r"\d[.,]\d{1,9}E\+1[1-9]")
_SPELT_AS_FLOAT = re.compile(r"\d+\.00?|\d(\.\d+)?[eE]\+[01]\d")
_NOBODY = re.compile(r"'?[-–—_.?]+|NULL|null|NA|NaN|nan|#?N/A|n/a|\\N")
_TRUE = re.compile(r"[1-9]\d*|t|true|yes", re.IGNORECASE)
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(,\d{3})+|( \d{3})+|\.\d{3})")

_WHICH = {
    "user": N_("Which column of %(file)s says who did it?"),
    "time": N_("Which column of %(file)s says when it was done?"),
    "item": N_("Which column of %(file)s says what was opened or done?"),
}

# Each fault with its rows and the column to quote.
Faults = dict[str, tuple[Mask, int | None]]
NO_TIME, NO_ID, NO_USER = N_("no readable time"), N_("no id"), N_("no user")
# The position of each column that a reader knows.
Columns = Mapping[str, int]


class Unrecognised(InputError):
    """A file of no kind that is read here. In a folder it is passed over."""

    # What would make it a table of events, if it has times.
    question: Question | None = None


class NoRows(InputError):
    """A table of a known kind with nothing in it."""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    table: pa.Table
    # Each row's position in `whole`, which has the titles and empty rows too.
    positions: Ints
    whole: pa.Table
    # What a person looks for in the file: a line of text, a row of a spreadsheet, or an entry.
    unit: str = "line"
    header: Sequence[str] = ()
    # Rows with more cells than the header, in which every cell is suspect.
    overlong: Mask | None = None
    truncated: bool = False
    notes: list[Phrase] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, table: pa.Table, unit: str) -> "Sheet":
        return cls(name, table, np.arange(table.num_rows), table, unit)

    def __len__(self) -> int:
        return int(self.table.num_rows)

    @cached_property
    def head(self) -> list[list[str]]:
        return [[clean(cell) for cell in row.values()] for row in self.table[:HEAD_ROWS].to_pylist()]

    def below(self, header_row: int) -> "Sheet":
        """The rows under a header (-1: there is none), less those that are empty."""
        if self.truncated:
            raise InputError(
                f"{self.name} is truncated: the row at {self.point_at(self.positions == self.positions[-1])} "
                "stops short, or has a quotation mark that never closes. Complete that row, or delete it."
            )
        header = self.head[header_row] if header_row >= 0 else [""] * self.table.num_columns
        body = self.table[header_row + 1 :]
        filled = np.zeros(body.num_rows, bool)
        for column in body.columns:
            filled |= _filled(column)
            if filled.all():
                break
        if not filled.any():
            raise NoRows(
                f"{self.name} has a header but no rows. Choose wider filters for the download "
                "(a forum export's date filters leave everything out unless they are switched off)."
            )
        sheet = replace(self, table=body, positions=self.positions[header_row + 1 :], header=header)
        sheet = sheet.only(filled)
        width = max((column + 1 for column, title in enumerate(header) if title), default=len(header))
        spilt = [_filled(column) for column in sheet.table.columns[width:]]
        return replace(sheet, overlong=np.logical_or.reduce(spilt) if spilt else None)

    def with_times_joined(self) -> "Sheet":
        """Where a column of dates stands beside one of times of day, each gets both."""

        def holds(pattern: re.Pattern[str], column: int) -> bool:
            cells = [row[column] for row in self.head if any(map(str.isdigit, row[column]))]
            return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)

        table, columns = self.table, range(self.table.num_columns)
        for clock in (
            n for n in columns if holds(_CLOCK, n) and not any(_LENGTH.search(row[n]) for row in self.head)
        ):
            for day in [n for n in (clock - 1, clock + 1) if n in columns and holds(_DAY, n)][:1]:
                dates = pc.replace_substring_regex(self.cells(day), "[ T]00:00:00$", "")
                both = pc.binary_join_element_wise(dates, self.cells(clock), " ")
                timed = pc.match_substring_regex(self.cells(clock), r"\d:\d")
                for column in (day, clock):
                    table = table.set_column(column, str(column), pc.if_else(timed, both, self.cells(column)))
        return self if table is self.table else replace(self, table=table)

    def only(self, rows: Mask) -> "Sheet":
        if rows.all():
            return self
        return replace(self, table=self.table.filter(rows), positions=self.positions[rows], overlong=None)

    def cells(self, column: int) -> pa.ChunkedArray:
        return self.table.column(column)

    def text(self, column: int | None) -> pd.Categorical:
        """A column without stray spaces; all empty if the file lacks it."""
        if column is None:
            return constant("", len(self))
        encoded = pc.dictionary_encode(self.cells(column)).combine_chunks()
        return labelled(encoded.indices.to_numpy(), [clean(cell) for cell in encoded.dictionary.to_pylist()])

    def ids(self, column: int | None) -> pd.Categorical:
        """A column of ids, as they were before a spreadsheet made 1085 into 1085.0, 1,085 or 1.085E+03."""
        cells = self.text(column)
        if (rounded := where(cells, _ROUNDED.fullmatch)).any():
            raise InputError(
                f"{self.name}: a spreadsheet has rounded the ids at {self.point_at(rounded, column)}. "
                "Use the file as it was downloaded."
            )
        return relabel(cells, _whole_number)

    def users(self, column: int) -> pd.Categorical:
        """A column of people's ids or names, with "" for a dash or another word for nobody."""
        return relabel(self.ids(column), lambda user: "" if _NOBODY.fullmatch(user) else user)

    def flags(self, column: int | None) -> Mask:
        """Where a column holds a number above zero, or a program's word for true."""
        return where(self.ids(column), _TRUE.fullmatch)

    def readable(self, faults: Faults, bad_share: float) -> Mask:
        """The rows with none of the faults."""
        if self.overlong is not None:
            faults = {N_("more cells than the header"): (self.overlong, None), **faults}
        good, found = np.ones(len(self), bool), []
        for fault, (rows, column) in faults.items():
            if (rows := rows & good).any():
                good &= ~rows
                found.append(fault_at(fault, self.place(rows, column)))
        bad = len(self) - int(good.sum())
        self.notes.extend(unreadable(self.name, bad, len(self), found, bad_share))
        return good

    def point_at(self, rows: Mask, column: int | None = None) -> str:
        return say(self.place(rows, column))

    def place(self, rows: Mask, column: int | None = None) -> Phrase:
        """Such as "lines 7, 9 ('n/a')"."""
        places = self.positions[rows][: _SHOWN + 1]
        if self.unit == "line":
            above = self.whole[: places[-1] + 1].columns
            breaks = sum(pc.count_substring_regex(cells, "\r\n|\r|\n").to_numpy() for cells in above)
            places = places + (np.cumsum(breaks) - breaks)[places]
        cell = "" if column is None else self.cells(column)[int(rows.argmax())].as_py()
        shown = numbered(self.unit, (places + (self.unit != "record")).tolist())
        return phrase("%(place)s (%(cell)s)", place=shown, cell=repr(cell[:40])) if cell.strip() else shown


def which_column(file: str, header: Sequence[str], role: str, cause: str) -> Question:
    """For the column `role` of a table of events."""
    cure = f"Name the column of the {role} in files.events.{role}: see docs/files.md."
    return Question(
        f"{cause} {cure}",
        phrase(_WHICH[role], file=file),
        f"files.events.{role}",
        {title: title for title in header if title},
    )


def numbered(unit: str, places: Sequence[int]) -> Phrase:
    num, listed = len(places), ", ".join(map(str, places[:_SHOWN]))
    shown = {
        "line": counted("line %(numbers)s", "lines %(numbers)s", num, numbers=listed),
        "row": counted("row %(numbers)s", "rows %(numbers)s", num, numbers=listed),
        "record": counted("record %(numbers)s", "records %(numbers)s", num, numbers=listed),
    }[unit]
    return phrase("%(place)s and more", place=shown) if num > _SHOWN else shown


def fault_at(fault: str, place: Phrase) -> Phrase:
    return phrase("%(fault)s at %(place)s", fault=phrase(fault), place=place)


def unreadable(file: str, bad: int, rows: int, faults: list[Phrase], bad_share: float) -> list[Phrase]:
    """The note on a file's unreadable rows, unless there are so many that it is refused."""
    if bad > bad_share * rows:
        raise InputError(
            f"{file}: {bad:,} of {rows:,} rows cannot be read: {say(faults)}. "
            "Correct them, or use the file as it was downloaded."
        )
    text = N_("%(file)s: unreadable rows left out: %(count)s (%(faults)s).")
    return [phrase(text, file=file, count=bad, faults=faults)] if bad else []


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.strip("\ufeff\u200b\x00").split()))


def _whole_number(id: str) -> str:
    if id.isdecimal():
        return id if id.isascii() else unicodedata.normalize("NFKC", id)
    if _SPELT_AS_FLOAT.fullmatch(id):
        return str(int(Decimal(id)))
    return re.sub(r"\D", "", id) if _IN_THOUSANDS.fullmatch(id) else id


def _filled(cells: pa.ChunkedArray) -> Mask:
    filled: Mask = pc.binary_length(cells).to_numpy() > 0
    return filled & ~pc.ascii_is_space(cells).to_numpy()
