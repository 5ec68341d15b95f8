"""The students' sessions as sequences of coded actions, after Bouchet and others."""

from dataclasses import dataclass

import numpy as np

from umplugin.analysis.inputs import Inputs
from umplugin.core.arrays import Ints
from umplugin.core.phrases import Phrase, Unavailable, phrase
from umplugin.features.differences.codes import code_actions, label
from umplugin.features.differences.qualifiers import QUALIFIERS
from umplugin.mining.traces import Traces

_WORDS = {word: text for qualifier in QUALIFIERS for word, text in qualifier.words.items()}


@dataclass(frozen=True)
class Step:
    """A code with its qualifiers: one item of a pattern."""

    code: str
    qualifiers: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.code}({','.join(self.qualifiers)})" if self.qualifiers else self.code

    @property
    def words(self) -> Phrase:
        words = label(self.code)
        for qualifier in self.qualifiers:
            words = phrase("%(action)s %(manner)s", action=words, manner=phrase(_WORDS[qualifier]))
        return words


def coded_steps(inputs: Inputs) -> tuple[Ints, Ints, list[Step]]:
    """The rows of `inputs.events` that have a code, the number of each one's step, and the steps."""
    coded = code_actions(inputs)
    rows = np.flatnonzero(coded.code >= 0)
    if not len(rows):
        raise Unavailable("Students have only moved between pages so far. This fills once they work.")
    code = coded.code[rows]
    key = code.copy()
    qualifiers = QUALIFIERS if inputs.settings.differences.qualifiers else ()
    for qualifier in qualifiers:
        key *= len(qualifier.words) + 1
        applies = np.array([qualifier.applies_to(name) for name in coded.names])[code]
        if applies.any():
            key[applies] += qualifier.judge(inputs, rows[applies])
    used = np.bincount(key) > 0
    shape = len(coded.names), *(len(qualifier.words) + 1 for qualifier in qualifiers)
    steps = [
        Step(
            coded.names[name], tuple([*q.words][v - 1] for q, v in zip(qualifiers, values, strict=True) if v)
        )
        for name, *values in zip(*np.unravel_index(np.flatnonzero(used), shape), strict=True)
    ]
    return rows, (np.cumsum(used, dtype=np.int32) - 1)[key], steps


def coded_traces(inputs: Inputs) -> tuple[Traces, list[Step]]:
    """Sessions owned by student numbers, and the steps that their items stand for."""
    rows, items, steps = coded_steps(inputs)
    events = inputs.events
    opens = np.diff(events.session[rows], prepend=-1) != 0
    if inputs.settings.differences.condense:
        kept = opens | (np.diff(items, prepend=-1) != 0)
        rows, items, opens = rows[kept], items[kept], opens[kept]
    first, last = events.span
    progress = np.clip((events.time[rows] - first) * (100 / max(last - first, 1)), 0, 100).round()
    starts = np.flatnonzero(opens)
    offsets = np.append(starts, len(rows))
    return Traces(items, offsets, events.student[rows[starts]], progress.astype(np.uint8)), steps
