"""Categorical columns: work is done once for each distinct text, not once for each row."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umplugin.core.arrays import Ints, Mask

_NO_PERSON = re.compile(
    r"(?=.{4,60}$)((.*[ T,])?\d\d?:\d\d([:. +Z].*)?"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|\d{1,3}(\.\d{1,3}){3})"
)


def labelled(codes: NDArray[Any], labels: Sequence[str]) -> pd.Categorical:
    """The column `labels[codes]`. Labels may repeat."""
    distinct: dict[str, int] = {}
    merged = np.array([distinct.setdefault(label, len(distinct)) for label in labels], np.int32)
    if len(distinct) < len(labels):
        codes = merged.take(codes)
    return pd.Categorical.from_codes(codes, pd.Index(list(distinct), dtype="str"), validate=False)


def constant(label: str, rows: int) -> pd.Categorical:
    return labelled(np.zeros(rows, np.int8), [label])


def relabel(column: Any, label_of: Callable[[str], str]) -> pd.Categorical:
    column = pd.Categorical(column)
    return labelled(column.codes, [label_of(label) for label in column.categories.tolist()])


def where(column: Any, test: Callable[[str], object]) -> Mask:
    column = pd.Categorical(column)
    passed = np.array([bool(test(label)) for label in column.categories.tolist()], bool)
    if passed.sum() <= 4:
        # A few comparisons are faster than a look-up for each row.
        rows = np.zeros(len(column), bool)
        for code in np.flatnonzero(passed).tolist():
            rows |= column.codes == code
        return rows
    return passed.take(column.codes)


def combinations(*columns: Any) -> tuple[Ints, list[tuple[Any, ...]]]:
    """Each row's number among the distinct rows, and those rows, in order of appearance."""
    parts = [pd.Categorical(column) for column in columns]
    key, size = parts[0].codes.astype(np.int64), len(parts[0].categories)
    for part in parts[1:]:
        if size * len(part.categories) >= 2**62:
            key, size = pd.factorize(key)[0], len(key)
        key *= len(part.categories)
        key += part.codes
        size *= len(part.categories)
    codes, distinct = pd.factorize(key, size_hint=1024)
    rows = np.empty(len(distinct), np.intp)
    rows[codes] = np.arange(len(codes))
    return codes, list(zip(*(part.categories.take(part.codes[rows]).tolist() for part in parts), strict=True))


def from_numbers(numbers: Ints) -> pd.Categorical:
    """Ids as text, with "" for zero and below."""
    codes, distinct = pd.factorize(numbers, size_hint=1024)
    return labelled(codes, [str(number) if number > 0 else "" for number in distinct.tolist()])


def first_reason(rows: int, reasons: Mapping[str, Mask]) -> pd.Categorical:
    """For each row the first reason that holds, or ""."""
    codes = np.zeros(rows, np.int8)
    for code, holds in reversed(list(enumerate(reasons.values(), 1))):
        codes[holds] = code
    return labelled(codes, ["", *reasons])


def fold(text: str) -> str:
    """A header or a name without letter case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def lookup(words: Mapping[str, str]) -> dict[str, str]:
    """`{"time": "Hora|Heure"}` as a dictionary from each folded word to its key."""
    return {fold(word): key for key, listed in words.items() for word in listed.split("|")}


def is_no_person(texts: Collection[str]) -> bool:
    """Whether most are times, dates or network addresses."""
    return 2 * sum(bool(_NO_PERSON.fullmatch(text)) for text in texts) > len(texts)
