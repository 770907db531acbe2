import mpmath
import numpy as np
import pytest
import scipy.stats
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

from reference import bands, regression

SIGNAL = (0.5, 0.4, -0.3, 0.2)
GRID = bands.Experiment(SIGNAL, 0.1**0.5, 1000, 700)
T, Y = (column[:700] for column in GRID.draw(np.random.default_rng(1)))


@pytest.mark.parametrize("alpha", [0.1, 1, 10])
def test_ridge_agrees_with_scikit_learn(alpha):
    x = T[:, None] ** np.arange(6)
    model = Ridge(alpha, fit_intercept=False).fit(x, Y)
    weights = regression.fit(T, Y, 5, alpha)
    assert weights == pytest.approx(model.coef_, rel=1e-9)
    assert regression.mse(weights, T, Y) == pytest.approx(mean_squared_error(Y, model.predict(x)))


def test_the_singular_fit_and_condition_numbers_agree_with_high_precision():
    with mpmath.workdps(60):
        x = mpmath.matrix([[mpmath.mpf(t) ** power for power in range(10)] for t in T])
        gram = x.T * x
        exact = np.array(mpmath.lu_solve(gram, x.T * mpmath.matrix(Y)).tolist(), dtype=float).ravel()
        values = mpmath.eigsy(gram[:4, :4], eigvals_only=True)
        condition = float(values[3] / values[0])
    assert regression.fit(T, Y, 9) == pytest.approx(exact, rel=1e-6)
    assert regression.condition_numbers(regression.normal_equations(T, Y, 3)[0])["2"] == pytest.approx(
        condition
    )


def test_wrong_weights_do_not_solve_the_equations():
    gram, moments = regression.normal_equations(T, Y, 5)
    right = np.linalg.inv(gram) @ moments
    candidates = np.array([right, right[::-1], regression.fit(T, Y, 5, 0.1), regression.fit(T[1:], Y[1:], 5)])
    assert regression.solves(gram, moments, candidates, 1e-11).tolist() == [True, False, False, False]


def test_bias_and_variance_add_up_to_the_simulated_test_error():
    simulated = bands.simulate_mse(GRID, 5, 1.0, 1500, np.random.default_rng(2))[:, 1]
    train_t, test_t = np.split(np.linspace(0, 1, 1000), [700])
    parts = regression.bias_variance(np.array(SIGNAL), train_t, test_t, 0.1, 5, 1.0)
    assert sum(parts) == pytest.approx(simulated.mean(), abs=4 * scipy.stats.sem(simulated))


def test_band_has_its_stated_false_rejection_rate():
    rng = np.random.default_rng(3)
    low, high = bands.band(rng.lognormal(size=(20_000, 1)), 0.01)[0]
    outside = scipy.stats.lognorm.cdf(low, 1) + scipy.stats.lognorm.sf(high, 1)
    assert outside == pytest.approx(0.01, rel=0.25)
    with pytest.raises(ValueError, match="at least 20000 samples"):
        bands.band(np.zeros((100, 1)), 1e-4)


@pytest.mark.parametrize("degrees_of_freedom", [6, 10, 1000])
def test_chi_square_limits_are_never_too_tight(degrees_of_freedom):
    assert (
        0.7e-4
        < scipy.stats.chi2.sf(bands.chi_square_limit(degrees_of_freedom, 1e-4), degrees_of_freedom)
        < 1.001e-4
    )
