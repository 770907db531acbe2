"""The power method, and the subspaces that best fit a cloud of points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class PowerResult(NamedTuple):
    vector: Array
    iterations: int | None
    """None if it never came within the tolerance."""


def run_power_method(
    matrix: Array, start: Array, tolerance: float = 0.01, max_iterations: int = 10_000
) -> PowerResult:
    """Iterate from `start` until within `tolerance` of ± the first right singular vector of `matrix`."""
    _, values, right = np.linalg.svd(matrix)
    vector = start / np.linalg.norm(start)
    for iteration in range(max_iterations + 1):
        if min(np.linalg.norm(vector - right[0]), np.linalg.norm(vector + right[0])) <= tolerance:
            return PowerResult(vector, iteration)
        image = matrix.T @ (matrix @ vector)
        # The image of a null-space vector is rounding noise, which must not be normalized.
        if np.linalg.norm(image) <= 1e-12 * values[0] ** 2:
            break
        vector = image / np.linalg.norm(image)
    return PowerResult(vector, None)


class Decomposition(NamedTuple):
    """The points are `offset + weights @ axes`."""

    offset: Array
    singular_values: Array
    axes: Array
    """The right singular vectors, as rows."""
    weights: Array
    """U S, with one row for each point."""

    def approximate_points(self, rank: int) -> Array:
        """Return the points as the first `rank` axes give them."""
        return np.asarray(self.offset + self.weights[:, :rank] @ self.axes[:rank])

    def compute_squared_error(self, rank: int) -> float:
        """Return the squared Frobenius norm of the residual of the approximation of `rank`."""
        return float(np.sum(self.singular_values[rank:] ** 2))


def decompose_points(points: Array, offset: Array | None = None) -> Decomposition:
    """Return the SVD of the rows of `points` about `offset`, which defaults to their mean."""
    offset = points.mean(axis=0) if offset is None else offset
    left, values, axes = np.linalg.svd(points - offset, full_matrices=False)
    return Decomposition(offset, values, axes, left * values)
