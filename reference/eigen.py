"""The eigenstructure of a covariance matrix."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


class Eigenpairs(NamedTuple):
    values: Array
    """Largest first."""
    vectors: Array
    """Orthonormal columns."""


def eigenpairs(covariance: ArrayLike) -> Eigenpairs:
    values, vectors = np.linalg.eigh(np.asarray(covariance, dtype=float))
    return Eigenpairs(values[::-1], vectors[:, ::-1])


def spectral_terms(pairs: Eigenpairs) -> Array:
    """The matrices lambda_k e_k e_k', which sum to the covariance."""
    return np.asarray(np.einsum("k,ik,jk->kij", pairs.values, pairs.vectors, pairs.vectors))


def karhunen_loeve(pairs: Eigenpairs, samples: Array) -> Array:
    """The uncorrelated coefficients Z_k of each row of `samples`."""
    return np.asarray(samples @ pairs.vectors)


def projector(pairs: Eigenpairs, modes: int) -> Array:
    """The matrix that keeps the dominant modes of a vector."""
    return np.asarray(pairs.vectors[:, :modes] @ pairs.vectors[:, :modes].T)


def truncation_mse(pairs: Eigenpairs, modes: int) -> float:
    return float(pairs.values[modes:].sum())
