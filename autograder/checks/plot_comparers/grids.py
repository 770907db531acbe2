"""Comparers for values on a grid: surfaces, heat maps, contours and images."""

from typing import Any

import numpy as np

from autograder.checks.plot_comparers.base import PlotComparer, describe_values
from autograder.matching import plot_data
from autograder.matching.fields import Field
from autograder.trace.run import Array, PlotAxes

INTERPOLATION_RTOL = 1e-3
"""What interpolating the reference may add to a difference, relative to the range of the plotted values."""
CONTOUR_DISTANCE = 0.01
"""How far a contour may be from its level curve, as a fraction of the plot. Its grid is the student's own."""
MIN_POINTS = 4
MIN_PEAK_INTENSITY = 0.1
MIN_CURVE_COVERAGE = 0.3
"""The fraction of a level curve's width and height that must be drawn."""
POINTS_PER_SEGMENT = 20
MAX_POLYLINE_POINTS = 20
"""A line with at most this many points is also compared between them."""


class SurfaceComparer(PlotComparer):
    noun = "surface"

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return plot_data.get_rows(panel, "surface")

    def list_attempts(self, panel: PlotAxes, table: Array) -> list[Array]:
        contours = plot_data.get_rows(panel, "contours")
        others = contours + [rows[:, 2:] for rows in plot_data.get_rows(panel, "image")]
        # Another picture of a function is left to a TA, and so must never count as complete.
        stubs = [rows[:1] for rows in others + plot_data.get_point_sets(panel, 3)]
        return stubs + self.list_candidates(panel, table)

    def compare_table(self, rows: Array, table: Array, extra_rtol: float) -> bool:
        found, expected, margin = self._pair_heights(rows, table)
        if len(found) < (self.min_points or MIN_POINTS):
            return False
        return bool(np.abs(found - expected).max() <= margin + extra_rtol * np.ptp(expected))

    def is_complete(self, rows: Array, table: Array) -> bool:
        return len(Field(table).clip_points(rows)) >= (self.min_points or MIN_POINTS)

    def describe_difference(self, rows: Array, table: Array) -> str:
        if any(
            self.compare_table(arrangement, table, 0.0)
            for arrangement in (rows[:, [1, 0, 2]], _transpose_grid(rows))
        ):
            return "Its x and y are exchanged, as when the grid of values is transposed."
        return self._describe_values(rows, table)

    def _describe_values(self, rows: Array, table: Array) -> str:
        return describe_values("value", *self._pair_heights(rows, table))

    def _pair_heights(self, rows: Array, table: Array) -> tuple[Array, Array, float]:
        """Return the z of those of `rows` that are within `table`, the expected z there, and the margin."""
        field = Field(table)
        inside = field.clip_points(rows)
        expected = field.evaluate_points(inside)
        if not len(inside):
            return expected, expected, 0.0
        margin = self.tolerance.get_margin(expected).max() + INTERPOLATION_RTOL * np.ptp(expected)
        return inside[:, 2], expected, float(margin)


class HeatMapComparer(SurfaceComparer):
    noun = "heat map"

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        candidates = []
        for rows in plot_data.get_rows(panel, "image"):
            # An `extent` from the first grid point to the last puts the outer pixels' edges there.
            offsets = rows[:, 2:4] - (rows[:, 2:4].min(axis=0) + rows[:, 2:4].max(axis=0)) / 2
            stretched = rows[:, 2:4] + offsets / rows[:, [1, 0]].max(axis=0).clip(1)
            candidates += [np.column_stack([stretched, rows[:, 4]]), rows[:, 2:]]
        return candidates


