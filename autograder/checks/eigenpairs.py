"""Eigenvalues in any order; eigenvectors up to sign and order, and as subspaces where eigenvalues repeat."""

from typing import Any, Literal

import numpy as np

from autograder.checks.comparers import (
    Comparer,
    compare_eigenvalues,
    compare_eigenvectors,
    measure_eigenspace_distances,
    to_numbers,
)
from autograder.checks.value import ValueCheck
from autograder.trace.run import Array


class EigenpairsCheck(ValueCheck):
    """The reference gives `(values, vectors)` of a Hermitian matrix, with the vectors as columns."""

    kind: Literal["eigenpairs"]
    compare: Literal["values", "vectors"] = "vectors"

    def get_target(self, expected: Any) -> Array:
        values, vectors = expected
        return to_numbers(values if self.compare == "values" else np.transpose(vectors))

    def get_comparer(self) -> Comparer:
        return compare_eigenvalues if self.compare == "values" else compare_eigenvectors

    def get_eigenvalues(self, expected: Any, vectors: Array) -> Array:
        """Return the eigenvalue of `expected` that each row of `vectors` belongs to."""
        nearest = measure_eigenspace_distances(expected, vectors).argmin(axis=0)
        return np.array(np.take(expected[0], nearest), dtype=float)
