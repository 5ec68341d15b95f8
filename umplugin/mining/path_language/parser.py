"""Reads a path expression, and says where and why when it cannot."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from umplugin.core.phrases import phrase
from umplugin.mining.path_language.tree import BARE_NAME, JOINS, QUOTES, Atom, Group, Node, PathError

MAX_CHARACTERS = 10_000
MAX_NAMES = 200
MAX_NESTING = 30

_QUOTED = "|".join(rf"{left}(?:\\.|[^\\{right}])*{right}" for left, right in QUOTES.items())
_TOKEN = re.compile(
    rf"(?P<sign>\|\||[;|+()\[\]])|(?P<quoted>{_QUOTED})|(?P<bare>{BARE_NAME})|(?P<unclosed>\S)", re.DOTALL
)
_CLOSING = {"(": ")", "[": "]"}


class _Token(NamedTuple):
    sign: str  # empty for a name, and "end" after the last token
    atom: Atom


def parse(expression: str) -> Node:
    """`+` binds tightest, then `;`, then `||`, then `|`."""
    if len(expression) > MAX_CHARACTERS:
        raise PathError(
            phrase("The path is longer than %(most)s characters. Split it up.", most=MAX_CHARACTERS)
        )
    tokens = list(_tokens(expression))
    if not tokens:
        raise PathError(phrase("The path is empty. Name activities, with ; between them."))
    if sum(not token.sign for token in tokens) > MAX_NAMES:
        raise PathError(phrase("The path has more than %(most)s names. Split it up.", most=MAX_NAMES))
    waiting = [_Token("end", Atom((), len(expression), len(expression))), *reversed(tokens)]
    tree = _joined(waiting, depth=0)
    _close(waiting, None)
    return tree


def _tokens(expression: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(expression):
        if match["unclosed"]:
            raise PathError(phrase("This quotation mark is never closed. Add the other."), *match.span())
        pieces = _unquoted(match[0][1:-1]) if match["quoted"] else match[0].split("*")
        if not "*".join(pieces):
            raise PathError(phrase("These quotation marks are empty. Put a name in them."), *match.span())
        yield _Token(match["sign"] or "", Atom(tuple(pieces), *match.span()))


def _unquoted(text: str) -> list[str]:
    pieces = [""]
    for character in re.findall(r"\\\W|.", text.strip(), re.DOTALL):
        if character == "*":
            pieces.append("")
        else:
            pieces[-1] += character[-1]
    return pieces


def _joined(waiting: list[_Token], depth: int, level: int = 0) -> Node:
    if level == len(JOINS):
        return _repeated(waiting, depth)
    parts = [_joined(waiting, depth, level + 1)]
    while waiting[-1].sign == JOINS[level]:
        waiting.pop()
        parts.append(_joined(waiting, depth, level + 1))
    return parts[0] if len(parts) == 1 else Group(JOINS[level], tuple(parts))


def _repeated(waiting: list[_Token], depth: int) -> Node:
    sign, atom = token = waiting.pop()
    node: Node = atom
    if sign in _CLOSING:
        if depth == MAX_NESTING:
            reason = phrase("Brackets are nested more than %(most)s deep. Use fewer.", most=MAX_NESTING)
            raise PathError(reason, atom.start, atom.stop)
        node = _joined(waiting, depth + 1)
        _close(waiting, token)
        node = Group("[]", (node,)) if sign == "[" else node
    elif sign:
        raise PathError(phrase("A name is missing here. Add one, or remove a sign."), atom.start, atom.stop)
    repeated = waiting[-1].sign == "+"
    while waiting[-1].sign == "+":
        waiting.pop()
    return Group("+", (node,)) if repeated else node


def _close(waiting: list[_Token], opening: _Token | None) -> None:
    sign, atom = waiting.pop()
    if sign == (_CLOSING[opening.sign] if opening else "end"):
        return
    if opening and sign == "end":
        reason = phrase("This bracket is never closed. Add %(sign)s.", sign=_CLOSING[opening.sign])
        atom = opening.atom
    elif sign in _CLOSING.values():
        reason = phrase("This bracket closes nothing. Remove it, or add the one that opens.")
    else:
        reason = phrase("Put ; between steps, and quotation marks round a name that has spaces or brackets.")
    raise PathError(reason, atom.start, atom.stop)
