"""Settings of behaviour discovery."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from umplugin.settings.section import Section

Share = Annotated[float, Field(ge=0, le=1)]


class RuleSettings(Section):
    """Rules that describe a cluster. Every combination of the listed values is tried."""

    bins: tuple[Annotated[int, Field(ge=2, le=20)], ...] = Field(
        (4, 7), min_length=1, description="Numbers of bins to try for each feature."
    )
    min_coverage: tuple[Share, ...] = Field(
        (0.33, 0.5, 0.7), min_length=1, description="Shares of its cluster that a rule must cover."
    )
    min_improvement: tuple[Share, ...] = Field(
        (0.01, 0.05), min_length=1, description="Ratios by which a rule must raise its parent's confidence."
    )
    branching: tuple[Annotated[int, Field(ge=1, le=8)], ...] = Field(
        (2, 3), min_length=1, description="Numbers of children that a rule may have."
    )
    depth: int = Field(3, ge=1, le=4, description="Most tests in one rule.")
    min_confidence: Share = Field(
        0.7, description="A rule that has children is dropped below this confidence."
    )


class BehaviourSettings(Section):
    """Behaviour discovery."""

    model: str = Field(
        "", description="A saved model's JSON file, which classifies courses whose teacher chose no other."
    )
    pre_test: str = Field(
        "", description="Grade item of a pre-test. With post_test, the outcome is the gain."
    )
    post_test: str = Field("", description="Grade item of a post-test.")
    min_actions: int = Field(20, ge=1, description="Actions that a student needs to take part in clustering.")
    min_actions_to_classify: int = Field(
        5, ge=1, description="Actions that a student needs to be classified by a saved model."
    )
    min_shared_actions: Share = Field(
        0.5, description="Share of a course's actions whose kind a saved model must know to be used."
    )
    max_kinds: int = Field(40, ge=1, le=200, description="Most kinds of action that yield features.")
    max_deviation: float = Field(3.0, gt=0, description="Standardised features are capped at this size.")
    min_clusters: int = Field(2, ge=2, description="Fewest clusters to try.")
    max_clusters: int = Field(5, ge=2, le=12, description="Most clusters to try.")
    min_cluster_size: int = Field(
        5, ge=2, description="Fewest students in a cluster, and fewest outcomes for it to be compared."
    )
    min_cluster_share: Share = Field(
        0.1,
        description="Least share of the students in a cluster, and who take an action that yields features.",
    )
    population: int = Field(100, ge=2, le=2000, description="Chromosomes in the genetic search.")
    patience: int = Field(2, ge=1, description="Generations without a gain that end the search.")
    max_generations: int = Field(20, ge=1, description="Most generations of the search.")
    shuffles: int = Field(
        19,
        ge=0,
        le=999,
        description="Shuffled copies of the features that clusters must beat; 0 for no test.",
    )
    sample: int = Field(
        1500, ge=100, le=5000, description="Most students used for the C-index and for the shuffled copies."
    )
    alpha: float = Field(0.05, gt=0, lt=1, description="Significance level of the link to outcomes.")
    stages: tuple[Share, ...] = Field(
        (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8),
        max_length=30,
        description="Shares of the class's actions after which a model keeps rules, besides the end.",
    )
    max_left_out: int = Field(
        200, ge=0, description="Largest class that `evaluate behaviours` leaves out one student at a time."
    )
    folds: int = Field(10, ge=2, description="Parts in which a larger class is left out.")
    rules: RuleSettings = Field(default_factory=RuleSettings)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.min_clusters > self.max_clusters:
            raise ValueError("min_clusters is above max_clusters; lower it")
        if bool(self.pre_test) != bool(self.post_test):
            raise ValueError("a gain needs both pre_test and post_test; set both or neither")
        return self
