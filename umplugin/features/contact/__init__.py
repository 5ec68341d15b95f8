"""Writing to students, each one's history, and what came of it."""

from dataclasses import dataclass
from typing import Literal

from umplugin.core.entries import EntryKind
from umplugin.core.roster import PEOPLE
from umplugin.core.table import Analysis


@dataclass
class Contact:
    # undone takes back the mail merge or contact by other means that came last before it.
    kind: Literal["message", "mail_merge", "unreached", "other", "undone"]
    # The name of a teacher's own template, or the key of a supplied one. No message's text is kept.
    template: str
    # The as-of time of the results that the teacher saw.
    shown: int


@dataclass
class Aside:
    kind: Literal["left", "aside", "back"]
    until: int


@dataclass
class Template:
    name: str
    text: str


# The history is only added to: each of these has a key of its own.
CONTACT = EntryKind("contact", Contact, at_once=False)
NOTE, ASIDE = EntryKind("note", str), EntryKind("aside", Aside)
TEMPLATE = EntryKind("template", Template)

_addresses = Analysis("addresses", "addresses", always=True)
_follow_up = Analysis("follow_up", "follow_up", reads=(CONTACT,), timed=True)

ADDRESSES = _addresses.table(
    "addresses: user first_name email", "How to address a student, where the source says more than a name."
)
CONTACTS = _addresses.export(
    "contacts: user time author kind note",
    "Each student's history: messages with their template, other contact, notes, and being set aside.",
    times=("time",),
    summed_from=PEOPLE,
    typed=True,
)
FOLLOW_UP = _follow_up.table(
    "follow_up: user day written flagged flagged_without_marks came handed_in",
    "For the latest days on which a teacher wrote: who was written to or flagged then, and "
    "what they have done since.",
    grade_columns=("flagged",),
)
