"""Gaussian-process regression on a grid, with noisy observations at some of its points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


class Posterior(NamedTuple):
    mean: Array
    variance: Array


class Factors(NamedTuple):
    """The observations' precision matrix is `u @ c @ v`, with `c` of full rank."""

    u: Array
    c: Array
    v: Array


def compute_kernel(first: ArrayLike, second: ArrayLike, decay: float) -> Array:
    """Return `exp(-decay * (a - b) ** 2)` for each `a` in `first` and `b` in `second`."""
    distances = np.subtract.outer(np.asarray(first, dtype=float), np.asarray(second, dtype=float))
    return np.asarray(np.exp(-decay * distances**2))


def factor_precision(point_count: int, indices: ArrayLike, noise_variance: float) -> Factors:
    """Return the factors for observations at the 0-based `indices`. Repeated ones add their precisions."""
    distinct, counts = np.unique(np.asarray(indices, dtype=int), return_counts=True)
    u = np.eye(point_count)[:, distinct]
    return Factors(u, np.diag(counts / noise_variance), u.T)


def build_precision(point_count: int, indices: ArrayLike, noise_variance: float) -> Array:
    """Return the precision matrix of observations at the 0-based `indices`."""
    u, c, v = factor_precision(point_count, indices, noise_variance)
    return np.asarray(u @ c @ v)


def update_covariance(prior: Array, precision: Factors) -> Array:
    """Return `inv(inv(prior) + u @ c @ v)` by the Woodbury identity, so `prior` may be singular."""
    u, c, v = precision
    return np.asarray(prior - prior @ u @ np.linalg.solve(np.linalg.inv(c) + v @ prior @ u, v @ prior))


def solve_woodbury_form(
    prior: Array, indices: ArrayLike, observed: Array, noise_variance: float
) -> Posterior:
    """Return the posterior under the covariance `prior`, given `observed` at the 0-based `indices`."""
    covariance = update_covariance(prior, factor_precision(len(prior), indices, noise_variance))
    sums = np.bincount(np.asarray(indices, dtype=int), observed, len(prior))
    return Posterior(covariance @ sums / noise_variance, np.diag(covariance).copy())


def solve_kernel_form(
    cross_prior: Array,
    observed_prior: Array,
    observed: Array,
    noise_variance: float,
    prior_variance: float = 1.0,
) -> Posterior:
    """Return the posterior given `observed`.

    `cross_prior` is the covariance of the grid with the observed points, and `observed_prior` is their own.
    """
    gain = np.linalg.solve(observed_prior + noise_variance * np.eye(len(observed_prior)), cross_prior.T).T
    return Posterior(gain @ observed, prior_variance - (gain * cross_prior).sum(axis=1))
