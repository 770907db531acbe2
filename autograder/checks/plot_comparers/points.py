"""Comparers for plots of points: lines, scatter plots, bars, arrows, and error bars or bands."""

from typing import Any

import numpy as np

from autograder.checks.plot_comparers.base import PlotComparer, describe_values
from autograder.matching import curves, plot_data
from autograder.matching.search import Mask
from autograder.trace.run import Array, PlotAxes

SIMILARITY_RTOL = 0.01
MAX_LENGTH_RATIO = 4
"""A line with this many times the expected points has their coordinates by chance."""


class ScatterComparer(PlotComparer):
    noun = "scatter plot"

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return self._undo_shifts(plot_data.get_point_sets(panel, table.shape[1]))

    def compare_tables(self, rows: Array, tables: Array, extra_rtol: float) -> Mask:
        return curves.contains_rows(rows, tables, self._get_margins(tables, extra_rtol))

    def describe_difference(self, rows: Array, table: Array) -> str:
        if rows.shape[1] == 2 and self.compare_table(rows[:, ::-1], table, 0.0):
            return "Its x and y are exchanged."
        if len(rows) != len(table):
            return "It has another number of points."
        margins = self._get_margins(table[None])[0]
        if (np.abs(np.sort(rows[:, 0]) - np.sort(table[:, 0])) <= margins[0]).all():
            rows, table = (points[np.argsort(points[:, 0], kind="stable")] for points in (rows, table))
        columns = zip("xyz", rows.T, table.T, margins, strict=False)
        return " ".join(filter(None, (describe_values(f"{axis} value", *rest) for axis, *rest in columns)))

    def _get_margins(self, tables: Array, extra_rtol: float = 0.0) -> Array:
        """Return a margin for each column of each of `tables`, relative to the column's largest magnitude."""
        magnitudes = np.abs(tables).swapaxes(1, 2).copy().max(axis=2)
        return np.asarray(self.tolerance.get_margin(magnitudes) + extra_rtol * magnitudes)

    def _undo_shifts(self, tables: list[Array]) -> list[Array]:
        return [rows - shift * np.eye(rows.shape[1])[0] for rows in tables for shift in self.x_shifts]


class LineComparer(ScatterComparer):
    noun = "line"

    def list_attempts(self, panel: PlotAxes, table: Array) -> list[Array]:
        # The check takes the last attempt, which should be the one at the level of the expected curve.
        level = np.median(table[:, -1])
        return sorted(
            self.list_candidates(panel, table), key=lambda rows: -abs(np.median(rows[:, -1]) - level)
        )

    def resembles_table(self, rows: Array, table: Array, is_labelled: bool) -> bool:
        x, drawn_x, margins = table[:, 0], rows[:, 0], self._get_margins(table[None], SIMILARITY_RTOL)[0]
        has_range = np.mean((x.min() - margins[0] <= drawn_x) & (drawn_x <= x.max() + margins[0])) >= 0.5
        if self.min_points:
            return bool(is_labelled or has_range or curves.spans_range(rows, x, 2))
        # The x axis may hold indices or logarithms, and the y axis incorrect values.
        has_x, has_y = (_is_mostly_drawn(table[:, column], rows[:, column]) for column in (0, -1))
        is_sparse = len(rows) <= MAX_LENGTH_RATIO * len(table)
        return bool(
            (is_sparse and (has_x or has_y))
            or len(rows) == len(table)
            or (has_range and (is_labelled or has_x))
        )

    def compare_tables(self, rows: Array, tables: Array, extra_rtol: float) -> Mask:
        is_shown = super().compare_tables(rows, tables, extra_rtol)
        # A part of the curve is a near miss too.
        if extra_rtol or curves.spans_range(rows, tables[0, :, 0], self.min_points):
            is_shown |= curves.lie_along(rows, tables, self._get_margins(tables, extra_rtol))
        return is_shown

    def is_complete(self, rows: Array, table: Array) -> bool:
        x = table[None, :, :1]
        # A line may have further points, such as a starting value.
        has_every_x = bool(curves.contains_rows(rows[:, :1], x, self._get_margins(x))[0])
        return has_every_x or len(rows) == len(table) or curves.spans_range(rows, x.ravel(), self.min_points)

    def describe_difference(self, rows: Array, table: Array) -> str:
        if len(rows) == len(table) and not curves.spans_range(rows, table[:, 0], self.min_points):
            return super().describe_difference(rows, table)
        inside, expected = curves.interpolate_curve(table, rows)
        return describe_values(
            "height", inside[:, -1], expected[:, -1], self._get_margins(table[None])[0, -1]
        )


