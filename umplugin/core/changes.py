"""Tells which of the entries and options that analyses read have changed since they ran."""

from collections.abc import Iterable, Mapping

from umplugin.core.catalogue import analyses
from umplugin.core.entries import Entry, EntryKind
from umplugin.core.keys import digest
from umplugin.core.options import OPTIONS, options_from


def reads(at_once: bool = False) -> dict[str, EntryKind]:
    """What any analysis reads, with its kind of entry; or only what must show at once."""
    kinds = {
        read: read if isinstance(read, EntryKind) else OPTIONS
        for each in analyses().values()
        for read in each.reads
    }
    return {str(read): kind for read, kind in kinds.items() if kind.at_once or not at_once}


def digests(entries: Iterable[Entry], at_once: bool = False) -> dict[str, str]:
    entries = list(entries)
    options = {f"{OPTIONS}.{name}": value for name, value in vars(options_from(entries)).items()}
    return {
        read: digest(
            options[read]
            if kind is OPTIONS
            else [(e.user, e.key, e.value) for e in entries if e.kind == kind]
        )
        for read, kind in reads(at_once).items()
    }


def unshown(stored: Mapping[str, str], entries: Iterable[Entry]) -> dict[str, str]:
    """The digests of what must show at once, and is not in the results yet."""
    return {read: now for read, now in digests(entries, at_once=True).items() if stored.get(read) != now}
