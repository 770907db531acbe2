"""Compares plotted rows of numbers with expected points, or with the curve through those points."""

import numpy as np

from autograder.matching.search import Mask
from autograder.trace.run import Array

MIN_COVERAGE = 0.8
"""The fraction of a curve's x range that a sample of it must cover."""
MAX_GAP_RATIO = 1.5
"""The largest gap in a sample of a curve, as a multiple of the even spacing of `min_points` points."""
MAX_EXTRA_POINTS = 2000
"""A series with more points than this beyond the expected ones could match by chance."""


def contains_rows(rows: Array, tables: Array, margin: Array) -> Mask:
    """Return, for each of `tables`, whether `rows` include all its rows within its row of `margin`."""
    if len(rows) > 10 * tables.shape[1] + MAX_EXTRA_POINTS:
        return np.zeros(len(tables), dtype=bool)
    rows = rows[np.argsort(rows[:, 0])]
    # One row rules out most tables.
    probes = tables[:, tables.shape[1] // 2]
    near = rows[np.abs(rows[:, 0] - probes[:, 0].mean()) <= np.ptp(probes[:, 0]) + margin[:, 0].max()]
    is_contained = np.asarray((np.abs(near - probes[:, None]) <= margin[:, None]).all(axis=2).any(axis=1))
    for index in np.flatnonzero(is_contained):
        is_contained[index] = _contains_table(rows, tables[index], margin[index])
    return is_contained


def _contains_table(rows: Array, expected: Array, margin: Array) -> bool:
    starts = np.searchsorted(rows[:, 0], expected[:, 0] - margin[0])
    ends = np.searchsorted(rows[:, 0], expected[:, 0] + margin[0], side="right")
    unmatched = (np.abs(rows[starts.clip(max=len(rows) - 1)] - expected) > margin).any(axis=1)
    return all(
        (np.abs(rows[starts[index] : ends[index]] - expected[index]) <= margin).all(axis=1).any()
        for index in np.flatnonzero(unmatched)
    )


def spans_range(rows: Array, x: Array, min_points: int | None) -> bool:
    """Return whether at least `min_points` of `rows` are spread over the range of `x`."""
    if min_points is None:
        return False
    drawn, width = np.unique(_clip_to_range(rows, x)[:, 0]), np.ptp(x)
    if len(drawn) < min_points or np.ptp(drawn) < MIN_COVERAGE * width:
        return False
    return bool(np.diff(drawn).max() <= MAX_GAP_RATIO * width / (min_points - 1))


def lie_along(rows: Array, tables: Array, margin: Array) -> Mask:
    """Return, for each of `tables`, whether `rows` lie along its curve. All tables have the same x."""
    x = tables[0, :, 0]
    order, inside = np.argsort(x), _clip_to_range(rows, x)
    if len(inside) < 3:
        return np.zeros(len(tables), dtype=bool)
    position = np.interp(inside[:, 0], x[order], np.arange(len(x)))
    before = position.astype(int).clip(max=len(x) - 2)
    fraction = (position - before)[:, None]
    along = np.ones(len(tables), dtype=bool)
    for chosen in (slice(None, None, len(inside) // 3 + 1), slice(None)):
        left, right = (tables[np.ix_(along, order[before[chosen] + step])] for step in (0, 1))
        misses = np.abs(left + fraction[chosen] * (right - left) - inside[chosen]) - margin[along, None]
        along[along] = (misses[..., 1:] <= 0).all(axis=(1, 2))
    return along


def interpolate_curve(table: Array, rows: Array) -> tuple[Array, Array]:
    """Return those of `rows` that are within the x range of `table`, and the curve of `table` at their x."""
    table, inside = table[np.argsort(table[:, 0])], _clip_to_range(rows, table[:, 0])
    return inside, np.column_stack([np.interp(inside[:, 0], table[:, 0], column) for column in table.T])


def _clip_to_range(rows: Array, x: Array) -> Array:
    return np.asarray(rows[(x.min() <= rows[:, 0]) & (rows[:, 0] <= x.max())])
