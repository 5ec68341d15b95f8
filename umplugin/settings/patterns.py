"""Settings of sequential patterns and routes."""

from typing import Literal

from pydantic import Field

from umplugin.settings.section import Section


class PatternSettings(Section):
    """Sequential patterns and routes."""

    by: Literal["items", "actions"] = Field(
        "items", description="What patterns and paths are made of: items (activities) or actions."
    )
    min_support: float | None = Field(
        None,
        gt=0,
        le=1,
        description="Share of students who must have a pattern; unset, the lowest that fits.",
    )
    min_students: int = Field(
        2, ge=1, description="Fewest students behind a pattern, where min_support is unset."
    )
    budget: int = Field(
        5000, ge=1, description="Most frequent sequences in a course, where min_support is unset."
    )
    mine_budget: int = Field(
        5_000_000,
        ge=1,
        description="Most frequent sequences for `umplugin mine`, or under a set min_support.",
    )
    max_length: int = Field(12, ge=2, description="Most steps in a pattern.")
    routes: int = Field(10, ge=1, le=10, description="Most routes that a teacher is shown.")
    stray_routes: int = Field(3, ge=0, description="Most routes shown that no expected path explains.")
    transitions: int = Field(12, ge=1, description="Most transitions on the map.")
    map_activities: int = Field(12, ge=2, description="Most activities on the map of transitions.")
    stored_transitions: int = Field(200, ge=1, description="The class's commonest transitions that are kept.")
    few_share: float = Field(
        0.5, gt=0, le=1, description="Material is listed if a smaller share of students has opened it."
    )
    reached_share: float = Field(
        0.1, ge=0, le=1, description="The class has reached a section once this share has opened part of it."
    )
    material_kinds: list[str] = Field(
        ["page", "resource", "url", "book", "chapter", "folder", "lesson", "scorm", "h5pactivity", "imscp"],
        description="The modules that count as material. Items of unknown kind count too.",
    )
