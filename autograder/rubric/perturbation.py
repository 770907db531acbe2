"""Hidden data for an assignment without a `hidden_data` function: the visible data, slightly deformed.

A correct program may rely on what it sees in the visible data. So each column keeps its range, signs, zeros,
order and ties, and categories, evenly spaced values and linear relations between columns are preserved.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.trace.run import Array

MAX_CATEGORY_COUNT = 10
SCALE_RANGE = (0.8, 0.93)
EXPONENT_RANGE = (1.1, 1.3)


def perturb_data(data: Mapping[str, Any], rng: np.random.Generator) -> dict[str, Any]:
    """Return a changed copy of each value of `data` that can be changed. `data` is like `Inputs.data`."""
    perturbed = {}
    for name, value in data.items():
        if isinstance(value, dict) and (variables := perturb_data(value, rng)):
            perturbed[name] = value | variables
        elif isinstance(value, np.ndarray) and value.size > 1 and value.dtype.kind in "iufcO":
            array = _perturb_array(value, rng)
            if array.tobytes() != value.tobytes():
                perturbed[name] = array
    return perturbed


def _perturb_array(array: Any, rng: np.random.Generator) -> Any:
    if array.dtype.kind == "c":
        return array * rng.uniform(*SCALE_RANGE)
    is_table = array.ndim == 2 and len(array) > array.shape[1]
    table = array.copy() if is_table or array.dtype == object else array.reshape(-1, 1).copy()
    numeric_columns = {
        index: column.astype(float)
        for index, column in enumerate(table.reshape(len(table), -1).T)
        if array.dtype != object or all(isinstance(cell, (int, float)) for cell in column)
    }
    columns = {index: column for index, column in numeric_columns.items() if _is_measurement(column)}
    if not columns or (array.dtype != object and _has_unit_sums(array)):
        return array
    # One factor for all entries keeps a matrix symmetric, definite or of low rank.
    is_matrix = not is_table and array.dtype != object and array.squeeze().ndim > 1
    is_linear = is_matrix or _are_collinear(np.column_stack(list(columns.values())))
    scale = rng.uniform(*SCALE_RANGE)
    for index, column in columns.items():
        changed = column * scale if is_linear else _deform_column(column, rng)
        is_integer = _is_integer(column)
        table.reshape(len(table), -1)[:, index] = changed.round() if is_integer else changed
    return table.reshape(array.shape)


def _is_integer(column: Array) -> bool:
    return bool((column[np.isfinite(column)] % 1 == 0).all())


def _is_measurement(column: Array) -> bool:
    """Return False if `column` holds categories, a constant, indices or a grid."""
    values = np.unique(column[np.isfinite(column)])
    has_repeats = 2 * len(values) <= len(column)
    if len(values) < 3 or (len(values) <= MAX_CATEGORY_COUNT and has_repeats and _is_integer(column)):
        return False
    # The tolerance allows for a grid that is written with few digits.
    is_grid = np.allclose(np.diff(values), np.diff(values).mean(), rtol=0.05, atol=0)
    is_count = has_repeats and _is_integer(column) and len(values) > 100
    return is_count or not is_grid


def _has_unit_sums(array: Any) -> bool:
    """Return True if `array` holds probabilities or unit vectors along an axis."""
    values = array.astype(float)
    return any(
        np.allclose(powers.sum(axis), 1, rtol=0, atol=1e-3)
        for powers in (values, values**2)
        for axis in range(values.ndim)
    )


def _are_collinear(columns: Array) -> bool:
    rows = columns[np.isfinite(columns).all(axis=1)]
    return len(rows) > 0 and bool(np.linalg.matrix_rank(rows, rtol=1e-9) < rows.shape[1])


def _deform_column(column: Array, rng: np.random.Generator) -> Array:
    """Apply a random increasing function that moves each entry toward 0, or the entry nearest to 0."""
    negatives = np.unique(column[column < 0])
    if len(negatives) == 1 and _is_integer(negatives):  # A code for missing values, such as -999.
        return np.where(column < 0, column, _deform_column(np.where(column < 0, np.nan, column), rng))
    finite = column[np.isfinite(column)]
    anchor = np.clip(0, finite.min(), finite.max())
    radius = np.abs(finite - anchor).max()
    distances = (np.abs(column - anchor) / radius) ** rng.uniform(*EXPONENT_RANGE)
    return np.asarray(anchor + np.sign(column - anchor) * radius * rng.uniform(*SCALE_RANGE) * distances)
