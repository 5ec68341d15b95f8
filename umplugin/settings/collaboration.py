"""Settings of the collaboration model."""

from pydantic import Field

from umplugin.settings.section import Section


class CollaborationSettings(Section):
    min_days: int = Field(21, ge=1, description="Days that the forum period needs before there are levels.")
    min_posters: int = Field(10, ge=3, description="Students who must have posted before there are levels.")
    grade_percentile: float = Field(
        90, gt=0, le=100, description="Percentile of non-zero values at which a term of the grade is full."
    )
    starts: int = Field(100, ge=1, description="Random starts of the EM that finds the levels.")
    variance_floor: float = Field(
        0.5, gt=0, description="Least variance of a level on a standardised indicator."
    )
    shown_from_share: float = Field(
        0.5, ge=0, le=1, description="Share of the class that must post before students see their level."
    )
    silent_days: int = Field(14, ge=1, description="Days without a post after which a team is called silent.")
    dominant_share: float = Field(
        0.6, gt=0, le=1, description="Share of a team's posts above which one member writes most of them."
    )
    dominant_ratio: float = Field(
        1.6, ge=1, description="Times an even share that this member must also write."
    )
    min_team_posts: int = Field(
        5, ge=1, description="Fewest posts in a team for one member to be said to write most."
    )
    arm_p: float = Field(
        0.05, gt=0, lt=1, description="The p under which the student blocks are said to differ."
    )
    network_core: int = Field(60, ge=2, description="Most people drawn in the reply network.")
