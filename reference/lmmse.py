"""Linear minimum mean-square-error estimation of a scalar Y from a vector X, both of zero mean."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Estimator(NamedTuple):
    weights: NDArray[np.float64]
    mmse: float


def lmmse(covariance: ArrayLike, target: int = -1) -> Estimator:
    """Return the estimator for the joint `covariance`, in which Y has the index `target`."""
    joint = np.asarray(covariance, dtype=float)
    observed = np.delete(np.arange(len(joint)), target)
    cross = joint[observed, target]
    weights = np.linalg.solve(joint[np.ix_(observed, observed)], cross)
    return Estimator(weights, float(joint[target, target] - cross @ weights))
