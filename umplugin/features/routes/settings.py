"""Settings of sequential patterns and routes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from umplugin.core.errors import InputError
from umplugin.core.section import Count, Section, Share, setting
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.parser import parse
from umplugin.mining.path_language.tree import PathError


def valid_paths(paths: dict[str, str]) -> dict[str, str]:
    """Refuse a mistake, or a path past the size limits, before any course is at hand."""
    for name, expression in paths.items():
        try:
            build(parse(expression))
        except PathError as error:
            raise InputError(f"The path {name} cannot be used. {error}") from None
    return paths


Paths = Annotated[
    dict[str, str],
    AfterValidator(valid_paths),
    Field(description="Expected paths, each a name and an expression."),
]


class PatternSettings(Section):
    by: Literal["items", "actions"] = setting(
        "items", "What patterns and paths are made of: items (activities) or actions."
    )
    min_support: float | None = setting(
        None, "Share of students who must have a pattern; unset, the lowest that fits.", gt=0, le=1
    )
    min_students: Count = setting(2, "Fewest students behind a pattern, where min_support is unset.")
    budget: Count = setting(5000, "Most frequent sequences in a course, where min_support is unset.")
    mine_budget: Count = setting(
        5_000_000, "Most frequent sequences for `umplugin mine`, or under a set min_support."
    )
    max_length: int = setting(12, "Most steps in a pattern.", ge=2)
    routes: int = setting(10, "Most routes that a teacher is shown.", ge=1, le=10)
    stray_routes: int = setting(3, "Most routes shown that no expected path explains.", ge=0)
    transitions: Count = setting(12, "Most transitions that a teacher is shown.")
    stored_transitions: Count = setting(200, "The class's commonest transitions that are kept.")
    few_share: float = setting(
        0.5, "Material is listed if a smaller share of students has opened it.", gt=0, le=1
    )
    reached_share: Share = setting(
        0.1, "The class has reached a section once this share has opened part of it."
    )
    material_kinds: list[str] = setting(
        ["page", "resource", "url", "book", "chapter", "folder", "lesson", "scorm", "h5pactivity", "imscp"],
        "The modules that count as material. Items of unknown kind count too.",
    )
