import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.metrics.pairwise import cosine_similarity

from umplugin.mining.neighbours import cosine, nearest, pearson, predict, top_columns

NAN = np.nan
# The pages' means are 0.5, 0.5 and 0.6.
PREFERENCES = np.array([[0.8, 0.9, NAN], [0.8, 0.6, 0.9], [0.9, 0.5, 0.6], [0.0, 0.0, 0.3], [0.0, NAN, NAN]])


def similarities(preferences, **options):
    return pearson(np.array(preferences), np.arange(len(preferences)), **options)(slice(None))


def predictions(preferences, count):
    everyone = np.arange(len(preferences))
    return predict(preferences, nearest(pearson(preferences, everyone), len(everyone), everyone, count))


def test_similarity_worked_by_hand():
    # Deviations (0.3, 0.4) against (0.3, 0.1), (0.4, 0), (-0.5, -0.5) and, on one page, -0.5.
    expected = [1, 0.13 / (0.5 * math.sqrt(0.1)), 0.6, -0.35 / (0.5 * math.sqrt(0.5)), -1]
    assert similarities(PREFERENCES)[0] == pytest.approx(expected, abs=1e-6)
    assert similarities(PREFERENCES, min_common=2)[0, 4] == 0


def test_prediction_worked_by_hand():
    closest = 0.13 / (0.5 * math.sqrt(0.1))
    assert predictions(PREFERENCES, 1)[0, 2] == pytest.approx(0.6 + 0.3)
    assert predictions(PREFERENCES, 4)[0, 2] == pytest.approx(0.6 + closest * 0.3 / (closest + 0.6))


def test_without_common_pages_the_prediction_is_the_mean():
    preferences = np.array([[0.9, NAN, NAN], [0.1, NAN, NAN], [NAN, 0.2, NAN], [NAN, 0.6, NAN]])
    assert similarities(preferences)[0, 2] == 0
    assert predictions(preferences, 3)[0] == pytest.approx([0.5, 0.4, NAN], nan_ok=True)


def test_rounding_does_not_pass_for_variance():
    # In floating point the mean of three times 0.1 is not 0.1.
    preferences = np.full((3, 2), 0.1)
    assert not similarities(preferences).any()
    assert predictions(preferences, 2) == pytest.approx(preferences)


matrices = arrays(
    float, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.sampled_from([NAN, 0, 0.25, 0.75, 1])
)


@given(matrices)
def test_similarity_agrees_with_plain_loops(preferences):
    found = similarities(preferences)
    for a, b in np.ndindex(found.shape):
        common = [page for page in preferences.T if not np.isnan(page[a] + page[b])]
        x, y = ([page[person] - np.nanmean(page) for page in common] for person in (a, b))
        spread = math.hypot(*x) * math.hypot(*y)
        assert found[a, b] == pytest.approx(np.dot(x, y) / spread if spread > 1e-12 else 0, abs=1e-5)


@given(matrices)
def test_predictions_stay_within_0_and_1(preferences):
    predicted = predictions(preferences, 3)[:, np.isfinite(preferences).any(axis=0)]
    assert ((predicted >= 0) & (predicted <= 1)).all()


def test_neighbours_across_blocks_agree_with_scikit_learn():
    opened = np.random.default_rng(0).random((1100, 30)) < 0.3
    pool = np.arange(0, 1100, 2)
    expected = cosine_similarity(opened - opened.mean(axis=0))
    np.fill_diagonal(expected, 0)
    found = nearest(cosine(opened, pool), 1100, pool, 5)
    np.testing.assert_allclose(found.weights, -np.sort(-expected[:, pool])[:, :5], atol=1e-5)
    np.testing.assert_allclose(found.weights, np.take_along_axis(expected, found.rows, axis=1), atol=1e-5)


@given(matrices, st.integers(1, 9))
def test_top_columns_agree_with_sorting(scores, count):
    for row, found in zip(scores, top_columns(scores, count, 0), strict=True):
        best = sorted(np.flatnonzero(row > 0), key=lambda column: -row[column])
        assert found.tolist() == (best + [-1] * count)[:count]
