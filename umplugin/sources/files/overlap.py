"""Merges logs that overlap: no event is counted twice, and no real repeat is lost."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from umplugin.core.arrays import Ints, Mask
from umplugin.core.days import DAY
from umplugin.core.errors import InputError
from umplugin.sources.files.clocks import QUARTER
from umplugin.sources.files.labels import constant
from umplugin.sources.files.part import CoursePart

_TEXTS = ("user", "action", "item", "dropped")
_WHO, _DEED = ["user"], ["user", "action", "item"]
_SAMPLE = 500


def merge_events(parts: Sequence[CoursePart]) -> pd.DataFrame:
    """An event that one file has n times and another m times is kept max(n, m) times."""
    logs = [(part, _complete(part.frames["events"])) for part in parts]
    # Where two files hold an event, the one with seconds supplies it, else the first.
    logs.sort(key=lambda log: (log[0].is_earlier, _unit(log[1])))
    kept: list[Mask] = []
    for number, (part, events) in enumerate(logs):
        new = np.ones(len(events), bool)
        for (earlier_part, earlier), earlier_new in zip(logs[:number], kept, strict=True):
            # Without ids, what an event is depends on the file's language and columns.
            loose = not (part.has_ids and earlier_part.has_ids) and _same_moments(events, earlier)
            _check_clocks(earlier_part.file, earlier, part.file, events)
            unit = max(_unit(events), _unit(earlier))
            new[new] = ~_held(events[new], earlier[earlier_new], unit, _WHO if loose else _DEED)
        kept.append(new)
    frames = [events if new.all() else events[new] for (_, events), new in zip(logs, kept, strict=True)]
    if len(frames) == 1:
        return frames[0]
    frames.sort(key=lambda events: events["time"].to_numpy().min(initial=2**62))
    columns: dict[str, Any] = {name: union_categoricals([frame[name] for frame in frames]) for name in _TEXTS}
    columns |= {
        name: np.concatenate([frame[name] for frame in frames]) for name in ("time", "echo", "object")
    }
    return pd.DataFrame(columns, copy=False)


def _complete(events: pd.DataFrame) -> pd.DataFrame:
    defaults = {"dropped": constant("", len(events)), "echo": False, "object": -1}
    return events.assign(**{name: value for name, value in defaults.items() if name not in events})


def _unit(events: pd.DataFrame) -> int:
    return 1 if (events["time"].to_numpy()[:5000] % 60).any() else 60


def _shared_span(events: pd.DataFrame, other: pd.DataFrame, margin: int) -> Mask:
    times, others = events["time"].to_numpy(), other["time"].to_numpy()
    return (times >= others.min(initial=2**62) - margin) & (times <= others.max(initial=0) + margin)


def _identities(events: pd.DataFrame, columns: list[str] = _DEED) -> Ints:
    """A hash of who did what, to which a time can be added."""
    hashes = pd.util.hash_pandas_object(events[columns], index=False)
    return hashes.to_numpy().view(np.int64)


def _same_moments(events: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether, where the files overlap, nearly every event is one of someone busy then in the other too."""
    unit = max(_unit(events), _unit(other))
    return bool(_held(events, other, unit, _WHO).sum() > 0.9 * _shared_span(events, other, unit).sum())


def _held(events: pd.DataFrame, other: pd.DataFrame, unit: int, columns: list[str]) -> Mask:
    """Which events the other file has too, counting repeats."""
    held = _shared_span(events, other, unit)
    if held.any():
        mine, theirs = (
            pd.Series(_identities(frame, columns) + frame["time"].to_numpy() // unit)
            for frame in (events[held], other[_shared_span(other, events, unit)])
        )
        held[held] = mine.groupby(mine).cumcount() < mine.map(theirs.value_counts()).fillna(0)
    return held


def _check_clocks(file: str, events: pd.DataFrame, other_file: str, other: pd.DataFrame) -> None:
    """The same events in two time zones would all be counted twice."""
    sample = other[_shared_span(other, events, 0)]
    if len(sample) < 20:
        return
    sample = sample.iloc[:: max(len(sample) // _SAMPLE, 1)]
    events = events[_shared_span(events, sample, DAY)]
    known = pd.Index(_identities(events) + events["time"].to_numpy() // 60).unique()
    minutes = _identities(sample) + sample["time"].to_numpy() // 60
    shifts = sorted(range(-DAY, DAY + 1, QUARTER), key=abs)
    matches = [np.mean(known.get_indexer(pd.Index(minutes + shift // 60)) >= 0) for shift in shifts]
    best = int(np.argmax(matches))
    if matches[best] > matches[0] + 0.4:
        raise InputError(
            f"{file} and {other_file} hold the same events {abs(shifts[best]) / 3600:g} hours apart, so they "
            "were downloaded in different time zones. Use one person's downloads, or add the forum exports."
        )
