"""Sentences that are stored now and put into the viewer's language when shown."""

from collections.abc import Callable
from gettext import NullTranslations
from typing import Any, NotRequired, TypedDict

from umplugin.core.days import date_of

ENGLISH = NullTranslations()


class Phrase(TypedDict):
    text: str
    plural: NotRequired[str]
    values: dict[str, Any]
    # The same without any figure of the class.
    narrow: NotRequired["Phrase"]
    housekeeping: NotRequired[bool]


def N_(text: str) -> str:
    """Mark a text for the translation catalogue without translating it here."""
    return text


def phrase(text: str, /, **values: Any) -> Phrase:
    """A sentence with `%(name)s` slots (`%%` for %). Values are JSON scalars, phrases, or lists of those."""
    return {"text": text, "values": values}


def counted(singular: str, plural: str, num: int, /, **values: Any) -> Phrase:
    """A phrase whose wording depends on `%(num)s`."""
    return {"text": singular, "plural": plural, "values": {"num": int(num), **values}}


def dated(day: int) -> dict[str, int]:
    """A day as a phrase's value: pages show it as a local date, and exports in ISO 8601."""
    return {"day": int(day)}


def is_phrase(cell: Any) -> bool:
    """Whether a table's cell is a phrase or a list of them."""
    first = cell[0] if isinstance(cell, list) and cell else cell
    return isinstance(first, dict) and {"text", "values"} <= first.keys()


def say(said: Any, translations: NullTranslations = ENGLISH, scalar: Callable[[Any], str] = str) -> str:
    """The text of a phrase, of a scalar, or of a list of them."""
    if isinstance(said, list):
        return "; ".join(say(part, translations, scalar) for part in said)
    if not isinstance(said, dict):
        return scalar(said)
    if "day" in said:
        return scalar(date_of(said["day"]))
    if "plural" in said:
        text = translations.ngettext(said["text"], said["plural"], said["values"]["num"])
    else:
        text = translations.gettext(said["text"])
    return text % {name: say(value, translations, scalar) for name, value in said["values"].items()}


class Explained(Exception):
    """An exception whose reason can be shown in any language."""

    def __init__(self, reason: Phrase | str, /, **values: Any) -> None:
        self.reason = phrase(reason, **values) if isinstance(reason, str) else reason
        super().__init__(self.reason)

    def __str__(self) -> str:
        return say(self.reason)


class Unavailable(Explained):
    """An analysis lacks its input or has too little of it. Pages show the reason."""


def housekeeping(said: Phrase) -> Phrase:
    """Marks a note on how files were read, which changes nothing that a teacher should do."""
    return {**said, "housekeeping": True}
