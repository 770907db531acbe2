"""Recognizes the columns of the assignment's data in a student's array, and substitutes a run's data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_COLUMNS = 1000
MAX_RELATIVE_ROUNDING = 0.2
"""The largest rounding error of a copy, as a share of its column's standard deviation."""
SINGLE_PRECISION_RTOL = 2e-7

type Vector = NDArray[np.float64]
type Columns = dict[tuple[str, str, int | str], Vector]
"""By file, variable, and column index or flattening order."""


def list_columns(data: Mapping[str, Any]) -> Columns:
    """Return each numeric column of the parsed files in `data`, and each array flattened in both orders."""
    columns: Columns = {}
    for file, value in data.items():
        for variable, array in (value if isinstance(value, dict) else {"": value}).items():
            if not isinstance(array, np.ndarray) or not array.size:
                continue
            if array.dtype == object and array.ndim == 2:
                array = array[:, [isinstance(cell, float) for cell in array[0]]].astype(float)
            if array.dtype.kind not in "biuf":
                continue
            table = np.squeeze(array).astype(float)
            if table.ndim == 2 and table.shape[1] <= MAX_COLUMNS:
                columns |= {(file, variable, index): column for index, column in enumerate(table.T)}
            columns[file, variable, "C"], columns[file, variable, "F"] = table.ravel(), table.ravel("F")
    return columns


def substitute_data(array: NDArray[Any], source: Columns, target: Columns) -> NDArray[Any] | None:
    """Return `array` with `target` in place of `source`, or None if it is not a copy of `source`.

    A copy may be transposed or rounded, may omit or reorder columns, and may have a numeric header row,
    index columns and constant columns.
    """
    table = (
        array.astype(float).reshape(len(array), -1) if array.ndim == 2 else array.astype(float).reshape(-1, 1)
    )
    for is_transposed in (False, True):
        oriented = table.T if is_transposed else table
        for header_count in (0, 1):
            body = _substitute_columns(oriented[header_count:], source, target)
            if body is None:
                continue
            result = np.vstack([oriented[:header_count], body])
            if array.ndim == 2:
                return result.T if is_transposed else result
            return result.reshape(array.shape if result.size == array.size else -1)
    return None


def resembles_data(array: NDArray[Any], source: Columns) -> bool:
    """Return whether `array` may derive from `source`: it has as many rows, or mostly the same numbers."""
    lengths = {len(column) for column in source.values() if len(column) > 4}
    if any(size in lengths or size - 1 in lengths for size in array.shape):
        return True
    values = np.unique(array[array != np.round(array)]) if array.dtype.kind == "f" else np.empty(0)
    return (
        values.size > 4
        and bool(source)
        and np.isin(values, np.concatenate(list(source.values()))).mean() > 0.3
    )


def _substitute_columns(table: NDArray[np.float64], source: Columns, target: Columns) -> NDArray[Any] | None:
    candidates = {key: column for key, column in source.items() if len(column) == len(table)}
    if not candidates or table.shape[1] > MAX_COLUMNS + 2:
        return None
    keys: list[Any] = []
    for column in table.T:
        # Of equal source columns, the first unused one keeps the copy's order.
        matches = _find_matching_columns(column, candidates)
        keys.append(next((key for key in matches if key not in keys), matches[0] if matches else None))
        if keys[-1] is None and not _is_index_or_constant(column):
            return None
    matched = [key for key, column in zip(keys, table.T, strict=True) if key and np.ptp(column) != 0]
    if not matched or any(key not in target for key in filter(None, keys)):
        return None
    row_count = len(target[matched[0]])
    columns = [
        target[key] if key else column[0] + (column[-1] > column[0]) * np.arange(row_count)
        for key, column in zip(keys, table.T, strict=True)
    ]
    return np.column_stack(columns) if all(len(column) == row_count for column in columns) else None


def _is_index_or_constant(column: Vector) -> bool:
    steps = np.diff(column)
    return bool(np.all(steps == 0) or (column[0] in (0, 1) and np.all(steps == 1)))


def _find_matching_columns(column: Vector, candidates: Columns) -> list[Any]:
    """Return the keys of the `candidates` that round to `column`, the closest first."""
    with np.errstate(all="ignore"):
        relative = SINGLE_PRECISION_RTOL * np.abs(column)
        rounding = np.zeros_like(column)
        for decimals in range(12, -1, -1):
            rounding[np.abs(np.round(column, decimals) - column) <= relative] = 0.5001 * 10.0**-decimals
        spread = np.nan_to_num(column).std()
        tolerance = np.minimum(rounding, MAX_RELATIVE_ROUNDING * spread) + relative
        errors = {}
        for key, candidate in candidates.items():
            if abs(candidate[0] - column[0]) > tolerance[0]:
                continue
            error = np.abs(candidate - column)
            if np.all((error <= tolerance) | (np.isnan(candidate) & np.isnan(column))):
                errors[key] = float(np.nansum(error))
    return sorted(errors, key=errors.__getitem__)
