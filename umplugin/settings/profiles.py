"""Settings of student profiles."""

from pydantic import Field

from umplugin.settings.section import Section


class ProfileSettings(Section):
    min_students: int = Field(20, ge=4, description="Active students needed before there are profiles.")
    max_shares: int = Field(8, ge=0, description="Most kinds of action whose shares serve as variables.")
    prior_actions: float = Field(
        20,
        ge=0,
        description="Actions in the class's proportions added to each student's, to steady small logs.",
    )
    seeds: int = Field(10, ge=1, description="Independent searches that vote on the profiles.")
    folds: int = Field(10, ge=2, description="Folds of the cross-validation that chooses their number.")
    starts: int = Field(1, ge=1, description="Random starts of EM in each fold.")
    max_profiles: int = Field(6, ge=1, description="Most profiles.")
    min_size: int = Field(5, ge=2, description="Fewest students in a profile.")
    min_share: float = Field(0.05, ge=0, le=0.5, description="Least share of the students in a profile.")
    min_separation: float = Field(
        3.5,
        ge=0,
        description="Least Mahalanobis distance between two profiles; 0 for the paper's rule alone.",
    )
    variance_floor: float = Field(
        0.1, gt=0, description="Least variance of a profile on a standardised variable."
    )
    sample: int = Field(500, ge=20, description="Most students that one search cross-validates on.")
    max_p: float = Field(0.05, gt=0, le=1, description="ANOVA p below which a variable tells profiles apart.")
    trait_deviations: float = Field(
        0.5, ge=0, description="Standard deviations from the class at which a variable describes a profile."
    )
