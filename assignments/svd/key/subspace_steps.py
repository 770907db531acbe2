"""Problems 1 and 2: the correct values, and those that known mistakes give."""

import numpy as np

from autograder.api import Answer, Array, Inputs, step
from reference.subspaces import Decomposition, decompose_points, run_power_method

NOT_CENTRED, WRONG_VECTOR = "mean-not-removed", "wrong-singular-vector"


def count_power_iterations(inputs: Inputs) -> dict[str, int | None]:
    vector, tolerance = np.array([3.0, 1.0, -2.0, 1.0]), inputs.parameters.power_tolerance
    starts = {"all ones": np.ones(4), "orthogonal to v1": np.array([0.0, 1.0, 0.0, -1.0])}
    matrix = np.outer(vector, vector)
    return {name: run_power_method(matrix, start, tolerance).iterations for name, start in starts.items()}


def list_miscentred_fits(points: Array) -> list[Decomposition]:
    """Return the SVD of `points` about the origin, the mean of all entries, and each point's own mean."""
    offsets = [np.zeros(3), np.full(3, points.mean()), points.mean(axis=1, keepdims=True)]
    return [decompose_points(points, offset) for offset in offsets]


@step("points", title="the table of points")
def load_points(sdata: Array) -> Array:
    if sdata.shape[1] != 3 or len(sdata) < 10:
        raise ValueError(f"the points need 3 columns and at least 10 rows, got shape {sdata.shape}")
    return sdata


@load_points.mistake("first-row-lost")
def load_with_header(sdata: Array) -> Array:
    return sdata[1:]


@step("offset", title="the offset")
def compute_offset(points: Array) -> Array:
    return np.asarray(points.mean(axis=0))


@step("plane", title="the best plane")
def compute_basis(points: Array, rank: int = 2) -> Answer:
    """Return the basis, as columns, of the best subspace of `rank` dimensions."""
    axes = decompose_points(points).axes
    mistaken = [(NOT_CENTRED, fit.axes) for fit in list_miscentred_fits(points)]
    # The columns of V' change with the signs that a library gives its rows.
    mistaken += [(WRONG_VECTOR, axes.T * signs) for signs in (1, *(1 - 2 * np.eye(3)))]
    mistaken += [(WRONG_VECTOR, axes[order]) for order in ([1, 2, 0], [2, 1, 0], [0, 2, 1])[: rank + 1]]
    return Answer.from_variants(
        (name, directions[:rank].T.squeeze()) for name, directions in [(None, axes), *mistaken]
    )


@step("direction", title="the best line")
def compute_direction(points: Array) -> Answer:
    answer: Answer = compute_basis(points, 1)
    return answer


@step("errors", title="the squared errors")
def compute_errors(points: Array) -> Answer:
    """Return the squared Frobenius errors of rank one and rank two."""
    best, (uncentred, scalar_centred, _) = decompose_points(points), list_miscentred_fits(points)
    shifted = uncentred._replace(offset=best.offset)
    reweighted = shifted._replace(weights=(points - best.offset) @ uncentred.axes.T)
    fits = [(NOT_CENTRED, fit) for fit in (uncentred, scalar_centred, shifted, reweighted)]
    fits.append(("mean-not-added", best._replace(offset=np.zeros(3))))
    squares, tails = best.singular_values**2, np.cumsum(best.singular_values[::-1])[1::-1]
    errors = np.array([best.compute_squared_error(rank) for rank in (1, 2)])
    other_sums = [squares[1:], tails**2, np.cumsum(squares)[:2], np.array([squares.sum(), errors[0]])]
    named = [(None, errors), ("not-squared", errors**0.5), ("not-squared", tails)]
    for name, fit in fits:
        named.append(
            (name, np.array([np.sum((points - fit.approximate_points(rank)) ** 2) for rank in (1, 2)]))
        )
    named += [("wrong-singular-values", total) for total in other_sums]
    return Answer.from_variants(named + [("mean-for-sum", errors / n) for n in (len(points), points.size)])
