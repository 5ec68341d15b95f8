"""From a course's mirrored log to its events."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from umplugin.core.arrays import Mask
from umplugin.core.phrases import N_
from umplugin.sources.bulk_rows import WRITTEN_IN_BULK, bulk_rows
from umplugin.sources.moodle.enrolments import Seen
from umplugin.sources.moodle.log_rows import AUDIT, NO_USER, REASONS, numbers
from umplugin.sources.moodle.outline import HOME
from umplugin.sources.moodle_events import action_of, is_audit, is_deed, is_echo

_RESET = r"\core\event\course_reset_ended"
BEFORE_RESET = N_("from before the course was reset")
_HOME_KEY = -1
_USUAL_DISTINCT = 1000


@dataclass(frozen=True)
class Events:
    frame: pd.DataFrame
    dropped: dict[str, int]
    resets: list[int]

    def seen(self) -> Seen:
        times = self.frame.groupby("user", observed=True)["time"].agg(["first", "last"])
        return dict(
            zip(map(int, times.index), zip(*(times[end].tolist() for end in times), strict=True), strict=True)
        )

    def since(self, time: int) -> "Events":
        if not (start := int(self.frame["time"].searchsorted(time))):
            return self
        return replace(self, frame=self.frame[start:], dropped={BEFORE_RESET: start} | self.dropped)


def events_of(log: pa.Table, as_of: int, guests: list[int]) -> Events:
    log = log.slice(0, np.searchsorted(numbers(log, "time"), as_of, side="right"))
    event = log["event"].combine_chunks()
    names, codes = event.dictionary.to_pylist(), event.indices.to_numpy()
    time, actor = numbers(log, "time"), numbers(log, "actor")
    actor = np.where(np.isin(actor, guests), NO_USER, actor)
    actor[np.array(list(map(is_audit, names)), bool)[codes]] = AUDIT
    resets = time[codes == (names.index(_RESET) if _RESET in names else -1)].tolist()
    counts = np.bincount(-actor[actor < 0], minlength=len(REASONS) + 1).tolist()
    dropped = {reason: counts[-code] for code, reason in REASONS.items()}

    own = np.flatnonzero(actor > 0)
    user = _categories(actor[own], str)
    bulk = bulk_rows(time[own], user.codes, codes[own], np.array(list(map(is_deed, names)), bool)[codes[own]])
    dropped[WRITTEN_IN_BULK] = int(bulk.sum())
    own, user = own[~bulk], user[~bulk]
    codes = codes[own]
    actions = pd.Categorical([action_of(name) for name in names])[codes]
    item = _items(numbers(log, "activity")[own], numbers(log, "chapter")[own], actions == "view_course")
    echo = np.array([is_echo(name) for name in names], dtype=bool)[codes]
    frame = pd.DataFrame(
        {"user": user, "time": time[own], "action": actions, "item": item, "echo": echo}, copy=False
    )
    return Events(frame, {reason: count for reason, count in dropped.items() if count}, resets)


def _items(activity: NDArray[Any], chapter: NDArray[Any], of_course: Mask) -> pd.Categorical:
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
