"""One thing that somebody typed or chose: a label, a path, an answer, a rating, an option."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

# Who may read an entry about a student, besides its author.
Readers: TypeAlias = Literal["nobody", "team", "teachers", "team and teachers"]


@dataclass(frozen=True)
class Entry:
    course: str
    kind: str
    # Whom it is about; "" for the course. It is exported and erased with that person.
    user: str
    key: str
    # Anything that JSON holds. Its shape is a stored format: changing it needs a migration.
    value: Any
    author: str = ""
    readers: Readers = "teachers"
    updated: int = 0
