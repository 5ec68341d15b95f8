"""One thing that somebody typed or chose: a label, a path, an answer, a rating, an option."""

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

# Who may read an entry about a student, besides its author.
Readers: TypeAlias = Literal["nobody", "team", "teachers", "team and teachers", "student and teachers"]


class EntryKind(str):
    """A kind's stored name. Its values' shape is a stored format too: changing either needs a migration."""

    shape: Any
    # False for what arrives all day long, and can wait for the next run.
    at_once: bool

    def __new__(cls, name: str, shape: Any = Any, at_once: bool = True) -> Self:
        kind = super().__new__(cls, name)
        kind.shape, kind.at_once = shape, at_once
        return kind


# When a student first saw a hint or a recommendation, keyed by one of these and then the item or the action.
PROMPT = EntryKind("prompt", int, at_once=False)
PROMPTED_ITEM, PROMPTED_ACTION = "item:", "action:"


@dataclass(frozen=True)
class Entry:
    course: str
    kind: str
    # Whom it is about; "" for the course. It is exported and erased with that person.
    user: str
    key: str
    value: Any
    author: str = ""
    readers: Readers = "teachers"
    updated: int = 0
