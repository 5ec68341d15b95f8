"""A person's name in the site's formats, by the rules of Moodle's fullname()."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

# The longer first, since each of those holds a shorter one.
_PARTS = ("firstnamephonetic", "lastnamephonetic", "middlename", "alternatename", "firstname", "lastname")
_PART = re.compile("|".join(_PARTS))
_EMPTY = "\0"
# An empty part takes the marks around it along.
_GAP = re.compile(rf"[^\w\s{_EMPTY}]*{_EMPTY}[^\w\s{_EMPTY}]*")


class PersonName(NamedTuple):
    shown: str = ""
    # For viewers with moodle/site:viewfullnames.
    full: str = ""
    # Only if everyone is shown it.
    first: str = ""


def person_name(user: Any, config: Mapping[str, str]) -> PersonName:
    parts = {part: getattr(user, part) or "" for part in _PARTS}
    forced = {part: value for part in ("firstname", "lastname") if (value := config.get(f"force{part}"))}
    shown, first = _filled(config.get("fullnamedisplay", ""), parts | forced), parts["firstname"].strip()
    return PersonName(
        shown, _filled(config.get("alternativefullnameformat", ""), parts), first * (first in shown)
    )


def _filled(format: str, parts: Mapping[str, str]) -> str:
    if format in ("", "language"):
        # The language packs are not in the database, so this is the English one's order.
        return f"{parts['firstname']} {parts['lastname']}".strip()
    name = _GAP.sub(" ", _PART.sub(lambda part: parts[part[0]] or _EMPTY, format))
    return " ".join(name.split()) or parts["firstname"]
