"""What teachers have done about each student, read from entries that are only added to."""

from collections.abc import Callable, Iterable

from umplugin.core.days import DAY
from umplugin.core.entries import Entry
from umplugin.features.contact import ASIDE, CONTACT, NOTE

WRITTEN = ("message", "mail_merge")
# Only the teacher knows whether these reached the student.
UNDOABLE = ("mail_merge", "other")
# Results this much older than a contact are a course played back, such as the demo's.
PLAYED_BACK = 30 * DAY


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    """Keys begin with the time in nanoseconds, where their order within a second matters."""
    return sorted(entries, key=lambda entry: (entry.updated, entry.key))


def history(entries: Callable[[str], list[Entry]]) -> list[Entry]:
    return in_order(entry for kind in (CONTACT, NOTE, ASIDE) for entry in entries(kind))


def kind_of(entry: Entry) -> str:
    return "note" if entry.kind == NOTE else entry.value["kind"]


def moment_of(contact: Entry, as_of: int) -> int:
    """When it was, on the course's own clock."""
    return (
        contact.value["shown"]
        if contact.value["shown"] and contact.updated > as_of + PLAYED_BACK
        else contact.updated
    )


def contacts_made(contacts: Iterable[Entry]) -> dict[str, list[Entry]]:
    """For each student, those that reached them and were not taken back, the oldest first."""
    made: dict[str, list[Entry]] = {}
    for entry in in_order(contacts):
        own = made.setdefault(entry.user, [])
        if entry.value["kind"] in (*WRITTEN, "other"):
            own.append(entry)
        elif entry.value["kind"] == "undone" and (
            others := [each for each in own if each.value["kind"] in UNDOABLE]
        ):
            own.remove(others[-1])
    return {user: own for user, own in made.items() if own}


def set_aside(entries: Iterable[Entry], as_of: int) -> dict[str, Entry]:
    """Who is, with the entry that says so."""
    latest = {entry.user: entry for entry in in_order(entries)}
    return {
        user: entry
        for user, entry in latest.items()
        if entry.value["kind"] == "left" or entry.value["until"] > as_of
    }
