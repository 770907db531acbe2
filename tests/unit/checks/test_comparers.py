import numpy as np
import pytest

from autograder.checks import comparers

TOLERANCE = comparers.Tolerance(1e-6, 1e-12)


def accepts(comparer, expected, values, rounding_error=0.0, **options):
    stacked = np.asarray(values, float)[None]
    return bool(comparer(expected, stacked, np.full_like(stacked, rounding_error), TOLERANCE, **options)[0])


@pytest.fixture(params=range(10))
def rng(request):
    return np.random.default_rng(request.param)


def test_entries_match_within_rounding_error_only(rng):
    vector = rng.normal(size=4)
    assert accepts(comparers.compare_entries, vector, vector.round(3), 5e-4)
    assert not accepts(comparers.compare_entries, vector, vector + 2e-3, 5e-4)
    assert not accepts(comparers.compare_entries, vector, vector[::-1])
    assert accepts(comparers.compare_in_any_order, vector, vector[::-1])


def test_direction_ignores_sign_and_optionally_scale(rng):
    vector = rng.normal(size=3)
    assert accepts(comparers.compare_up_to_sign, vector, -vector)
    assert not accepts(comparers.compare_up_to_sign, vector, 2 * vector)
    assert accepts(comparers.compare_up_to_scale, vector, -2 * vector)
    assert not accepts(comparers.compare_up_to_scale, vector, vector * [1, -1, 1])


def test_eigenvectors_match_in_any_order_and_sign(rng):
    eigenpairs = np.linalg.eigh(np.cov(rng.normal(size=(3, 20))))
    rows = rng.permutation(eigenpairs[1].T) * rng.choice([-1, 1], (3, 1))
    assert accepts(comparers.compare_eigenvectors, eigenpairs, rows)
    assert not accepts(comparers.compare_eigenvectors, eigenpairs, rows[[0, 0, 1]])
    assert accepts(comparers.compare_eigenvalues, eigenpairs, eigenpairs[0][::-1])


def test_subspace_accepts_any_basis(rng):
    basis = rng.normal(size=(4, 2))
    rows = (basis @ [[1, 2], [3, -1]]).T
    assert accepts(comparers.compare_subspaces, basis, rows)
    assert not accepts(comparers.compare_subspaces, basis, rows, orthonormal=True)
    assert not accepts(comparers.compare_subspaces, basis, rows[[0, 0]])


def test_biased_covariance_needs_sample_count(rng):
    samples = rng.normal(size=(3, 8))
    assert accepts(comparers.compare_covariances, np.cov(samples), np.cov(samples, bias=True), sample_count=8)
    assert not accepts(comparers.compare_covariances, np.cov(samples), np.cov(samples, bias=True))


@pytest.mark.parametrize(
    ("order", "expected"), [("ascending", False), ("descending", True), ("either", True)]
)
def test_polynomial_respects_order(rng, order, expected):
    weights = rng.normal(size=3)
    assert (
        accepts(comparers.compare_polynomials, weights, weights[::-1], interval=(0, 1), order=order)
        == expected
    )


def test_complex_values_are_compared_under_each_equivalence():
    vector = np.array([1 + 2j, 1 - 2j, 0.5j])
    values = np.array([vector, vector[::-1], 1j * vector, vector.real, vector[[0, 0, 2]]])

    def list_accepted(compare):
        return compare(vector, values, np.zeros(values.shape), TOLERANCE).nonzero()[0].tolist()

    assert list_accepted(comparers.compare_entries) == [0]
    assert list_accepted(comparers.compare_in_any_order) == [0, 1]
    assert list_accepted(comparers.compare_up_to_sign) == [0, 2]
