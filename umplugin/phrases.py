"""Sentences that are stored now and put into the viewer's language when shown."""

from collections.abc import Callable
from typing import Any, TypedDict


class Phrase(TypedDict):
    text: str
    values: dict[str, Any]


def N_(text: str) -> str:
    """Mark a text for the translation catalogue without translating it here."""
    return text


def phrase(text: str, /, **values: Any) -> Phrase:
    """A sentence with `%(name)s` slots. Values are JSON scalars, phrases, or lists of those."""
    return {"text": text, "values": values}


def say(said: Any, translate: Callable[[str], str] = str, scalar: Callable[[Any], str] = str) -> str:
    """The text of a phrase, of a scalar, or of a list of them."""
    if isinstance(said, list):
        return "; ".join(say(part, translate, scalar) for part in said)
    if isinstance(said, dict):
        values = {name: say(value, translate, scalar) for name, value in said["values"].items()}
        return translate(said["text"]) % values
    return scalar(said)


class Unavailable(Exception):
    """An analysis lacks its input or has too little of it. Pages show the reason."""

    def __init__(self, reason: Phrase) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return say(self.reason)
