"""From a course's mirrored log to its events."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from umplugin.phrases import N_
from umplugin.sources.moodle.log_rows import NO_USER, REASONS, numbers
from umplugin.sources.moodle.outline import HOME
from umplugin.sources.moodle_events import action_of, is_echo

_RESET = r"\core\event\course_reset_ended"
_BEFORE_RESET = N_("from before the course was reset")
_HOME_KEY = -1
_USUAL_DISTINCT = 1000


@dataclass(frozen=True)
class Events:
    frame: pd.DataFrame
    users: list[int]
    items: list[str]
    dropped: dict[str, int]
    # When the course was last reset, or 0.
    reset: int


def events_of(log: pa.Table, as_of: int, guests: list[int]) -> Events:
    log = log.slice(0, np.searchsorted(numbers(log, "time"), as_of, side="right"))
    event = log["event"].combine_chunks()
    names, codes = event.dictionary.to_pylist(), event.indices.to_numpy()
    time, actor = numbers(log, "time"), numbers(log, "actor")
    actor = np.where(np.isin(actor, guests), NO_USER, actor)

    resets = np.flatnonzero(codes == (names.index(_RESET) if _RESET in names else -1))
    start = int(resets[-1]) + 1 if len(resets) else 0
    since = actor[start:]
    counts = np.bincount(-since[since < 0], minlength=len(REASONS) + 1).tolist()
    dropped = {_BEFORE_RESET: start} | {reason: counts[-code] for code, reason in REASONS.items()}
    own = actor > 0
    own[:start] = False

    codes = codes[own]
    actions = pd.Categorical([action_of(name) for name in names])[codes]
    item = _items(numbers(log, "activity")[own], numbers(log, "chapter")[own], actions == "view_course")
    user = _categories(actor[own], str)
    frame = pd.DataFrame(
        {
            "user": user,
            "time": time[own],
            "action": actions,
            "item": item,
            "echo": np.array([is_echo(name) for name in names], dtype=bool)[codes],
        },
        copy=False,
    )
    return Events(
        frame,
        [int(id) for id in user.categories.tolist()],
        [id for id in item.categories.tolist() if id],
        {reason: count for reason, count in dropped.items() if count},
        int(time[start - 1]) if start else 0,
    )


def _items(activity: NDArray[Any], chapter: NDArray[Any], of_course: NDArray[np.bool_]) -> pd.Categorical:
    key = activity.astype(np.int64)
    key <<= 32
    key |= chapter
    key[activity == 0] = 0
    key[(activity == 0) & of_course] = _HOME_KEY
    return _categories(key, _item)


def _categories(keys: NDArray[Any], name: Callable[[int], str]) -> pd.Categorical:
    codes, distinct = pd.factorize(keys, size_hint=_USUAL_DISTINCT)
    return pd.Categorical.from_codes(codes, pd.Index(map(name, distinct.tolist()), dtype="str"))


def _item(key: int) -> str:
    activity, chapter = divmod(key, 1 << 32)
    if key == _HOME_KEY:
        return HOME
    return "" if not activity else f"{activity}:{chapter}" if chapter else str(activity)
