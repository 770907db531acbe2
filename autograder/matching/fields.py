"""A function of x and y that is known on a grid, for comparison with surfaces, heat maps and contours."""

import numpy as np
lazy from scipy.interpolate import RectBivariateSpline

from autograder.trace.run import Array

MIN_INSIDE_FRACTION = 0.2
"""The fraction of the plotted points that must be within the grid."""


class Field:
    """Interpolates `table`, which has a row (x, y, z) for each point of a rectangular grid."""

    def __init__(self, table: Array) -> None:
        self._x, self._y = np.unique(table[:, 0]), np.unique(table[:, 1])
        counts = len(self._x), len(self._y)
        if table.shape[1] != 3 or len(table) != counts[0] * counts[1] or min(counts) < 4:
            raise ValueError(
                "the answer must have a row (x, y, z) for each point of a grid of at least 4 by 4, "
                f"got shape {table.shape} with {counts[0]} distinct x and {counts[1]} distinct y"
            )
        self._z = table[np.lexsort((table[:, 1], table[:, 0])), 2].reshape(counts)
        self.extent = np.array([np.ptp(self._x), np.ptp(self._y)])
        """The width and height of the grid."""
        self._spline = RectBivariateSpline(self._x, self._y, self._z)

    def clip_points(self, rows: Array) -> Array:
        """Return those of `rows` whose x and y are within the grid, or no rows if too few are."""
        low, high = np.array([[self._x[0], self._y[0]], [self._x[-1], self._y[-1]]])
        tolerance = 1e-9 * (high - low)
        inside = rows[((low - tolerance <= rows[:, :2]) & (rows[:, :2] <= high + tolerance)).all(axis=1)]
        return np.asarray(inside if len(inside) >= MIN_INSIDE_FRACTION * len(rows) else inside[:0])

    def evaluate_points(self, rows: Array) -> Array:
        """Return z at the x and y of each of `rows`."""
        return np.asarray(self._spline.ev(rows[:, 0], rows[:, 1]))

    def compute_slopes(self, rows: Array, extent: Array) -> Array:
        """Return the gradient's length at each of `rows`, with x and y in units of `extent`."""
        x, y = rows[:, :2].T
        return np.asarray(
            np.hypot(*(extent * np.c_[self._spline.ev(x, y, 1), self._spline.ev(x, y, 0, 1)]).T)
        )

    def measure_level_curve(self, level: float) -> Array:
        """Return the width and height of the box around the curve on which z equals `level`."""
        is_above = self._z > level
        is_crossed = np.diff(is_above, axis=0)[:, 1:] | np.diff(is_above, axis=1)[1:]
        if not is_crossed.any():
            raise ValueError(f"the answer's z never crosses the level {level} on its grid")
        row, column = is_crossed.nonzero()
        return np.array([np.ptp(self._x[np.r_[row, row + 1]]), np.ptp(self._y[np.r_[column, column + 1]])])
