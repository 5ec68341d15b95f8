"""Settings of recommendations."""

from pydantic import Field

from umplugin.settings.section import Section


class RecommendationSettings(Section):
    """Recommendations."""

    count: int = Field(3, ge=1, le=20, description="Most items recommended to a student.")
    never: tuple[str, ...] = Field(
        ("feedback", "questionnaire"),
        description="Kinds of activity never recommended. Anonymous surveys hide who has opened them.",
    )
    neighbours: int = Field(20, ge=1, le=1000, description="Similar students who are consulted for each one.")
    pool: int = Field(
        5000, ge=10, description="Neighbours are sought among this many students, those seen last."
    )
    min_common: int = Field(3, ge=1, description="Pages that two students need in common to compare tastes.")
    min_openers: int = Field(
        2, ge=2, description="Students who must open an item before that raises its rank."
    )
    half_life_days: float = Field(1.5, gt=0, description="Days after which an opening counts half.")
    class_share: float = Field(
        0.9, ge=0, le=1, description="Weight of the whole class beside the neighbours."
    )
    novelty: float = Field(
        0.25, ge=0, le=1, description="Power of an item's popularity that divides its score."
    )
    ridge: float = Field(
        15, gt=0, description="Penalty in the regression of each item's openings on the others'."
    )
    smoothing: float = Field(
        0.05, gt=0, description="Added to both of two shares of students before they are compared."
    )
    current_weight: float = Field(
        0.5, ge=0, description="Being current material is worth this many students opening an item just now."
    )
    preference_weight: float = Field(
        0.1,
        ge=0,
        lt=1,
        description="Share by which a predicted preference of 1 raises a score, and 0 lowers it.",
    )
    level_weight: float = Field(
        0.25,
        ge=0,
        lt=1,
        description="Share by which the student's own level raises a score, and another lowers it.",
    )
    recent_days: float = Field(7, gt=0, description="Days that `lately` means in a reason.")
    max_cells: int = Field(
        20_000_000, ge=1, description="Most students times items; a larger course gets no recommendations."
    )
    cuts: int = Field(8, ge=1, le=1000, description="Moments of the course at which `evaluate` measures.")
    horizon_days: float = Field(
        7, gt=0, description="Days within which `evaluate` counts an opening as a hit."
    )
