"""A path expression as a tree, and as text again."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from umplugin.core.errors import InputError
from umplugin.core.phrases import Phrase, phrase, say

# Loosest first.
JOINS: Final = ("|", "||", ";")
QUOTES = {'"': '"', "'": "'", "“": "”", "„": "“", "‘": "’", "«": "»"}
BARE_NAME = rf"""[^\s;|+()\[\]{"".join(QUOTES)}][^\s;|+()\[\]"]*"""


class PathError(InputError):
    """A mistake in an expression, at the characters from `start` to `stop` where it has a place."""

    def __init__(self, reason: Phrase, start: int | None = None, stop: int | None = None) -> None:
        self.reason, self.start, self.stop = reason, start, stop
        if start is not None:
            reason = phrase("At character %(place)s: %(reason)s", place=start + 1, reason=reason)
        self.message = reason
        super().__init__(say(reason))


@dataclass(frozen=True)
class Atom:
    """A name or an id, as the pieces between its wildcards, and its place in the expression."""

    pieces: tuple[str, ...]
    start: int = 0
    stop: int = 0

    @property
    def text(self) -> str:
        return "*".join(self.pieces)


@dataclass(frozen=True)
class Group:
    """Parts joined by one of JOINS, or one part that is repeated (+) or optional ([])."""

    operator: Literal["|", "||", ";", "+", "[]"]
    parts: tuple["Node", ...]


Node: TypeAlias = Atom | Group


def atoms(node: Node) -> Iterator[Atom]:
    """From left to right."""
    if isinstance(node, Atom):
        yield node
    else:
        for part in node.parts:
            yield from atoms(part)


def may_be_empty(node: Node) -> bool:
    if isinstance(node, Atom):
        return False
    return node.operator == "[]" or (any if node.operator == "|" else all)(map(may_be_empty, node.parts))


def steps(node: Node) -> list[Node]:
    """The steps of a funnel: the outermost sequence, with each optional part joined to a required one."""
    grouped: list[list[Node]] = [[]]
    for part in _in_sequence(node):
        grouped[-1].append(part)
        if not may_be_empty(part):
            grouped.append([])
    if len(grouped) > 1:
        trailing = grouped.pop()
        grouped[-1] += trailing
    return [parts[0] if len(parts) == 1 else Group(";", tuple(parts)) for parts in grouped]


def _in_sequence(node: Node, outermost: bool = True) -> list[Node]:
    if isinstance(node, Group) and node.operator == ";":
        return [step for part in node.parts for step in _in_sequence(part, outermost=False)]
    # Whoever follows the whole path many times has followed it once.
    if isinstance(node, Group) and node.operator in ("+", "[]") and outermost:
        return _in_sequence(node.parts[0])
    return [node]


def quote(name: str) -> str:
    """The atom that stands for exactly this name."""
    if re.fullmatch(BARE_NAME, name) and "*" not in name:
        return name
    return '"' + re.sub(r'["*\\]', r"\\\g<0>", name) + '"'


def written(node: Node, name: Callable[[Atom], str]) -> str:
    """The expression, with each atom as `name` gives it."""
    if isinstance(node, Atom):
        return name(node)
    if node.operator == "[]":
        return f"[{written(node.parts[0], name)}]"
    parts = [
        f"({written(part, name)})"
        if isinstance(part, Group) and part.operator in JOINS
        else written(part, name)
        for part in node.parts
    ]
    return f"{parts[0]}+" if node.operator == "+" else f" {node.operator} ".join(parts)
