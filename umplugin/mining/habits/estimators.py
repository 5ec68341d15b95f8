"""The clusterer and the classifier as scikit-learn estimators, for any table of numbers."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin
from sklearn.utils import Tags, check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.habits.genetic import Search, genetic_kmeans
from umplugin.mining.habits.lloyd import nearest
from umplugin.mining.habits.rules import RuleMiner, Scorer
from umplugin.mining.habits.settings import RuleSettings

_RULES = RuleSettings()


class GeneticKMeans(ClusterMixin, BaseEstimator):
    """K-means started by a genetic search.

    Fitting sets `cluster_centers_` (the largest cluster first), `labels_`, `inertia_` and
    `n_runs_`, the number of k-means runs that the search made. The parameters are the settings
    `behaviours.population`, `patience` and `max_generations`.

    >>> GeneticKMeans(n_clusters=2).fit_predict([[0], [1], [2], [50], [51]]).tolist()
    [0, 0, 0, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        population: int = Search.population,
        patience: int = Search.patience,
        max_generations: int = Search.max_generations,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.population = population
        self.patience = patience
        self.max_generations = max_generations
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        for name in ("n_clusters", "population", "patience", "max_generations"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=self.n_clusters)
        seed = check_random_state(self.random_state).randint(2**31)
        search = Search(self.population, self.patience, self.max_generations, seed=seed)
        found = genetic_kmeans(rows, self.n_clusters, search)
        self.cluster_centers_, self.labels_ = found.centres, found.labels
        self.inertia_, self.n_runs_ = found.error, found.runs
        return self

    def predict(self, X: ArrayLike) -> Ints:
        check_is_fitted(self)
        return nearest(validate_data(self, X, dtype=np.float64, reset=False), self.cluster_centers_)


class RuleClassifier(ClassifierMixin, BaseEstimator):
    """Classifies by the confidence of the HotSpot rules that hold. NaN passes no test.

    Each sequence lists the values to search. Fitting sets `classes_` and `rules_`, in which a
    rule's `cluster` indexes `classes_`. The parameters are the settings `behaviours.rules`.

    >>> rules = RuleClassifier().fit([[x] for x in range(20)], [x >= 10 for x in range(20)])
    >>> rules.predict([[2], [17]]).tolist()
    [False, True]
    """

    def __init__(
        self,
        *,
        bins: Sequence[int] = _RULES.bins,
        min_coverage: Sequence[float] = _RULES.min_coverage,
        min_improvement: Sequence[float] = _RULES.min_improvement,
        branching: Sequence[int] = _RULES.branching,
        depth: int = _RULES.depth,
        min_confidence: float = _RULES.min_confidence,
    ) -> None:
        self.bins = bins
        self.min_coverage = min_coverage
        self.min_improvement = min_improvement
        self.branching = branching
        self.depth = depth
        self.min_confidence = min_confidence

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        search = RuleSettings(**self.get_params())
        rows, targets = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(targets)
        self.classes_, labels = np.unique(targets, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The targets hold one class. Rules need at least two to tell apart.")
        names = list(getattr(self, "feature_names_in_", [f"x{column}" for column in range(rows.shape[1])]))
        miner = RuleMiner(rows, labels, search)
        self.rules_ = miner.mine(miner.choose(), names)
        self._scorer = Scorer(self.rules_, names, len(self.classes_))
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        clusters = self._classify(X)[0]
        return self.classes_[clusters]

    def class_scores(self, X: ArrayLike) -> Floats:
        """From 0 to 1 for each row and class. They are not probabilities, and need not add up to 1."""
        return self._classify(X)[1]

    def _classify(self, X: ArrayLike) -> tuple[Ints, Floats]:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self._scorer.classify(rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
