"""Checks a path before any course is at hand."""

from umplugin.core.errors import InputError
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.parser import parse
from umplugin.mining.path_language.tree import PathError


def check(name: str, expression: str) -> None:
    """Refuse a mistake, or a path past the size limits, naming the path."""
    try:
        build(parse(expression))
    except PathError as error:
        raise InputError(f"The path {name} cannot be used. {error}") from None