class RangeComparer(LineComparer):
    noun = "error bars or band"
    needs_label = False

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return self._undo_shifts(plot_data.get_ranges(panel) + plot_data.get_ranges_between_curves(panel))

    def list_attempts(self, panel: PlotAxes, table: Array) -> list[Array]:
        return plot_data.get_ranges(panel)

    def is_complete(self, rows: Array, table: Array) -> bool:
        return len(rows) == len(table) or curves.spans_range(rows, table[:, 0], self.min_points)

    def describe_difference(self, rows: Array, table: Array) -> str:
        margin = 2 * self._get_margins(table[None])[0, 1:].max()
        descriptions = []
        for shifted in self._undo_shifts([rows]):
            found, expected = (curve[:, 1:] for curve in curves.interpolate_curve(table, shifted))
            centre = describe_values("centre", found.mean(axis=1), expected.mean(axis=1), margin)
            width = describe_values("width", np.ptp(found, axis=1), np.ptp(expected, axis=1), margin)
            descriptions.append(list(filter(None, [centre, width])))
        shortest = min(descriptions, key=len)
        return " ".join(shortest)

    def find_omission(self, panels: list[PlotAxes], rows: Array) -> str | None:
        centre = np.column_stack([rows[:, 0], self.get_values(rows)])[None]
        margin = 2 * self._get_margins(centre) + [np.ptp(self.x_shifts), 0]
        for points in (point_set for panel in panels for point_set in plot_data.get_point_sets(panel, 2)):
            is_sample = curves.spans_range(points, rows[:, 0], self.min_points)
            if curves.contains_rows(points, centre, margin)[0] or (
                is_sample and curves.lie_along(points, centre, margin)[0]
            ):
                return None
        return "The line through the middle was not found."

    def get_values(self, rows: Array) -> Array:
        return np.asarray(rows[:, 1:].mean(axis=1))


class BarComparer(PlotComparer):
    noun = "bars"

    def to_table(self, answer: Any) -> Array:
        return np.asarray(answer, dtype=float).reshape(-1, 1)

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return plot_data.get_point_sets(panel, 2)

    def compare_tables(self, rows: Array, tables: Array, extra_rtol: float) -> Mask:
        heights = tables[:, :, 0]
        if len(rows) != heights.shape[1]:
            return np.zeros(len(tables), dtype=bool)
        margins = self.tolerance.get_margin(heights) + extra_rtol * np.abs(heights).max(axis=1, keepdims=True)
        return np.asarray((np.abs(rows[:, 1] - heights) <= margins).all(axis=1))

    def describe_difference(self, rows: Array, table: Array) -> str:
        margins = self.tolerance.get_margin(table[:, 0])
        first = int((np.abs(rows[:, 1] - table[:, 0]) > margins).argmax()) + 1
        return f"{describe_values('height', rows[:, 1], table[:, 0], margins)} The first is bar {first}."


class ArrowComparer(PlotComparer):
    noun = "arrows"

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return [rows for rows in [plot_data.get_directions(panel, table.shape[1])] if len(rows)]

    def compare_tables(self, rows: Array, tables: Array, extra_rtol: float) -> Mask:
        units = tables / np.linalg.norm(tables, axis=-1, keepdims=True)
        margins = self.tolerance.get_margin(np.ones_like(tables[:, 0])) + extra_rtol
        return curves.contains_rows(np.vstack([rows, -rows]), units, margins)

    def describe_difference(self, rows: Array, table: Array) -> str:
        count = int((~self.compare_tables(rows, table[:, None], 0.0)).sum())
        return f"No arrow points along {count} of the {len(table)} directions that are asked for."


def _is_mostly_drawn(expected: Array, drawn: Array) -> bool:
    """Return whether at least half of `expected` are among `drawn`."""
    ordered, margins = np.sort(drawn), SIMILARITY_RTOL * np.abs(expected)
    is_drawn = ordered.searchsorted(expected - margins) < ordered.searchsorted(expected + margins, "right")
    return bool(is_drawn.mean() >= 0.5)
