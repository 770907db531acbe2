"""Linear classifiers by truncated SVD and ridge, with one fold to choose the parameter and one to test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Filter = Callable[[Array], Array]
"""Maps singular values to the factors that replace their reciprocals, with a row for each parameter."""


def make_truncated_filter(ranks: Sequence[int]) -> Filter:
    """Return the filter that inverts the largest singular values, for each count in `ranks`."""
    return lambda values: (np.arange(len(values)) < np.array(ranks)[:, None]) / values


def make_ridge_filter(penalties: Sequence[float]) -> Filter:
    """Return the filter of ridge regression, for each of `penalties`."""
    return lambda values: values / (values**2 + np.array(penalties)[:, None])


def fit_weights(features: Array, labels: Array, value_filter: Filter) -> Array:
    """Return one row of weights for each parameter of `value_filter`, fitted to `features` and `labels`."""
    left, values, right = np.linalg.svd(features, full_matrices=False)
    return np.asarray((value_filter(values) * (labels @ left)) @ right)


def make_consecutive_folds(example_count: int, count: int) -> Indices:
    """Return the indices below `example_count`, in one row for each of `count` folds."""
    return np.arange(example_count).reshape(count, -1)


def list_splits(count: int) -> Indices:
    """Return every ordered pair (validation fold, test fold) of `count` folds, one per row."""
    return np.argwhere(~np.eye(count, dtype=bool))


@dataclass(frozen=True)
class Trials:
    """Every parameter on every split. A table has a row for each split and a column for each parameter."""

    scores: Array
    """By split, parameter, fold and example: the classifier's output before its sign is taken."""
    labels: Array
    """By fold and example."""
    folds: Indices
    """The indices of the examples in each fold."""

    @cached_property
    def rates(self) -> Array:
        """The error rate by split, parameter and fold."""
        return np.asarray((np.sign(self.scores) != self.labels).mean(axis=-1))

    def _select_fold(self, table: Array, role: int) -> Array:
        return table[np.arange(len(table)), :, list_splits(len(self.labels))[:, role]]

    @cached_property
    def validation_rates(self) -> Array:
        return self._select_fold(self.rates, 0)

    @cached_property
    def test_rates(self) -> Array:
        return self._select_fold(self.rates, 1)

    @cached_property
    def is_best(self) -> NDArray[np.bool_]:
        """Which parameters make the fewest mistakes on the validation fold."""
        return np.asarray(self.validation_rates == self.validation_rates.min(axis=1, keepdims=True))

    def sum_residuals(self, power: int) -> Array:
        """Return the table of the sums of `abs(residual) ** power` on the validation fold."""
        labels = self.labels[list_splits(len(self.labels))[:, :1]]
        return np.asarray((np.abs(self._select_fold(self.scores, 0) - labels) ** power).sum(axis=-1))

    def choose_parameters(self) -> dict[str, Indices]:
        """Return the index of each split's parameter, under each valid convention."""
        return {
            "first-best": self.is_best.argmax(axis=1),
            "last-best": self.is_best.cumsum(axis=1).argmax(axis=1),
            "least-squared-error": self.sum_residuals(2).argmin(axis=1),
            "ties-by-squared-error": np.where(self.is_best, self.sum_residuals(2), np.inf).argmin(axis=1),
        }

    def get_test_rates(self, choice: Indices) -> Array:
        """Return each split's test error rate, for the parameter index that `choice` gives it."""
        return self.test_rates[np.arange(len(choice)), choice]

    def compute_rates(self) -> dict[str, float]:
        """Return the mean test error rate under each convention of `choose_parameters`."""
        return {
            name: float(self.get_test_rates(choice).mean())
            for name, choice in self.choose_parameters().items()
        }

    def compute_tie_range(self) -> tuple[float, float]:
        """Return the lowest and highest mean error rate that any way of breaking ties gives."""
        low = np.where(self.is_best, self.test_rates, np.inf).min(axis=1)
        high = np.where(self.is_best, self.test_rates, -np.inf).max(axis=1)
        return float(low.mean()), float(high.mean())


def run_trials(
    features: Array,
    labels: Array,
    folds: Indices,
    value_filter: Filter,
    excluded_roles: tuple[int, ...] = (0, 1),
) -> Trials:
    """Score every parameter on every split of `folds`.

    `excluded_roles` selects the folds excluded from training: 0 is validation and 1 is test. A correct
    solution excludes both.
    """
    excluded = [frozenset(split[list(excluded_roles)].tolist()) for split in list_splits(len(folds))]
    scores = {}
    for excluded_folds in set(excluded):
        rows = np.delete(folds, list(excluded_folds), axis=0).ravel()
        weights = fit_weights(features[rows], labels[rows], value_filter)
        scores[excluded_folds] = (weights @ features[folds.ravel()].T).reshape(len(weights), *folds.shape)
    return Trials(np.array([scores[excluded_folds] for excluded_folds in excluded]), labels[folds], folds)
