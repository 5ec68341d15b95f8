from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from umplugin.mining.monotone import restore_order


def in_order(rows, ranks):
    matches_or_beats = (rows[:, None] >= rows[None]).all(axis=2)
    return not (matches_or_beats & (ranks[:, None] < ranks[None])).any()


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=6))
def test_makes_as_few_changes_as_brute_force(people):
    rows, ranks = np.array(people)[:, :2].astype(float), np.array(people)[:, 2].copy()
    candidates = map(np.array, product(range(3), repeat=len(people)))
    fewest = min((candidate != ranks).sum() for candidate in candidates if in_order(rows, candidate))
    restored = restore_order(rows, ranks)
    assert in_order(rows, restored)
    assert (restored != ranks).sum() == fewest


@given(st.integers(0, 1000))
def test_restores_the_order_of_a_crowd(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(0, 6, (150, 3)).astype(float)
    assert in_order(rows, restore_order(rows, random.integers(0, 3, 150)))
