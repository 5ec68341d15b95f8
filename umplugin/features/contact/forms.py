"""Messages, and additions to students' histories."""

import time
from codecs import BOM_UTF8
from datetime import date
from secrets import token_hex
from typing import Any

from pydantic_core import to_json

from umplugin.core.days import DAY, midnight
from umplugin.core.entries import EntryKind
from umplugin.core.keys import digest
from umplugin.features.contact import ADDRESSES, ASIDE, CONTACT, NOTE, TEMPLATE
from umplugin.features.contact.letters import (
    LONGEST_NAME,
    MOST_TEMPLATES,
    SUPPLIED,
    Blanks,
    letter,
    mistake_in,
    templates_of,
)
from umplugin.features.contact.recipients import ticked
from umplugin.views.access import Forbidden
from umplugin.views.export import MEDIA_TYPES, as_csv
from umplugin.views.forms import Again, Fields, Rejected, Reply, form, typed_text
from umplugin.views.pages import ONE_STUDENT, OVERVIEW, WRITE_PAGE
from umplugin.views.view import View

MOST_RECIPIENTS = 500
LONGEST_NOTE = 2000


def _students(view: View, fields: Fields) -> list[str]:
    if not (users := ticked(view, fields)):
        raise Rejected("Tick at least one student.")
    return users


def _add(view: View, kind: EntryKind, value: Any, user: str, key: str = "") -> None:
    if not (key and view.version_of(kind, key, user)):
        view.put(kind, key or f"{time.time_ns()}-{token_hex(4)}", value, user)


def _add_contact(view: View, user: str, kind: str, template: str = "", batch: str = "") -> None:
    _add(
        view,
        CONTACT,
        {"kind": kind, "template": template, "shown": view.course.as_of},
        user,
        batch and f"{batch}-{kind}",
    )


@form("students", WRITE_PAGE, repeatable=True)
def message(view: View, fields: Fields) -> Reply | Again:
    """Shows each student's text. With `do=send`, gives the texts to the LMS, or as a mail-merge table."""
    text, action, task = typed_text(fields, "text"), fields.get("do"), fields.get("task", "")
    if action == "keep" or fields.get("drop"):
        _change_templates(view, fields)
    users = _students(view, fields) if action == "send" or "text" not in fields else []
    if action != "send":
        return Again(fields)
    if mistake := mistake_in(text):
        raise Rejected(mistake)
    if fields.get("previewed", digest(text)) != digest(text):
        raise Rejected(
            "Nothing has gone out yet. Check what each student will read, then press the button again."
        )
    if len(users) > MOST_RECIPIENTS:
        raise Rejected("Write to at most %(limit)s students at a time.", limit=MOST_RECIPIENTS)
    if not (texts := {user: own for user in users if (own := letter(view, text, user, task)[0])}):
        raise Rejected("This text is for none of those ticked.")
    template = next(
        (key.removeprefix("own:") for key, each in templates_of(view).items() if each.text == text), ""
    )
    # The same words on the same day are one contact, however often they are sent.
    batch = digest(view.viewer.user, text, task, int(time.time()) // DAY)
    if view.viewer.sends:
        reached = {entry.user for entry in view.entries(CONTACT) if entry.key == f"{batch}-message"}
        messages = [{"user": user, "text": own} for user, own in texts.items() if user not in reached]
        return Reply(
            to_json({"batch": batch, "template": template, "messages": messages}), MEDIA_TYPES["json"]
        )
    for user in texts:
        _add_contact(view, user, "mail_merge", template, batch)
    return Reply(mail_merge(view, texts), MEDIA_TYPES["csv"], f"course-{view.course.id}-mail-merge.csv")


def mail_merge(view: View, texts: dict[str, str]) -> bytes:
    emails = {row["user"]: row["email"] for row in view.rows(ADDRESSES)}
    rows = [
        [user, view.names[user], Blanks(view, user).first_name(), emails.get(user, ""), own]
        for user, own in texts.items()
    ]
    return BOM_UTF8 + as_csv([["user", "name", "first_name", "email", "message"], *rows])


@form("students", WRITE_PAGE, repeatable=True)
def sent(view: View, fields: Fields) -> dict[str, str]:
    """The LMS reports on `message`: `to.USER` is 1 for each whom it reached, and 0 for the others."""
    if not view.viewer.sends:
        raise Forbidden("You may not change this.")
    batch, template = fields.get("batch", "")[:32], fields.get("template", "")[:LONGEST_NAME]
    for user in ticked(view, fields):
        _add_contact(
            view, user, "message" if fields.get(f"to.{user}") == "1" else "unreached", template, batch
        )
    return {"batch": batch}


def _change_templates(view: View, fields: Fields) -> None:
    name, text = fields.get("name", "").strip(), typed_text(fields, "text")
    if drop := fields.get("drop"):
        view.keep(TEMPLATE, drop, None)
        return
    if mistake := mistake_in(text):
        raise Rejected(mistake)
    if not 0 < len(name) <= LONGEST_NAME or name in SUPPLIED:
        raise Rejected(
            "Give the template a name of its own, of at most %(limit)s characters.", limit=LONGEST_NAME
        )
    if f"own:{name}" not in templates_of(view) and len(view.authored(TEMPLATE)) >= MOST_TEMPLATES:
        raise Rejected("You can keep %(limit)s templates. Drop one first.", limit=MOST_TEMPLATES)
    view.keep(TEMPLATE, name, {"name": name, "text": text})


def _contacts_so_far(view: View, fields: Fields) -> int | None:
    return len(view.entries(CONTACT, fields.get("user", ""))) if fields.get("undo") else None


@form("students", OVERVIEW, premise=_contacts_so_far)
def contacted(view: View, fields: Fields) -> None:
    """Records contact by other means, or that the last such record was a mistake."""
    for user in _students(view, fields):
        _add_contact(view, user, "undone" if fields.get("undo") else "other")


@form("students", ONE_STUDENT)
def note(view: View, fields: Fields) -> None:
    """A dated note, which may be about a contact by other means."""
    text = typed_text(fields, "note")
    if len(text) > LONGEST_NOTE:
        raise Rejected("Keep the note within %(limit)s characters.", limit=LONGEST_NOTE)
    if not (text or fields.get("contact")):
        raise Rejected("Write a note, or tick that you were in contact.")
    for user in _students(view, fields):
        if fields.get("contact"):
            _add_contact(view, user, "other")
        if text:
            _add(view, NOTE, text, user)


@form("students", OVERVIEW)
def aside(view: View, fields: Fields) -> None:
    """Takes students off the list: until a date, or without one as having left. `undo` brings them back."""
    value: dict[str, Any] = {"kind": "back" if fields.get("undo") else "left", "until": 0}
    if (until := fields.get("until", "").strip()) and not fields.get("undo"):
        try:
            value = {"kind": "aside", "until": midnight(date.fromisoformat(until), view.course.timezone)}
        except (ValueError, OverflowError):
            raise Rejected("Write dates as 2025-11-30.") from None
        if value["until"] <= view.course.as_of:
            raise Rejected("Choose a date that is still to come.")
    for user in _students(view, fields):
        _add(view, ASIDE, value, user)
