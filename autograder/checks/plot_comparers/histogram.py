"""The comparer for a histogram of a sample, with the student's own bins and normalization."""

from typing import Any

import numpy as np

from autograder.checks.plot_comparers.base import PlotComparer
from autograder.matching import plot_data
from autograder.trace.run import Array, PlotAxes

MIN_BINS = 3
MIN_COUNTED_FRACTION = 0.9
"""The fraction of the sample that the bins must cover."""
EDGE_RTOL = 1e-9


class HistogramComparer(PlotComparer):
    noun = "histogram"

    def to_table(self, answer: Any) -> Array:
        return np.sort(np.asarray(answer, dtype=float), axis=None)[:, None]

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        return [rows for rows in plot_data.get_bins(panel) if (rows[:, 2] >= 0).all() and rows[:, 2].any()]

    def list_attempts(self, panel: PlotAxes, table: Array) -> list[Array]:
        # Counts may be drawn as a line, which has no bins to compare.
        return plot_data.get_point_sets(panel, 2) + self.list_candidates(panel, table)

    def compare_table(self, rows: Array, table: Array, extra_rtol: float) -> bool:
        sample, widths = table[:, 0], rows[:, 1] - rows[:, 0]
        # A value on an edge may count in either bin. In a near miss the bars may stand beside their bins.
        margin = (EDGE_RTOL + self.tolerance.rtol) * np.abs(sample).max() + self.tolerance.atol
        if extra_rtol:
            return any(
                self._has_distribution(rows, masses, sample, extra_rtol) for masses in _list_masses(rows)
            )
        low, high = (_count_values(sample, rows, offset) for offset in (-margin, margin))
        total = len(sample) - (sample < rows[0, 0] - margin).sum() - (sample > rows[-1, 1] + margin).sum()
        if total < MIN_COUNTED_FRACTION * len(sample) or len(rows) < min(MIN_BINS, len(np.unique(sample))):
            return False
        counts = (total * masses / masses.sum() for masses in (rows[:, 2], rows[:, 2] * widths))
        return any(((low - 1e-6 <= count) & (count <= high + 1e-6)).all() for count in counts)

    def is_complete(self, rows: Array, table: Array) -> bool:
        return bool(rows.shape[1] == 3)

    def describe_difference(self, rows: Array, table: Array) -> str:
        if _count_values(table[:, 0], rows, 0.0).sum() < MIN_COUNTED_FRACTION * len(table):
            return "Its bins miss a part of the values' range."
        return "The heights of its bars are not proportional to the counts in their bins."

    def get_values(self, rows: Array) -> Array:
        return rows[:, 2]

    def _has_distribution(self, rows: Array, masses: Array, sample: Array, tolerance: float) -> bool:
        """Return whether the cumulative `masses` are those of `sample`, within a bin and `tolerance`."""
        inside = sample[(2 * rows[0, 0] - rows[0, 1] <= sample) & (sample <= 2 * rows[-1, 1] - rows[-1, 0])]
        if len(inside) < len(sample) / 2:
            return False
        half_widths = (rows[:, 1] - rows[:, 0]) / 2
        low, high = (
            np.searchsorted(inside, rows[:, 1] + k * half_widths) / len(inside) for k in (-1.01, 1.01)
        )
        cumulative = masses.cumsum() / masses.sum()
        return bool(((low - tolerance <= cumulative) & (cumulative <= high + tolerance)).all())


def _list_masses(rows: Array) -> list[Array]:
    """Return what each bin holds if the heights of `rows` are counts, densities or cumulative counts."""
    heights = rows[:, 2]
    return [heights, heights * (rows[:, 1] - rows[:, 0]), np.diff(heights, prepend=0).clip(0)]


def _count_values(sample: Array, rows: Array, margin: float) -> Array:
    """Return how many of the sorted `sample` are in each bin of `rows`, widened by `margin` on each side."""
    ends = np.searchsorted(sample, rows[:, 1] + margin, side="right")
    return np.asarray(ends - np.searchsorted(sample, rows[:, 0] - margin), dtype=float)
