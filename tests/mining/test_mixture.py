import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from umplugin.mining.mixture import fit_mixture


def blobs(seed, count=300, apart=2.0):
    random = np.random.default_rng(seed)
    kinds = random.integers(3, size=count)
    return random.normal(kinds[:, None] * apart, 0.5 + 0.25 * kinds[:, None], (count, 4))


@pytest.mark.parametrize("seed", range(3))
def test_reaches_the_optimum_that_scikit_learn_reaches(seed):
    rows, held_out = blobs(seed), blobs(seed + 10)
    ours = fit_mixture(rows, 3, variance_floor=1e-9, tolerance=1e-12)
    peer = GaussianMixture(
        3, covariance_type="diag", n_init=3, reg_covar=1e-12, tol=1e-12, random_state=0
    ).fit(rows)
    order, peer_order = ours.means[:, 0].argsort(), peer.means_[:, 0].argsort()
    assert ours.log_likelihood == pytest.approx(peer.score(rows))
    assert ours.score(held_out) == pytest.approx(peer.score(held_out))
    assert ours.means[order] == pytest.approx(peer.means_[peer_order], abs=1e-5)
    assert ours.variances[order] == pytest.approx(peer.covariances_[peer_order], abs=1e-5)
    assert ours.weights[order] == pytest.approx(peer.weights_[peer_order], abs=1e-5)
    assert adjusted_rand_score(ours.labels, peer.predict(rows)) == 1


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 1)), min_size=1, max_size=20),
    st.integers(1, 4),
)
def test_any_rows_give_the_density_of_the_parameters(points, components):
    rows = np.array(points, dtype=float)
    fit = fit_mixture(rows, components, starts=2, variance_floor=np.array([0.1, 0.02]))
    joint = np.log(fit.weights) + norm.logpdf(rows[:, None], fit.means, fit.variances**0.5).sum(2)
    density = logsumexp(joint, axis=1)
    assert fit.log_likelihood == pytest.approx(density.mean())
    assert joint[np.arange(len(rows)), fit.labels] == pytest.approx(joint.max(axis=1))
    assert fit.weights.sum() == pytest.approx(1)
    assert (fit.variances >= [0.1, 0.02]).all()


def test_many_overlapping_rows_do_not_overflow_the_likelihood():
    rows = blobs(0, count=5000, apart=0.0)
    fit = fit_mixture(rows, 4, starts=1)
    joint = np.log(fit.weights) + norm.logpdf(rows[:, None], fit.means, fit.variances**0.5).sum(2)
    assert fit.log_likelihood == pytest.approx(logsumexp(joint, axis=1).mean())


def test_a_seed_fixes_the_result():
    rows = blobs(1, apart=0.3)
    assert np.array_equal(fit_mixture(rows, 4, seed=7).means, fit_mixture(rows, 4, seed=7).means)


@pytest.mark.parametrize("rows", [np.empty((0, 2)), np.array([[1.0], [np.nan]])])
def test_rows_that_have_no_likelihood_are_refused(rows):
    with pytest.raises(ValueError, match="A mixture needs"):
        fit_mixture(rows, 1)
