"""How each course's results stand, for an administrator."""

import time
from datetime import datetime

from umplugin.core.days import HOUR
from umplugin.core.keys import natural
from umplugin.core.phrases import say
from umplugin.core.table import Row
from umplugin.store import Store
from umplugin.store.progress import CHOSEN_COURSES
from umplugin.store.records import MISSING, noted

UNHEALTHY = ("failed", "stale", "waiting")


def course_states(store: Store, stale_hours: float) -> dict[str, Row]:

    results, rows = store.results, {}
    # None where the courses come from files, which no run is expected to renew.
    chosen = results.state(CHOSEN_COURSES)
    missing = noted(store.typed, MISSING)
    for id in sorted({*missing, *results.progress(), *results.course_ids(), *(chosen or ())}, key=natural):
        progress, info = results.progress_of(id), results.info(id)
        # After --as-of, results are as old as the time that they show.
        checked = min(progress.checked, info.as_of) if info and chosen is not None else progress.checked
        states = {
            "missing": id in missing,
            "unchosen": chosen is not None and id not in chosen and not progress.error,
            "failed": progress.error,
            "expired": progress.expired,
            "waiting": not info,
            "stale": chosen is not None and time.time() - checked > HOUR * stale_hours,
            "fresh": True,
        }
        rows[id] = {
            "course": id,
            "name": info.name if info else "",
            "state": next(state for state, holds in states.items() if holds),
            "checked": iso(checked),
            "error": progress.error,
            "note": f"No students. {say(info.why_no_students)}" if info and info.why_no_students else "",
        }
    return rows


def iso(moment: float) -> str | None:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds") if moment else None
