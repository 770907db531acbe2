"""Extracts the curves that the staff page plots from a verdict's expected and found values."""

from typing import Any

import numpy as np

from autograder.model.report import Comparison
from autograder.trace.run import Array

MIN_POINTS = 8
MAX_POINTS = 100
SIGNIFICANT_DIGITS = 6


def build_comparison(expected: Any, found: Any) -> Comparison | None:
    """Return `found` over `expected`, or None unless both are curves of one kind.

    A curve is a vector, rows (x, y) or a band of rows (x, low, high). The expected x must be distinct.
    """
    try:
        reference, student = (np.squeeze(np.asarray(values)) for values in (expected, found))
    except ValueError:
        return None
    if any(array.dtype.kind not in "fiu" for array in (reference, student)):
        return None
    if reference.ndim == student.ndim == 1:
        reference, student = (np.column_stack([np.arange(len(y)), y]) for y in (reference, student))
    if reference.ndim != 2 or reference.shape[1] not in (2, 3) or student.shape[1:] != reference.shape[1:]:
        return None
    reference, student = (rows[np.isfinite(rows).all(axis=1)] for rows in (reference, student))
    is_band = reference.shape[1] == 3
    is_ordered = (np.diff(reference[:, 0]) > 0).all() and (np.diff(reference[:, 1:]) >= 0).all()
    if len(reference) < MIN_POINTS or not len(student) or (is_band and not is_ordered):
        return None
    if len(np.unique(reference[:, 0])) < len(reference):
        return None
    # Of a long curve, the point that differs most is always kept.
    worst = [np.abs(student - reference).max(axis=1).argmax()] if student.shape == reference.shape else []
    (x, expected_y), (found_x, found_y) = (_trace_outline(rows, worst) for rows in (reference, student))
    return Comparison(x=x, expected=expected_y, found=found_y, found_x=found_x)


def _trace_outline(rows: Array, kept_indices: list[Any]) -> tuple[list[float], list[float]]:
    """Return the x and y of a polyline through a sample of `rows`. It runs around a band."""
    order = np.argsort(rows[:, 0], kind="stable")
    is_kept = np.isin(order, kept_indices)
    is_kept[np.linspace(0, len(rows) - 1, MAX_POINTS).round().astype(int)] = True
    rows = rows[order[is_kept]]
    if rows.shape[1] == 3:
        rows = np.vstack([rows[:, :2], rows[::-1, ::2]])
    x, y = ([float(f"{value:.{SIGNIFICANT_DIGITS}g}") for value in column] for column in rows.T)
    return x, y
