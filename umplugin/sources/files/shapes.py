"""Split texts into a wording and the numbers in it.

A million dates or log descriptions have only a few dozen wordings. Each wording is
understood once, in Python, and the numbers are then picked out as array columns.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from umplugin.core.arrays import Ints
from umplugin.mining.jit import kernel

MOST_NUMBERS = 9
# A wording's hash is a sum of its bytes with random weights, in which no step waits for the one before.
_WEIGHTS = np.random.default_rng(0).integers(2**64, size=1024, dtype=np.uint64)
_DIGITS = re.compile("[0-9]+")


@dataclass(frozen=True)
class Shapes:
    """``wordings[codes[i]]`` is text i with each number written as 0."""

    wordings: list[str]
    codes: Ints
    _numbers: Ints

    def numbers(self, places: list[int], missing: int = -1) -> Ints:
        """Each text's number at its wording's place; `missing` where the place is -1."""
        known = np.array([p if p < MOST_NUMBERS else -1 for p in places], np.int64)
        picked: Ints = _pick(self._numbers, self.codes, known, missing)
        return picked


def split_numbers(texts: pa.ChunkedArray) -> Shapes:
    hashes = np.empty(len(texts), np.uint64)
    numbers = np.zeros((len(texts), MOST_NUMBERS), np.int32)
    for rows, offsets, data in _buffers(texts):
        _scan(data, offsets, _WEIGHTS, hashes[rows], numbers[rows])
    codes, distinct = pd.factorize(hashes, size_hint=1024)
    examples = np.empty(len(distinct), np.int64)
    examples[codes] = np.arange(len(codes))
    wordings = [_DIGITS.sub("0", texts[row].as_py()) for row in examples]
    return Shapes(wordings, codes, numbers)


def place(match: re.Match[str] | None, group: str | int = 1) -> int:
    """Which of a wording's numbers a group matched, or -1."""
    if match is None or match[group] is None:
        return -1
    return match.string.count("0", 0, match.start(group))


def _buffers(texts: pa.ChunkedArray) -> Iterator[tuple[slice, Ints, NDArray[np.uint8]]]:
    start = 0
    for chunk in texts.chunks:
        if len(chunk):
            _, offsets, data = chunk.buffers()
            yield (
                slice(start, start + len(chunk)),
                np.frombuffer(memoryview(offsets).toreadonly(), np.int32, len(chunk) + 1, 4 * chunk.offset),
                np.frombuffer(memoryview(data or b"").toreadonly(), np.uint8),
            )
        start += len(chunk)


@kernel
def _scan(
    data: NDArray[np.uint8],
    offsets: Ints,
    weights: NDArray[np.uint64],
    hashes: NDArray[np.uint64],
    numbers: Ints,
) -> None:
    for row in range(len(hashes)):
        digest = length = np.uint64(0)
        at, end, found = np.int64(offsets[row]), np.int64(offsets[row + 1]), 0
        while at < end:
            byte: Any = np.int64(data[np.uint64(at)])
            at += 1
            if 48 <= byte <= 57:
                value = byte - 48
                while at < end and 48 <= data[np.uint64(at)] <= 57:
                    value = min(value * 10 + data[np.uint64(at)] - 48, 2**31 - 1)
                    at += 1
                if found < MOST_NUMBERS:
                    numbers[row, found] = value
                found += 1
                byte = 48
            digest += weights[length & np.uint64(1023)] * np.uint64(byte + 1)
            length += np.uint64(1)
        hashes[row] = digest


@kernel
def _pick(numbers: Ints, codes: Ints, places: Ints, missing: int) -> Ints:
    picked = np.empty(len(codes), np.int64)
    for row in range(len(codes)):
        column = places[codes[row]]
        picked[row] = numbers[row, column] if column >= 0 else missing
    return picked
