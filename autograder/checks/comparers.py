"""Comparers: which of many candidate values equal an expected one, under some equivalence.

Each comparer takes the reference's `expected` result, the candidates' `values` and `rounding_errors` stacked
along the first axis, and a `Tolerance`. It returns one boolean for each candidate.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from autograder.guest.records import IMAGINARY_NOISE_RTOL
from autograder.matching.search import Mask, make_tolerance_predicate
from autograder.trace.run import Array

REPEATED_EIGENVALUE_RTOL = 1e-8
POLYNOMIAL_POINT_COUNT = 101


class Tolerance(NamedTuple):
    rtol: float
    atol: float

    def get_margin(self, expected: Array) -> Array:
        """Return by how much each entry may differ from `expected`."""
        return self.atol + self.rtol * np.abs(expected)


type Comparer = Callable[[Any, Array, Array, Tolerance], Mask]


def to_numbers(value: Any) -> Array:
    """Return `value` as an array of floats, or of complex numbers if it has an imaginary part."""
    array = np.asarray(value)
    if array.dtype.kind != "c":
        return np.asarray(value, dtype=float)
    is_real = np.abs(array.imag).max(initial=0) <= IMAGINARY_NOISE_RTOL * np.abs(array).max(initial=0)
    return np.asarray(array.real, dtype=float) if is_real else array


def compare_entries(expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance) -> Mask:
    """Accept the same entries in the same order."""
    target = to_numbers(expected)
    return make_tolerance_predicate(target, tolerance.get_margin(target))(values, rounding_errors)


def compare_in_any_order(expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance) -> Mask:
    """Accept the entries of a list in any order."""
    if np.iscomplexobj(target := to_numbers(expected)):
        # Rounding can reorder a conjugate pair, so each entry must instead occur as often as in `expected`.
        accepted = np.ones(len(values), bool)
        for entry, margin in zip(target, tolerance.get_margin(target), strict=True):
            counts = (np.abs(values - entry) <= margin + rounding_errors * (1 + 1e-9)).sum(axis=-1)
            accepted &= counts >= np.count_nonzero(np.abs(target - entry) <= margin)
        return accepted
    order = np.argsort(values, axis=-1)
    values, rounding_errors = (np.take_along_axis(array, order, -1) for array in (values, rounding_errors))
    return compare_entries(np.sort(target), values, rounding_errors, tolerance)


def compare_up_to_sign(expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance) -> Mask:
    """Accept a vector or its negative, or a complex one at any phase.

    Entries near zero are only as exact as the large ones.
    """
    target = to_numbers(expected)
    margin = tolerance.get_margin(np.asarray(np.linalg.norm(target)))
    if np.iscomplexobj(target):
        rotated = values * np.exp(-1j * np.angle(values @ target.conj()))[:, None]
        errors = np.linalg.norm(rounding_errors, axis=-1, keepdims=True)
        return make_tolerance_predicate(target, margin)(rotated, errors)
    same, opposite = (make_tolerance_predicate(sign * target, margin) for sign in (1, -1))
    return same(values, rounding_errors) | opposite(values, rounding_errors)


def compare_up_to_scale(expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance) -> Mask:
    """Accept any multiple of a vector but zero."""
    scale = np.linalg.norm(expected) / np.linalg.norm(values, axis=-1, keepdims=True)
    scaled_errors = np.linalg.norm(rounding_errors, axis=-1, keepdims=True) * scale
    return compare_up_to_sign(expected, values * scale, scaled_errors, tolerance)


def compare_covariances(
    expected: Any,
    values: Array,
    rounding_errors: Array,
    tolerance: Tolerance,
    sample_count: int | None = None,
) -> Mask:
    """Compare each entry on the scale of its two variables. With `sample_count`, 1/n is valid too."""
    target = to_numbers(expected)
    deviations = np.sqrt(np.abs(np.diag(target)))
    margin = tolerance.get_margin(np.outer(deviations, deviations))
    factors = [1.0, 1 - 1 / sample_count] if sample_count else [1.0]
    masks = [make_tolerance_predicate(factor * target, margin)(values, rounding_errors) for factor in factors]
    return np.asarray(np.any(masks, axis=0))


def compare_polynomials(
    expected: Any,
    values: Array,
    rounding_errors: Array,
    tolerance: Tolerance,
    interval: tuple[float, float],
    order: Literal["ascending", "descending", "either"],
) -> Mask:
    """Compare the curves over `interval`. `expected` is in ascending powers, and `values` are in `order`."""
    target = to_numbers(expected)
    powers = np.vander(np.linspace(*interval, POLYNOMIAL_POINT_COUNT), len(target), increasing=True).T
    curve = target @ powers
    is_same_curve = make_tolerance_predicate(curve, tolerance.get_margin(np.abs(curve).max()))
    bases = {"ascending": [powers], "descending": [powers[::-1]], "either": [powers, powers[::-1]]}
    masks = [is_same_curve(values @ basis, rounding_errors @ np.abs(basis)) for basis in bases[order]]
    return np.asarray(np.any(masks, axis=0))


def compare_eigenvalues(expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance) -> Mask:
    """Accept the eigenvalues of `expected`, a pair of eigenvalues and eigenvectors, in any order."""
    return compare_in_any_order(expected[0], values, rounding_errors, tolerance)


def compare_eigenvectors(expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance) -> Mask:
    """Accept orthonormal rows that each lie in an eigenspace of `expected`."""
    margins = np.linalg.norm(rounding_errors, axis=-1) + tolerance.rtol + tolerance.atol
    in_eigenspace = measure_eigenspace_distances(expected, values).min(axis=0) <= margins
    return np.asarray(in_eigenspace.all(axis=1) & _are_orthonormal(values, margins))


def compare_subspaces(
    expected: Any, values: Array, rounding_errors: Array, tolerance: Tolerance, orthonormal: bool = False
) -> Mask:
    """Accept independent rows that span the columns of `expected`."""
    basis = np.linalg.qr(to_numbers(expected).reshape(len(expected), -1))[0]
    lengths = np.linalg.norm(values, axis=-1)
    units = np.nan_to_num(values / lengths[..., None], posinf=0, neginf=0)
    margins = (np.linalg.norm(rounding_errors, axis=-1) + tolerance.atol) / lengths + tolerance.rtol
    accepted = (np.linalg.norm(units - units @ basis.conj() @ basis.T, axis=-1) <= margins).all(axis=1)
    if orthonormal:
        accepted &= _are_orthonormal(values, margins)
    # Vectors that are dependent, as far as their digits tell, span a smaller subspace.
    smallest = np.linalg.svd(units[accepted], compute_uv=False)[:, -1]
    accepted[accepted] = smallest > 2 * margins[accepted].max(axis=1, initial=0)
    return np.asarray(accepted)


def measure_eigenspace_distances(eigenpairs: Any, rows: Array) -> Array:
    """Return the distance from each of `rows` to each eigenspace, with the eigenvalues along axis 0."""
    values, vectors = np.asarray(eigenpairs[0]), np.asarray(eigenpairs[1])
    gap = REPEATED_EIGENVALUE_RTOL * np.abs(values).max()
    bases = [vectors[:, np.abs(values - value) <= gap] for value in values]
    return np.array([np.linalg.norm(rows - rows @ basis.conj() @ basis.T, axis=-1) for basis in bases])


def _are_orthonormal(values: Array, margins: Array) -> Mask:
    products = values @ values.conj().swapaxes(1, 2) - np.eye(values.shape[1])
    return np.asarray(
        (np.abs(products) <= 1.1 * (margins[:, :, None] + margins[:, None, :])).all(axis=(1, 2))
    )


def describe_array_difference(expected: Array, values: Array, tolerance: Tolerance) -> str:
    """Return, for staff, how many entries of `values` differ from `expected`, where, and by how much."""
    errors = np.abs(values - expected)
    worst = [int(index) for index in np.unravel_index(np.argmax(errors), errors.shape)]
    return (
        f"{np.count_nonzero(~(errors <= tolerance.get_margin(expected)))} of {expected.size} entries differ "
        f"(rtol {tolerance.rtol:g}, atol {tolerance.atol:g}), by up to {errors.max():.3g}"
        + (f" at {worst}." if worst else ".")
    )