class ContourComparer(SurfaceComparer):
    noun = "contours"

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        contours = plot_data.get_rows(panel, "contours")
        if not self.levels:
            return contours
        lines = [_subdivide_line(rows) for rows in plot_data.get_point_sets(panel, 2) if len(rows) > 1]
        curves = [np.column_stack([rows, np.full(len(rows), index)]) for index, rows in enumerate(lines)]
        return curves + ([np.vstack(curves + contours)] if len(self.levels) > 1 and curves else []) + contours

    def compare_table(self, rows: Array, table: Array, extra_rtol: float) -> bool:
        field, distance = Field(table), CONTOUR_DISTANCE + extra_rtol
        curves = [field.clip_points(rows[rows[:, 2] == level]) for level in np.unique(rows[:, 2])]
        curves = [curve for curve in curves if len(curve) >= MIN_POINTS]
        if self.levels:
            return all(
                any(self._traces_level(field, c, level, distance) for c in curves) for level in self.levels
            )
        extent = np.ptp(rows[:, :2], axis=0)
        # The contours of a transformed function, such as its logarithm, are a near miss.
        levels = [np.median(field.evaluate_points(curve)) if extra_rtol else curve[0, 2] for curve in curves]
        return len(curves) > 1 and all(
            self._is_on_level(field, curve, level, distance * extent)
            for curve, level in zip(curves, levels, strict=True)
        )

    def _describe_values(self, rows: Array, table: Array) -> str:
        return "Its curves do not follow the level curves that are asked for."

    def get_values(self, rows: Array) -> Array:
        return rows[:, 1]

    def _traces_level(self, field: Field, curve: Array, level: float, distance: float) -> bool:
        extent = field.measure_level_curve(level)
        is_long = (np.ptp(curve[:, :2], axis=0) >= MIN_CURVE_COVERAGE * extent)[extent.argmax()]
        return bool(is_long) and self._is_on_level(field, curve, level, distance * field.extent)

    def _is_on_level(self, field: Field, curve: Array, level: float, distances: Array) -> bool:
        """Return whether `curve` is within `distances`, in x and y, of where `field` equals `level`."""
        margins = self.tolerance.get_margin(np.array(level)) + field.compute_slopes(curve, distances)
        # Interpolation on the student's grid is poor at a few points, near extrema and saddles.
        return bool(np.mean(np.abs(field.evaluate_points(curve) - level) <= margins) >= 0.95)


class ImageComparer(PlotComparer):
    noun = "image"

    def to_table(self, answer: Any) -> Array:
        pixels = np.asarray(answer, dtype=float)
        return np.asarray(np.atleast_3d(pixels)[..., :3].mean(axis=2))

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return plot_data.get_rows(panel, "image")

    def compare_table(self, rows: Array, table: Array, extra_rtol: float) -> bool:
        if not extra_rtol:
            return self._shows_pixels(rows, table, 0.0)
        # With its origin at the bottom, an image is the same picture when its rows are reversed.
        return any(self._shows_pixels(rows, image, extra_rtol) for image in (table, table[::-1]))

    def is_complete(self, rows: Array, table: Array) -> bool:
        return _get_image_shape(rows) in (table.shape, table.shape[::-1])

    def describe_difference(self, rows: Array, table: Array) -> str:
        if _get_image_shape(rows) != table.shape or self._shows_pixels(rows, table.T, 0.0):
            return "Its rows and columns are exchanged."
        expected = table[*rows[:, :2].astype(int).T]
        return describe_values("value", rows[:, -1], expected, float(self.tolerance.get_margin(table).max()))

    def _shows_pixels(self, rows: Array, table: Array, extra_rtol: float) -> bool:
        if _get_image_shape(rows) != table.shape or (rows[:, :2] < 0).any():
            return False
        found, expected = rows[:, -1], table[*rows[:, :2].astype(int).T]
        margin = self.tolerance.get_margin(table).max() + extra_rtol * np.ptp(table)
        if extra_rtol and np.ptp(found):
            # Another scale gives the same picture, but other numbers on a colour bar.
            found = expected.min() + (found - found.min()) * np.ptp(expected) / np.ptp(found)
        # Intensities run to 1, or are integers up to 255.
        scalings = [(found, 0.0), (found / 255, 1 / 255), (found * 255, 0.0)]
        is_intensity = table.min() >= 0 and table.max() > MIN_PEAK_INTENSITY
        return any(
            np.abs(x - expected).max() <= margin + error for x, error in scalings[: 3 if is_intensity else 1]
        )


def _get_image_shape(rows: Array) -> tuple[int, ...]:
    return tuple(int(last) + 1 for last in rows[:, :2].max(axis=0))


def _transpose_grid(rows: Array) -> Array:
    """Return `rows` with the relative positions in x and y exchanged, within the box that they fill."""
    low, extent = rows[:, :2].min(axis=0), np.ptp(rows[:, :2], axis=0)
    relative = np.divide(rows[:, :2] - low, extent, out=np.zeros((len(rows), 2)), where=extent > 0)
    return np.column_stack([low + relative[:, ::-1] * extent, rows[:, 2]])


def _subdivide_line(rows: Array) -> Array:
    if len(rows) > MAX_POLYLINE_POINTS:
        return rows
    return np.linspace(rows[:-1], rows[1:], POINTS_PER_SEGMENT, axis=1).reshape(-1, 2)
