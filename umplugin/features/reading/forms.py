"""What students say, and their browsers report, about pages."""

import re
import time

from umplugin.features.reading import PREFERENCES, RATING, SIGNALS
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import MY_MODEL
from umplugin.views.view import View

PREFIX = "rating:"


def _shown(view: View) -> dict[str, str]:
    saved = {entry.key: str(entry.value) for entry in view.entries(RATING)}
    return {PREFIX + row["item"]: saved.get(row["item"], "") for row in view.own(PREFERENCES)}


@form("own", MY_MODEL, shown=_shown)
def ratings(view: View, fields: Fields) -> None:
    """A student's ratings of the pages that they opened, as fields rating:ITEM. An empty one withdraws it."""
    given = {name.removeprefix(PREFIX): value for name, value in fields.items() if name.startswith(PREFIX)}
    if not given.keys() <= {row["item"] for row in view.own(PREFERENCES)}:
        raise Rejected("You can rate only pages that you have opened. Please try again.")
    if not set(given.values()) <= {"", "1", "2", "3", "4", "5"}:
        raise Rejected("A rating is a whole number from 1 to 5.")
    saved = {entry.key: str(entry.value) for entry in view.entries(RATING)}
    for item, value in given.items():
        if value != saved.get(item, ""):
            view.put(RATING, item, int(value) if value else None)


_WHOLE_NUMBER = re.compile(r"[0-9]{1,18}")


@form("own", MY_MODEL)
def signals(view: View, fields: Fields) -> None:
    """Adds one report of the block's reading script to the student's totals for a page."""
    settings = view.settings.preferences
    most = {
        "seconds": settings.signal_seconds,
        "scrolls": settings.signal_actions,
        "prints": settings.signal_actions,
    }
    if not all(_WHOLE_NUMBER.fullmatch(fields.get(name, "")) for name in ("item", *most)):
        raise Rejected("A reading signal needs item, seconds, scrolls and prints, as whole numbers.")
    report = {name: min(int(fields[name]), limit) for name, limit in most.items()}
    now = int(time.time())

    def merge(old: dict[str, int], new: dict[str, int]) -> dict[str, int]:
        return {**{name: old[name] + new[name] for name in most}, "since": old["since"], "until": now}

    view.put(SIGNALS, fields["item"], {**report, "since": now - report["seconds"], "until": now}, merge=merge)
