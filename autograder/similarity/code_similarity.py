"""Scores the code of every pair in a class, and selects the pairs that stand out."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from autograder.similarity.features import Feature

MIN_MARGIN = 0.2
"""By which a pair's share must exceed the shares that its students have with the rest of the class."""
MIN_GROUP_LIMIT = 5


class Criterion(NamedTuple):
    """The conditions under which a pair is listed."""

    min_share: float
    min_feature_count: int
    max_class_fraction: float

    def get_group_limit(self, class_size: int) -> int:
        """Return the size of the largest group of students whose common work still stands out."""
        return max(MIN_GROUP_LIMIT, int(class_size * self.max_class_fraction))


SMALL_GROUP = Criterion(0.55, 40, 0.05)
"""Independent students write fewer than 40 features, or about four statements, alike."""
LARGE_GROUP = Criterion(0.75, 120, 0.5)
"""A large group stands out only with longer and closer code."""


def find_similar_code(feature_sets: Iterable[Collection[Feature]]) -> dict[tuple[int, int], float]:
    """Return the share of each pair of indices into `feature_sets` that stands out."""
    matrix = _build_matrix(feature_sets)
    shares, feature_counts = _compute_shares(matrix), np.diff(matrix.indptr)
    is_listed = np.logical_or(
        *(_select_outliers(shares, feature_counts, c) for c in (SMALL_GROUP, LARGE_GROUP))
    )
    return {(int(a), int(b)): float(shares[a, b]) for a, b in np.argwhere(np.triu(is_listed))}


def _build_matrix(feature_sets: Iterable[Collection[Feature]]) -> sparse.csr_array:
    """Return a row for each of `feature_sets`, with a 1 in the column of each of its features."""
    feature_indices: dict[Feature, int] = {}
    columns: list[int] = []
    row_starts = [0]
    for features in feature_sets:
        if len(features) >= SMALL_GROUP.min_feature_count:
            columns += (feature_indices.setdefault(feature, len(feature_indices)) for feature in features)
        row_starts.append(len(columns))
    shape = len(row_starts) - 1, len(feature_indices) + 1
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, row_starts), shape)


def _compute_shares(matrix: sparse.csr_array) -> NDArray[np.float32]:
    """Return for each pair of rows of `matrix` the share of the smaller that the other also has.

    Each feature has the weight log(1 + rows / rows that have it).
    """
    weights = np.log1p(matrix.shape[0] / np.maximum(matrix.sum(axis=0), 1), dtype=np.float32)
    shared = (matrix.multiply(weights).tocsr() @ matrix.T).toarray()
    totals = np.maximum(shared.diagonal(), np.float32(1e-9))
    shares: NDArray[np.float32] = np.minimum(shared / np.minimum.outer(totals, totals), 1)
    np.fill_diagonal(shares, 0)
    return shares


def _select_outliers(
    shares: NDArray[np.float32], feature_counts: NDArray[np.int64], criterion: Criterion
) -> NDArray[np.bool_]:
    """Return whether each of `shares` meets `criterion`, and is far above the baseline of both students.

    A student's baseline is the highest share outside the largest group that `criterion` allows.
    """
    rank = criterion.get_group_limit(len(shares))
    baselines = np.sort(shares, axis=1)[:, -rank] if len(shares) > rank else np.zeros(len(shares), np.float32)
    thresholds = np.maximum(baselines + MIN_MARGIN, criterion.min_share)
    thresholds[feature_counts < criterion.min_feature_count] = np.inf
    is_outlier: NDArray[np.bool_] = shares >= np.maximum.outer(thresholds, thresholds)
    return is_outlier
