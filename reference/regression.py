"""Polynomial regression by the normal equations. Weights are in ascending powers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def design(t: Array, degree: int) -> Array:
    return np.asarray(np.polynomial.polynomial.polyvander(t, degree), dtype=float)


def normal_equations(t: Array, y: Array, degree: int, alpha: float = 0.0) -> tuple[Array, Array]:
    """Return X'X + `alpha` I and X'y, where X is the design matrix of `t` for `degree`."""
    x = design(t, degree)
    return x.T @ x + alpha * np.eye(degree + 1), x.T @ y


def fit(t: Array, y: Array, degree: int, alpha: float = 0.0) -> Array:
    """Return the ridge weights for `alpha`, by least squares, which avoids the precision loss of forming
    X'X.
    """
    stacked = np.vstack([design(t, degree), np.sqrt(alpha) * np.eye(degree + 1)])
    return np.asarray(
        np.linalg.lstsq(stacked, np.append(y, np.zeros(degree + 1)), rcond=None)[0], dtype=float
    )


def predict(weights: Array, t: Array) -> Array:
    return np.asarray(design(t, len(weights) - 1) @ weights)


def mse(weights: Array, t: Array, y: Array) -> float:
    residuals = y - predict(weights, t)
    return float(residuals @ residuals / len(y))


def solves(matrix: Array, right_side: Array, candidates: Array, backward_error: float) -> NDArray[np.bool_]:
    """Which rows of `candidates` solve the system as well as a correct solver would.

    A stable solver leaves a small backward error. An explicit inverse does not: its residual grows with
    the condition number, so that is allowed for too.
    """
    residuals = np.linalg.norm(candidates @ matrix.T - right_side, axis=1)
    size = np.linalg.norm(right_side)
    stable = backward_error * (np.linalg.norm(matrix) * np.linalg.norm(candidates, axis=1) + size)
    by_inverse = min(20 * np.finfo(float).eps * np.linalg.cond(matrix), 0.5) * size
    return np.asarray(residuals <= stable + by_inverse)


def condition_numbers(matrix: Array) -> dict[str, float]:
    """Return the condition numbers of the symmetric `matrix` by norm. Its infinity-norm is its 1-norm."""
    return {
        "2": float(np.linalg.cond(matrix)),
        "1": float(np.linalg.cond(matrix, 1)),
        "frobenius": float(np.linalg.cond(matrix, "fro")),
    }


class BiasVariance(NamedTuple):
    bias_squared: float
    variance: float
    noise: float


def bias_variance(
    signal: Array, train_t: Array, test_t: Array, noise_variance: float, degree: int, alpha: float = 0.0
) -> BiasVariance:
    """The expected test MSE in its three parts, exactly, for fixed sample points."""
    stacked = np.vstack([design(train_t, degree), np.sqrt(alpha) * np.eye(degree + 1)])
    smoother = design(test_t, degree) @ np.linalg.pinv(stacked)[:, : len(train_t)]
    bias = smoother @ predict(signal, train_t) - predict(signal, test_t)
    variance = noise_variance * np.mean(np.sum(smoother**2, axis=1))
    return BiasVariance(float(np.mean(bias**2)), float(variance), noise_variance)
