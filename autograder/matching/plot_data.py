"""What one set of axes shows, however the program split it among calls."""

from itertools import combinations

import numpy as np

from autograder.model.candidate import Candidate
from autograder.trace.run import Array, PlotAxes

MAX_PAIRED_CURVES = 12
STRAIGHTNESS_RTOL = 1e-6


def to_candidate(panel: PlotAxes, values: Array) -> Candidate:
    """Return `values` as a candidate that `panel` shows, with its caption as the label."""
    return Candidate(values, 0 * values, panel.order, panel.file, panel.line, panel.caption, "plotted")


def get_rows(panel: PlotAxes, kind: str) -> list[Array]:
    """Return the finite rows of each series of `kind` in `panel`."""
    tables = (_drop_infinite_rows(series.rows) for series in panel.series if series.kind == kind)
    return [rows for rows in tables if len(rows)]


def get_label(panel: PlotAxes, rows: Array) -> str:
    """Return the legend label of the series of `panel` whose last column is that of `rows`, or ``""``."""
    return next(
        (series.label for series in panel.series if np.array_equal(series.rows[:, -1], rows[:, -1])), ""
    )


def get_point_sets(panel: PlotAxes, width: int) -> list[Array]:
    """Return each series of points with `width` coordinates, then all of them together."""
    sets = _get_series(panel, width)
    return sets + ([np.vstack(sets)] if len(sets) > 1 else [])


def get_ranges(panel: PlotAxes, row_count: int | None = None) -> list[Array]:
    """Return rows of (x, low, high) for each band or set of error bars in `panel`.

    Bars that were drawn one at a time form one set. Two curves form a band if a third is their mean.
    `row_count` limits the curves that are paired to those of that length.
    """
    whole = get_rows(panel, "ranges")
    single = [rows for rows in whole if len(rows) == 1]
    single += [
        np.column_stack([rows[::2, 0], np.sort(rows[:, 1].reshape(-1, 2))])
        for rows in _get_series(panel, 2)
        if np.array_equal(rows[::2, 0], rows[1::2, 0])
    ]
    curves = [rows for rows in _get_series(panel, 2)[-MAX_PAIRED_CURVES:] if row_count in (None, len(rows))]
    outlined = [rows for rows in _pair_curves(curves) if any(_is_centre(curve, rows) for curve in curves)]
    return [rows for rows in whole if len(rows) > 1] + ([np.vstack(single)] if single else []) + outlined


def get_ranges_between_curves(panel: PlotAxes) -> list[Array]:
    """Return rows of (x, low, high) for each two curves, or edges of bands, that could enclose a band."""
    edges = [rows[:, [0, edge]] for rows in get_rows(panel, "ranges") for edge in (1, 2)]
    return _pair_curves(_get_series(panel, 2) + edges)


def get_bins(panel: PlotAxes) -> list[Array]:
    """Return rows of (left, right, height) for each histogram, with the gaps between its bars closed."""
    tables = [rows[np.argsort(rows[:, 0])] for rows in get_rows(panel, "bins") if len(rows) > 1]
    for rows in tables:
        centres = rows[:, :2].mean(axis=1)
        spacing = np.diff(centres).min()
        if np.allclose(rows[:, 1] - rows[:, 0], rows[0, 1] - rows[0, 0]) and spacing:
            rows[:, :2] = centres[:, None] + [-spacing / 2, spacing / 2]
    return tables


def get_directions(panel: PlotAxes, width: int) -> Array:
    """Return one unit vector of `width` entries for each arrow and each straight line in `panel`."""
    steps = [np.empty((0, width))]
    for series in panel.series:
        rows = _drop_infinite_rows(series.rows)
        if series.kind == "arrows" and rows.shape[1] == 2 * width:
            steps.append(rows[:, width:] - rows[:, :width])
        elif series.kind == "points" and rows.shape[1] == width and len(rows) > 1:
            _, spread, axes = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
            if spread[1] < STRAIGHTNESS_RTOL * spread[0]:
                steps.append(axes[:1])
    vectors = np.vstack(steps)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors[lengths[:, 0] > 0] / lengths[lengths[:, 0] > 0])


def _get_series(panel: PlotAxes, width: int) -> list[Array]:
    return [rows for rows in get_rows(panel, "points") if rows.shape[1] == width]


def _pair_curves(curves: list[Array]) -> list[Array]:
    return [
        np.column_stack([one[:, 0], np.sort([one[:, 1], other[:, 1]], axis=0).T])
        for one, other in combinations([rows for rows in curves if len(rows) > 2][-MAX_PAIRED_CURVES:], 2)
        if np.array_equal(one[:, 0], other[:, 0])
    ]


def _is_centre(curve: Array, band: Array) -> bool:
    if not np.array_equal(curve[:, 0], band[:, 0]):
        return False
    return bool(np.abs(band[:, 1:].mean(axis=1) - curve[:, 1]).max() < 1e-6 * (band[:, 2] - band[:, 1]).max())


def _drop_infinite_rows(rows: Array) -> Array:
    is_finite = np.abs(rows) < 1e150
    return rows.copy() if is_finite.all() else np.asarray(rows[is_finite.all(axis=1)])
