"""From a course's mirrored log to its events."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from umplugin.phrases import N_
from umplugin.sources.moodle.log_rows import NO_USER, REASONS, numbers
from umplugin.sources.moodle.outline import HOME
from umplugin.sources.moodle_events import action_of, is_echo

_RESET = r"\core\event\course_reset_ended"
_BEFORE_RESET = N_("from before the course was reset")
_HOME_KEY = -1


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

    resets = np.flatnonzero(codes == names.index(_RESET)) if _RESET in names else []
    start = int(resets[-1]) + 1 if len(resets) else 0
    since = actor[start:]
    counts = np.bincount(-since[since < 0], minlength=len(REASONS) + 1).tolist()
    dropped = {_BEFORE_RESET: start} | {reason: counts[-code] for code, reason in REASONS.items()}
    own = actor > 0
    own[:start] = False

    codes = codes[own]
    actions = pd.Categorical([action_of(name) for name in names])[codes]
    key = numbers(log, "activity")[own].astype(np.int64) << 32 | numbers(log, "chapter")[own]
    outside = key >> 32 == 0
    key[outside] = np.where(actions[outside] == "view_course", _HOME_KEY, 0)
    item_codes, keys = pd.factorize(key)
    items = [_item(key) for key in keys.tolist()]
    user_codes, users = pd.factorize(actor[own])
    frame = pd.DataFrame(
        {
            "user": pd.Categorical.from_codes(user_codes, pd.Index(map(str, users), dtype="str")),
            "time": time[own],
            "action": actions,
            "item": pd.Categorical.from_codes(item_codes, pd.Index(items, dtype="str")),
            "echo": np.array([is_echo(name) for name in names], dtype=bool)[codes],
        },
        copy=False,
    )
    return Events(
        frame,
        users.tolist(),
        [item for item in items if item],
        {reason: count for reason, count in dropped.items() if count},
        int(time[start - 1]) if start else 0,
    )


def _item(key: int) -> str:
    activity, chapter = divmod(key, 1 << 32)
    if key == _HOME_KEY:
        return HOME
    return "" if not activity else f"{activity}:{chapter}" if chapter else str(activity)
