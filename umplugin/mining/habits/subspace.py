"""Ho's random subspace, for an evaluation that fits it a thousand times and asks about a few rows each."""

from copy import copy
from functools import cache

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from umplugin.core.arrays import Floats, Ints


def entropy_tree(seed: int) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed)


def subspace_labels(known: Floats, labels: Ints, rows: Floats, seed: int) -> Ints:
    """What scikit-learn's ensemble predicts, fitting only as many of its trees as it takes to decide.

    Labels run from 0, and there are at least two.
    """
    trees = _drawn(known.shape[1], seed)
    votes = np.zeros((len(rows), labels.max() + 1))
    for fitted, (drawn, columns) in enumerate(trees, 1):
        tree = copy(drawn).fit(known[:, columns], labels)
        votes[:, tree.classes_] += tree.predict_proba(rows[:, columns].astype(np.float32), check_input=False)
        if np.diff(np.sort(votes))[:, -1].min() > len(trees) - fitted:
            break
    return (votes / len(trees)).argmax(axis=1)


@cache
def _drawn(width: int, seed: int) -> list[tuple[DecisionTreeClassifier, Ints]]:
    """The ensemble's trees and their columns, which do not depend on the data."""
    ensemble = BaggingClassifier(entropy_tree(seed), max_features=0.5, bootstrap=False, random_state=seed)
    ensemble.fit(np.zeros((2, width)), [0, 1])
    return list(zip(ensemble.estimators_, ensemble.estimators_features_, strict=True))
