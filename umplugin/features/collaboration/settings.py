"""Settings of the collaboration model."""

from umplugin.core.section import Count, Positive, Section, Share, setting


class CollaborationSettings(Section):
    min_days: Count = setting(21, "Days that the forum period needs before there are levels.")
    min_posters: int = setting(10, "Students who must have posted before there are levels.", ge=3)
    grade_percentile: float = setting(
        90, "Percentile of non-zero values at which a term of the grade is full.", gt=0, le=100
    )
    starts: Count = setting(100, "Random starts of the EM that finds the levels.")
    variance_floor: Positive = setting(0.5, "Least variance of a level on a standardised indicator.")
    shown_from_share: Share = setting(
        0.5, "Share of the class that must post before students see their level."
    )
    silent_days: Count = setting(14, "Days without a post after which a team is called silent.")
    dominant_share: float = setting(
        0.6, "Share of a team's posts above which one member writes most of them.", gt=0, le=1
    )
    dominant_ratio: float = setting(1.6, "Times an even share that this member must also write.", ge=1)
    min_team_posts: Count = setting(5, "Fewest posts in a team for one member to be said to write most.")
    arm_p: float = setting(0.05, "The p under which the student blocks are said to differ.", gt=0, lt=1)
    network_core: int = setting(60, "Most people drawn in the reply network.", ge=2)


class CalibrationSettings(Section):
    min_labels: int = setting(10, "Labelled students needed to work out a course's own metric.", ge=4)
    min_leaf: Count = setting(2, "Fewest students in a leaf of a decision tree.")
    min_agreement: float = setting(
        0.3, "Rank correlation with the labels that a metric needs to be adopted.", ge=-1, le=1
    )
