import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from reference import gaussian_process as gp
from reference.poisson_gamma import Gamma

GRID, DECAY, NOISE = np.arange(200), 0.001, 0.1
PRIOR = gp.compute_kernel(GRID, GRID, DECAY)


@pytest.mark.parametrize(
    "indices", [[77], [0, 199, 50, 51, 120], [30, 30, 30, 160, 8], list(range(0, 200, 2))]
)
def test_three_forms_of_the_posterior_agree(indices):
    observed = np.random.default_rng(0).normal(size=len(indices))
    woodbury = gp.solve_woodbury_form(PRIOR, indices, observed, NOISE)
    kernel = gp.solve_kernel_form(PRIOR[:, indices], PRIOR[np.ix_(indices, indices)], observed, NOISE)
    model = GaussianProcessRegressor(RBF((2 * DECAY) ** -0.5), alpha=NOISE, optimizer=None)
    mean, deviation = model.fit(np.c_[indices], observed).predict(np.c_[GRID], return_std=True)
    np.testing.assert_allclose(woodbury, kernel, atol=1e-9)
    np.testing.assert_allclose(woodbury, [mean, deviation**2], atol=1e-9)


def test_two_observations_and_their_factors():
    u, c, v = gp.factor_precision(4, [0, 1], NOISE)
    np.testing.assert_allclose(gp.build_precision(4, [0, 1], NOISE), np.diag([10, 10, 0, 0]))
    np.testing.assert_allclose(c, 10 * np.eye(2))
    assert u.tolist() == v.T.tolist() == np.eye(4, 2).tolist()


def test_woodbury_equals_the_inverse_where_that_exists():
    prior, indices = gp.compute_kernel(range(6), range(6), 1.0), [1, 4, 4]
    direct = np.linalg.inv(np.linalg.inv(prior) + gp.build_precision(6, indices, NOISE))
    np.testing.assert_allclose(
        gp.update_covariance(prior, gp.factor_precision(6, indices, NOISE)), direct, atol=1e-12
    )


def test_the_stores_estimates():
    belief = Gamma(2, 1).add_counts([20, 22])
    assert belief == (44, 3)
    assert [belief.estimate_mean(hours) for hours in (1, 2)] == pytest.approx([44 / 3, 88 / 3])
    assert [belief.estimate_mode(hours) for hours in (1, 2)] == pytest.approx([43 / 3, 86 / 3])
    assert [belief.predict_count(hours) for hours in (1, 2)] == [14, 28]


@pytest.mark.parametrize(("shape", "rate", "periods"), [(44, 3, 1), (44, 3, 2), (0.5, 2, 1), (7.3, 0.4, 3)])
def test_the_predictive_is_negative_binomial(shape, rate, periods):
    belief, counts = Gamma(shape, rate), stats.nbinom(shape, rate / (rate + periods))
    assert belief.predict_count(periods) == counts.pmf(range(500)).argmax()
    assert belief.estimate_mean(periods) == pytest.approx(counts.mean())
