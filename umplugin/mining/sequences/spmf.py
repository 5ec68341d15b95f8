"""SPMF's text formats: sequences in (`1 -1 5 -1 -2`), patterns out (`1 -1 5 -1 #SUP: 12`)."""

import codecs
from pathlib import Path
from typing import BinaryIO

import numpy as np

from umplugin.core.errors import InputError
from umplugin.mining.jit import kernel
from umplugin.mining.sequences.data import Ints, Patterns, Sequences

_NOT_A_NUMBER, _ITEMSET, _UNFINISHED = range(1, 4)
_FAULTS = {
    _NOT_A_NUMBER: "has something other than items, -1 and -2. Write each sequence as 1 -1 5 -1 -2, "
    "with whole numbers of up to 18 digits for items.",
    _ITEMSET: "has two items in one step, and this miner takes one event at a time. Put -1 after every item.",
    _UNFINISHED: "does not end with -2, so the file may be cut short. End every sequence with -2.",
}
_NEWLINE, _RETURN, _TAB, _SPACE, _MINUS, _ZERO, _HASH, _PERCENT, _AT = b"\n\r\t -0#%@"
_MOST_DIGITS = 18
_PATTERNS_A_WRITE = 4096


def read_sequences(path: Path, owners_path: Path | None = None) -> Sequences:
    """Read a sequence file and, if given, a file with one line for each sequence that names its owner."""
    text = np.frombuffer(_content(path) + b"\n", np.uint8)
    items, offsets, fault, at = _parse(text)
    if fault:
        line = len(text[: at + 1].tobytes().splitlines())
        raise InputError(f"Line {line} of {path} {_FAULTS[fault]}")
    if owners_path is None:
        return Sequences(items, offsets)
    names = [name for line in _content(owners_path).splitlines() if (name := line.strip())]
    if len(names) != len(offsets) - 1:
        raise InputError(
            f"{owners_path} has {len(names):,} owners for {len(offsets) - 1:,} sequences. "
            "Give one owner a line, in the order of the sequences, with no header."
        )
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return Sequences(items, offsets, np.array([numbers[name] for name in names], np.int64))


def write_patterns(patterns: Patterns, stream: BinaryIO) -> None:
    """Write one pattern a line."""
    step_end, support_mark = np.frombuffer(b" -1 ", np.uint8), np.frombuffer(b"#SUP: ", np.uint8)
    for first in range(0, len(patterns), _PATTERNS_A_WRITE):
        support = patterns.support[first : first + _PATTERNS_A_WRITE]
        offsets = patterns.offsets[first : first + _PATTERNS_A_WRITE + 1]
        stream.write(_format(patterns.items, offsets, support, step_end, support_mark).data)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from error


@kernel
def _parse(text: Ints) -> tuple[Ints, Ints, int, int]:
    """Items and offsets, then the first fault (0 for none) and its place. `text` ends with a newline."""
    items = np.empty(len(text) // 2 + 1, np.int64)
    offsets = np.empty(len(text) // 3 + 2, np.int64)
    offsets[0] = size = sequences = at = fault = 0
    in_step = in_sequence = False
    while at < len(text) and not fault:
        byte = text[np.uint64(at)]
        if byte in (_NEWLINE, _RETURN):
            fault = _UNFINISHED * in_sequence
            at += not fault
        elif byte in (_SPACE, _TAB):
            at += 1
        elif not in_sequence and (byte in (_HASH, _PERCENT, _AT)):
            while text[at] != _NEWLINE and text[at] != _RETURN:
                at += 1
        else:
            at += byte == _MINUS
            start, value = at, 0
            while _ZERO <= text[np.uint64(at)] <= _ZERO + 9:
                value = value * 10 + (text[np.uint64(at)] - _ZERO)
                at += 1
            if text[np.uint64(at)] > _SPACE or not 0 < at - start <= _MOST_DIGITS:
                fault = _NOT_A_NUMBER
            elif byte != _MINUS:
                fault = _ITEMSET * in_step
                items[size] = value
                size += 1
                in_step = in_sequence = True
            elif value == 1:
                in_step = False
            elif value == 2:
                sequences += 1
                offsets[sequences] = size
                in_step = in_sequence = False
            else:
                fault = _NOT_A_NUMBER
    return items[:size], offsets[: sequences + 1], fault, at


@kernel
def _format(items: Ints, offsets: Ints, support: Ints, step_end: Ints, support_mark: Ints) -> Ints:
    """The patterns as text, written from the end because digits come out last first."""
    text = np.empty((offsets[-1] - offsets[0] + len(support)) * (_MOST_DIGITS + 8), np.uint8)
    at = len(text)
    for pattern in range(len(support) - 1, -1, -1):
        at -= 1
        text[at] = _NEWLINE
        at = _prepend_number(text, at, support[pattern]) - len(support_mark)
        for place in range(len(support_mark)):
            text[np.uint64(at + place)] = support_mark[place]
        for step in range(offsets[pattern + 1] - 1, offsets[pattern] - 1, -1):
            at -= len(step_end)
            for place in range(len(step_end)):
                text[np.uint64(at + place)] = step_end[place]
            at = _prepend_number(text, at, items[step])
    return text[at:]


@kernel
def _prepend_number(text: Ints, at: int, number: int) -> int:
    rest, ten = np.uint64(number), np.uint64(10)
    while True:
        at -= 1
        text[np.uint64(at)] = rest % ten + np.uint64(_ZERO)
        rest //= ten
        if not rest:
            return at
