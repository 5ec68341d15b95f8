"""Adds one report of the block's reading script to the student's totals for a page."""

import re
import time
from collections.abc import Mapping

from umplugin.phrases import phrase
from umplugin.tables.recommendations import SIGNALS
from umplugin.views.forms import Form, Rejected
from umplugin.views.pages import STUDENT_PATH
from umplugin.views.view import View

_WHOLE_NUMBER = re.compile(r"[0-9]{1,18}")


def save(view: View, fields: Mapping[str, str]) -> None:
    settings = view.settings.preferences
    most = {
        "seconds": settings.signal_seconds,
        "scrolls": settings.signal_actions,
        "prints": settings.signal_actions,
    }
    if not all(_WHOLE_NUMBER.fullmatch(fields.get(name, "")) for name in ("item", *most)):
        raise Rejected(phrase("A reading signal needs item, seconds, scrolls and prints, as whole numbers."))
    report = {name: min(int(fields[name]), limit) for name, limit in most.items()}
    now = int(time.time())

    def merge(old: dict[str, int], new: dict[str, int]) -> dict[str, int]:
        return {**{name: old[name] + new[name] for name in most}, "since": old["since"], "until": now}

    view.put(SIGNALS, fields["item"], {**report, "since": now - report["seconds"], "until": now}, merge=merge)


FORM = Form("student", save, STUDENT_PATH)
