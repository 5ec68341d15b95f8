"""Settings of behaviour discovery."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from umplugin.core.section import Count, Positive, Section, Share, setting


class RuleSettings(Section):
    """Rules that describe a cluster. Every combination of the listed values is tried."""

    bins: tuple[Annotated[int, Field(ge=2, le=20)], ...] = setting(
        (4, 7), "Numbers of bins to try for each feature.", min_length=1
    )
    min_coverage: tuple[Share, ...] = setting(
        (0.33, 0.5, 0.7), "Shares of its cluster that a rule must cover.", min_length=1
    )
    min_improvement: tuple[Share, ...] = setting(
        (0.01, 0.05), "Ratios by which a rule must raise its parent's confidence.", min_length=1
    )
    branching: tuple[Annotated[int, Field(ge=1, le=8)], ...] = setting(
        (2, 3), "Numbers of children that a rule may have.", min_length=1
    )
    depth: int = setting(3, "Most tests in one rule.", ge=1, le=4)
    min_confidence: Share = setting(0.7, "A rule that has children is dropped below this confidence.")


class BehaviourSettings(Section):
    model: str = setting(
        "", "A saved model's JSON file, which classifies courses whose teacher chose no other."
    )
    pre_test: str = setting("", "Grade item of a pre-test. With post_test, the outcome is the gain.")
    post_test: str = setting("", "Grade item of a post-test.")
    min_actions: Count = setting(20, "Actions that a student needs to take part in clustering.")
    min_actions_to_classify: Count = setting(
        5, "Actions that a student needs to be classified by a saved model."
    )
    min_shared_actions: Share = setting(
        0.5, "Share of a course's actions whose kind a saved model must know to be used."
    )
    max_kinds: int = setting(40, "Most kinds of action that yield features.", ge=1, le=200)
    max_deviation: Positive = setting(3.0, "Standardised features are capped at this size.")
    min_clusters: int = setting(2, "Fewest clusters to try.", ge=2)
    max_clusters: int = setting(5, "Most clusters to try.", ge=2, le=12)
    min_cluster_size: int = setting(
        5, "Fewest students in a cluster, and fewest outcomes for it to be compared.", ge=2
    )
    min_cluster_share: Share = setting(
        0.1, "Least share of the students in a cluster, and who take an action that yields features."
    )
    population: int = setting(100, "Chromosomes in the genetic search.", ge=2, le=2000)
    patience: Count = setting(2, "Generations without a gain that end the search.")
    max_generations: Count = setting(20, "Most generations of the search.")
    shuffles: int = setting(
        19, "Shuffled copies of the features that clusters must beat; 0 for no test.", ge=0, le=999
    )
    sample: int = setting(
        1500, "Most students used for the C-index and for the shuffled copies.", ge=100, le=5000
    )
    alpha: float = setting(0.05, "Significance level of the link to outcomes.", gt=0, lt=1)
    stages: tuple[Share, ...] = setting(
        (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8),
        "Shares of the class's actions after which a model keeps rules, besides the end.",
        max_length=30,
    )
    max_left_out: int = setting(
        200, "Largest class that `evaluate behaviours` leaves out one student at a time.", ge=0
    )
    folds: int = setting(10, "Parts in which a larger class is left out.", ge=2)
    rules: RuleSettings = Field(default_factory=RuleSettings)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.min_clusters > self.max_clusters:
            raise ValueError("min_clusters is above max_clusters; lower it")
        if bool(self.pre_test) != bool(self.post_test):
            raise ValueError("a gain needs both pre_test and post_test; set both or neither")
        return self
