"""Notes what a student was prompted to do, so that action coding can tell it from their own initiative."""

import time
from collections.abc import Sequence

from umplugin.core.entries import PROMPT, PROMPTED_ACTION, PROMPTED_ITEM
from umplugin.views.view import View


def note_prompts(view: View, items: Sequence[str] = (), actions: Sequence[str] = ()) -> None:
    """Only the first showing to the student in person is kept, so most page views write nothing."""
    keys = {PROMPTED_ITEM + item for item in items} | {PROMPTED_ACTION + action for action in actions}
    # Static pages are built as if under "log in as".
    if keys and view.viewer.may_write and not view.is_teacher:
        new = sorted(keys - {entry.key for entry in view.entries(PROMPT)})
        if new:
            view.note_in_passing(PROMPT, dict.fromkeys(new, int(time.time())))
