"""Settings of the attention list."""

from pydantic import Field

from umplugin.settings.section import Section


class AttentionSettings(Section):
    """The attention list. Its days are working days of the class: a holiday adds none."""

    busy_share: float = Field(
        0.3, gt=0, le=1, description="The class is at work on a day with this share of its usual visitors."
    )
    started_share: float = Field(
        0.25, ge=0, le=1, description="Share of the class that must have come before anyone is flagged."
    )
    grace_days: int = Field(5, ge=0, description="Days after the start, or after enrolling, before a flag.")
    quiet_days: int = Field(7, ge=1, description="Fewest days without a visit that count as gone quiet.")
    quiet_ratio: float = Field(
        3, ge=1, description="Times a student's usual gap between visits that count as gone quiet."
    )
    class_share: float = Field(
        0.5,
        gt=0,
        le=1,
        description="Share of the class that must open or hand in something before all should.",
    )
    forum_share: float = Field(
        0.75, gt=0, le=1, description="Share of the class that must post before silence is a reason."
    )
    deadline_days: int = Field(21, ge=1, description="Days for which a missed deadline stays a reason.")
    behind_share: float = Field(
        0.4,
        ge=0,
        le=1,
        description="A student who opened less than this share of the expected material is behind.",
    )
    min_material: int = Field(4, ge=1, description="Fewest expected activities for anyone to be behind.")
    seldom_share: float = Field(
        0.33, ge=0, le=1, description="Share of the median student's visits that is too few."
    )
    contacted_days: float = Field(
        7, gt=0, description="Calendar days for which a contacted student goes to the end of the list."
    )
    portlet_rows: int = Field(5, ge=1, description="Most students in the teacher's block.")
    page_rows: int = Field(10, ge=1, description="Students on one page of the Overview's list.")
    resamples: int = Field(2000, ge=100, le=100_000, description="Resamples for the intervals of `evaluate`.")
