"""Settings of the attention list."""

from umplugin.core.section import Count, Positive, Section, Share, setting


class AttentionSettings(Section):
    """The attention list. Its days are working days of the class: a holiday adds none."""

    busy_share: float = setting(
        0.3, "The class is at work on a day with this share of its usual visitors.", gt=0, le=1
    )
    started_share: Share = setting(0.25, "Share of the class that must have come before anyone is flagged.")
    grace_days: int = setting(5, "Days after the start, or after enrolling, before a flag.", ge=0)
    quiet_days: Count = setting(7, "Fewest days without a visit that count as gone quiet.")
    quiet_ratio: float = setting(
        3, "Times a student's usual gap between visits that count as gone quiet.", ge=1
    )
    class_share: float = setting(
        0.5, "Share of the class that must open something before all should.", gt=0, le=1
    )
    forum_share: float = setting(
        0.75, "Share of the class that must post before silence is a reason.", gt=0, le=1
    )
    deadline_days: Count = setting(21, "Days for which missing the latest task stays a reason.")
    behind_share: Share = setting(
        0.4, "A student who opened less than this share of the expected material is behind."
    )
    min_material: Count = setting(4, "Fewest expected activities for anyone to be behind.")
    seldom_share: Share = setting(0.33, "Share of the median student's visits that is too few.")
    contacted_days: Positive = setting(
        7,
        "Calendar days for which a contacted student leaves the block and goes to the end of "
        "their part of the list.",
    )
    portlet_rows: Count = setting(5, "Most students in the teacher's block.")
    page_rows: Count = setting(10, "Students on one page of the Overview's list.")
    resamples: int = setting(2000, "Resamples for the intervals of `evaluate`.", ge=100, le=100_000)
