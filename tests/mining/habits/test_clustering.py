from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from umplugin import GeneticKMeans, RuleClassifier
from umplugin.mining.habits.c_index import CIndex, ranked_clusterings
from umplugin.mining.habits.genetic import Search, beats_chance, genetic_kmeans
from umplugin.mining.habits.lloyd import run_kmeans

seeds = st.integers(0, 10_000)


@parametrize_with_checks([GeneticKMeans(), RuleClassifier()])
def test_scikit_learn_conventions(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


def test_each_run_ends_where_scikit_learn_does_from_the_same_start():
    rows = np.random.default_rng(0).normal(size=(80, 5)) + 1e6
    starts = rows[np.arange(30).reshape(10, 3)]
    runs = run_kmeans(rows, starts, 300)
    for start, centres, error in zip(starts, runs.centres, runs.errors, strict=True):
        peer = KMeans(3, init=start, n_init=1, tol=0).fit(rows)
        assert error == pytest.approx(peer.inertia_)
        np.testing.assert_allclose(centres, peer.cluster_centers_, rtol=0, atol=1e-6)


@given(seeds)
def test_the_search_finds_the_best_of_all_partitions(seed):
    rows = np.random.default_rng(seed).normal(size=(8, 2))
    sides = [np.array([True, *rest]) for rest in product([True, False], repeat=7)][1:]
    least = min(sum(part.var(axis=0).sum() * len(part) for part in (rows[s], rows[~s])) for s in sides)
    found = genetic_kmeans(rows, 2, Search(seed=seed))
    assert found.error == pytest.approx(least)
    assert found.sizes[0] >= found.sizes[1]


def test_the_search_does_no_worse_than_as_many_random_restarts():
    rows = np.random.default_rng(0).normal(size=(65, 21))
    genetic = [genetic_kmeans(rows, 4, Search(population=20, seed=seed)) for seed in range(30)]
    restarts = [
        KMeans(4, init="random", n_init=found.runs, random_state=seed) for seed, found in enumerate(genetic)
    ]
    assert np.mean([found.error for found in genetic]) <= np.mean(
        [peer.fit(rows).inertia_ for peer in restarts]
    )


@given(seeds)
def test_c_index_against_its_definition(seed):
    random = np.random.default_rng(seed)
    rows, labels = random.normal(size=(12, 3)), random.permutation(np.arange(12) % 3)
    pairs = {(a, b): np.linalg.norm(rows[a] - rows[b]) for a, b in combinations(range(12), 2)}
    within = [distance for (a, b), distance in pairs.items() if labels[a] == labels[b]]
    ordered = sorted(pairs.values())
    least, most = sum(ordered[: len(within)]), sum(ordered[-len(within) :])
    assert CIndex(rows).of(labels) == pytest.approx((sum(within) - least) / (most - least))


@pytest.mark.parametrize("sizes", [[30, 20], [25, 20, 15], [20, 15, 12, 10]])
def test_the_planted_number_of_clusters_is_chosen(sizes):
    rows, _ = make_blobs(sizes, n_features=8, random_state=1)
    found, *_ = ranked_clusterings(rows, range(2, 6), Search(), min_size=5)
    assert found.sizes.tolist() == sizes


def test_a_count_with_a_small_cluster_is_not_chosen():
    rows, _ = make_blobs([30, 20, 3], centers=[[0, 0], [30, 0], [0, 20]], random_state=1)
    [found] = ranked_clusterings(rows, range(2, 6), Search(), min_size=5)
    assert found.sizes.tolist() == [33, 20]


def test_only_real_clusters_beat_chance():
    clouds = [np.random.default_rng(seed).normal(size=(60, 10)) for seed in range(20)]
    assert sum(beats_chance(cloud, 2, 19, seed=0) for cloud in clouds) <= 3
    assert beats_chance(make_blobs(60, n_features=10, centers=2, random_state=0)[0], 2, 19, seed=0)
