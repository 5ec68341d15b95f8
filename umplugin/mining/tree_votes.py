"""Which columns a varied set of decision trees uses to learn some labels (Anaya and Boticario)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

from umplugin.core.arrays import Floats, Ints, Mask


def tree_uses(rows: Floats, labels: Ints, min_leaf: int, seed: int) -> Mask:
    """Trees by columns: whether the tree tests the column. A tree that finds no test is left out."""
    common = {"min_samples_leaf": min_leaf, "random_state": seed}
    trees: list[Any] = [
        DecisionTreeClassifier(max_depth=1, criterion="entropy", **common),
        DecisionTreeClassifier(max_leaf_nodes=4, **common),
        DecisionTreeClassifier(criterion="entropy", max_depth=3, **common),
        DecisionTreeClassifier(ccp_alpha=0.03, **common),
        DecisionTreeClassifier(class_weight="balanced", max_depth=3, **common),
        DecisionTreeClassifier(max_features="sqrt", max_depth=2, **common),
        ExtraTreeClassifier(max_features=None, max_leaf_nodes=4, **common),
        # Regression trees know that the labels are ordered.
        DecisionTreeRegressor(max_leaf_nodes=6, **common),
        DecisionTreeRegressor(criterion="absolute_error", max_leaf_nodes=4, **common),
    ]
    uses = np.array(
        [np.isin(np.arange(rows.shape[1]), tree.fit(rows, labels).tree_.feature) for tree in trees]
    )
    return uses[uses.any(axis=1)]


def additions(uses_by_data_set: Sequence[Mask], columns: int) -> Floats:
    """Each column's uses summed over the data sets: plain, over the set's maximum, and over its trees."""
    totals = np.zeros((3, columns))
    for uses in uses_by_data_set:
        if len(uses):
            count = uses.sum(axis=0)
            totals += [count, count / count.max(), count / len(uses)]
    return totals
