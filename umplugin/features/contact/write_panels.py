"""The page for writing to several students."""

import time
from base64 import b64encode
from typing import Any

from umplugin.core.days import DAY
from umplugin.core.keys import digest
from umplugin.features.contact import ASIDE, CONTACT
from umplugin.features.contact.forms import MOST_RECIPIENTS, mail_merge
from umplugin.features.contact.history import contacts_made, set_aside
from umplugin.features.contact.letters import (
    BLANKS,
    LONGEST_NAME,
    LONGEST_TEXT,
    letter,
    mistake_in,
    templates_of,
)
from umplugin.features.contact.recipients import TICK, chosen, in_view
from umplugin.views.forms import typed_text
from umplugin.views.pages import WRITE_PAGE, panel
from umplugin.views.view import View

# The template that suits a choice of recipients, by how `who` begins.
FIRST_TEMPLATE = {"work:missing": "missing-work", "work:due": "reminder", "flagged:recovered": "well-done"}
# Those on the page, ticked or not.
LISTED = "listed."


@panel({WRITE_PAGE: 10})
def write(view: View) -> dict[str, Any] | None:
    """Each student's own text, before it is sent."""
    if view.query.get("batch"):
        return None
    draft, templates, who = view.draft("message"), templates_of(view), view.query.get("who", "")
    last = {user: own[-1].updated for user, own in contacts_made(view.entries(CONTACT)).items()}
    ticks = in_view(view, [name.removeprefix(TICK) for name in draft if name.startswith(TICK)])
    users = in_view(view, [name.removeprefix(LISTED) for name in draft if name.startswith(LISTED)]) or ticks
    aside = set_aside(view.entries(ASIDE), view.course.as_of)
    if not draft:
        spared = {user for user, contact in last.items() if contact > time.time() - DAY} | aside.keys()
        users = sorted(chosen(view), key=spared.__contains__)
        ticks = [user for user in users if user not in spared or not users[1:]]
    task = draft.get("task", "".join(who.split(":", 2)[2:]) if who.startswith("work:") else "")
    first = next((key for start, key in FIRST_TEMPLATE.items() if who.startswith(start)), "check-in")
    picked = templates.get(draft.get("template", "" if "text" in draft else first))
    typed = typed_text(draft, "replaced" if draft.get("do") == "restore" else "text")
    text = picked.text if picked else typed
    is_own = typed not in ("", text, *(template.text for template in templates.values()))
    replaced = typed if is_own else "" if draft.get("do") == "restore" else typed_text(draft, "replaced")
    mistake = mistake_in(text)
    letters = {
        user: ("", None) if mistake else letter(view, text, user, task) for user in users[:MOST_RECIPIENTS]
    }
    table = (
        b"" if view.is_live else mail_merge(view, {user: own for user, (own, _) in letters.items() if own})
    )
    return {
        "letters": letters,
        "more": len(users[MOST_RECIPIENTS:]),
        "ticks": set(ticks),
        "last": last,
        "aside": aside,
        "carried": {"task": task, "previewed": digest(text), "replaced": replaced},
        "name": "" if draft.get("do") == "keep" and not view.rejection else draft.get("name", ""),
        "text": text,
        "mistake": None if view.rejection else mistake,
        "templates": templates,
        "blanks": BLANKS,
        "longest": {"text": LONGEST_TEXT, "name": LONGEST_NAME},
        "table": b64encode(table).decode(),
    }


@panel({WRITE_PAGE: 20})
def delivery(view: View) -> dict[str, Any] | None:
    """Who got a message that was just sent, and who could not be reached."""
    if not (batch := view.query.get("batch")):
        return None
    entries = view.entries(CONTACT)
    reached, unreached = (
        [entry.user for entry in entries if entry.key == f"{batch}-{kind}"]
        for kind in ("message", "unreached")
    )
    return {
        "reached": in_view(view, reached),
        "unreached": in_view(view, [user for user in unreached if user not in reached]),
    }
