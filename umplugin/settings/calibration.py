"""Settings of the calibration against a teacher's labels."""

from pydantic import Field

from umplugin.settings.section import Section


class CalibrationSettings(Section):
    min_labels: int = Field(
        10, ge=4, description="Labelled students needed to work out a course's own metric."
    )
    min_leaf: int = Field(2, ge=1, description="Fewest students in a leaf of a decision tree.")
    min_agreement: float = Field(
        0.3, ge=-1, le=1, description="Rank correlation with the labels that a metric needs to be adopted."
    )
