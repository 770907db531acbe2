import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from reference import eigen
from reference.lmmse import lmmse

K = [[4, -1, 2], [-1, 5, -1], [2, -1, 3]]


def test_scalar_lmmse_has_the_published_values():
    assert lmmse([[5, 2], [2, 4]]) == (pytest.approx([0.4]), pytest.approx(3.2))
    assert lmmse([[5, 2], [2, 4]], target=0) == (pytest.approx([0.5]), pytest.approx(4))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 6))
def test_vector_lmmse_equals_a_regression_on_samples_with_that_covariance(seed, size):
    rng = np.random.default_rng(seed)
    samples = rng.normal(size=(80, size)) @ rng.normal(size=(size, size))
    x, y = samples[:, :-1], samples[:, -1]
    model = LinearRegression(fit_intercept=False, tol=1e-14).fit(x, y)
    estimator = lmmse(samples.T @ samples / 80)
    assert estimator.weights == pytest.approx(model.coef_, rel=1e-5)
    assert estimator.mmse == pytest.approx(np.mean((y - model.predict(x)) ** 2), rel=1e-5)


def test_eigenpairs_agree_with_high_precision():
    with mpmath.workdps(40):
        values, vectors = (np.array(m.tolist(), dtype=float) for m in mpmath.eigsy(mpmath.matrix(K)))
    pairs = eigen.eigenpairs(K)
    assert pairs.values == pytest.approx(values.ravel()[::-1], rel=1e-13)
    assert np.abs(pairs.vectors) == pytest.approx(np.abs(vectors[:, ::-1]), abs=1e-13)
    assert pairs.values == pytest.approx([6.714479, 3.856723, 1.428799], abs=1e-6)
    assert eigen.spectral_terms(pairs).sum(axis=0) == pytest.approx(np.array(K))


def test_expansion_and_truncation_agree_with_pca():
    samples = np.random.default_rng(0).multivariate_normal(np.zeros(3), K, 500)
    samples -= samples.mean(axis=0)
    pairs, pca = eigen.eigenpairs(samples.T @ samples / 500), PCA(2).fit(samples)
    kept = pca.inverse_transform(pca.transform(samples))
    assert samples @ eigen.projector(pairs, 2) == pytest.approx(kept)
    assert eigen.truncation_mse(pairs, 2) == pytest.approx(np.mean(np.sum((samples - kept) ** 2, axis=1)))
    assert np.cov(eigen.karhunen_loeve(pairs, samples).T, ddof=0) == pytest.approx(np.diag(pairs.values))
