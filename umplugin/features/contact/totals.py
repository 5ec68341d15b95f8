"""The history as a table."""

from datetime import UTC, datetime

from umplugin.core.entries import Entry
from umplugin.core.table import Reader, Row
from umplugin.features.contact import CONTACT, NOTE
from umplugin.features.contact.history import history, kind_of


def contacts(reader: Reader) -> list[Row]:
    return [
        {
            "user": entry.user,
            "time": entry.updated,
            "author": entry.author,
            "kind": kind_of(entry),
            "note": _note(entry),
        }
        for entry in history(reader.entries)
    ]


def _note(entry: Entry) -> str:
    if entry.kind in (NOTE, CONTACT):
        return entry.value if entry.kind == NOTE else entry.value["template"]
    return datetime.fromtimestamp(entry.value["until"], UTC).isoformat() if entry.value["until"] else ""
