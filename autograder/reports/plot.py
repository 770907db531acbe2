"""The coordinates for drawing a student's curve over the reference as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.model.report import Comparison

LEFT, RIGHT, TOP, BOTTOM = 64, 410, 24, 170
_LOG_SPAN = 1e3
_TICK_SHARES = (0, 0.5, 1)


@dataclass(frozen=True)
class PlotAxis:
    low: float
    high: float
    start_pixel: int
    end_pixel: int

    @property
    def is_logarithmic(self) -> bool:
        return self.low > 0 and self.high > _LOG_SPAN * self.low

    def to_pixel(self, value: float) -> float:
        scale = math.log if self.is_logarithmic else float
        # Halved, so that the span of two huge values cannot overflow.
        low, high, position = (scale(number) / 2 for number in (self.low, self.high, value))
        share = (position - low) / (high - low) if high > low else 0.5
        return round(self.start_pixel + (self.end_pixel - self.start_pixel) * share, 1)

    def list_ticks(self) -> list[tuple[float, str]]:
        """Return the pixel and the label of both ends and the middle."""
        low, high = self.low, self.high
        values = {
            low ** (1 - share) * high**share if self.is_logarithmic else low * (1 - share) + high * share
            for share in _TICK_SHARES
        }
        return [(self.to_pixel(value), f"{value:.3g}") for value in sorted(values)]


@dataclass(frozen=True)
class ComparisonPlot:
    expected: str
    found: str
    """Both are `points` attributes of a polyline."""
    x_axis: PlotAxis
    y_axis: PlotAxis


def build_plot(comparison: Comparison) -> ComparisonPlot | None:
    curves = [
        _list_finite_points(comparison.x, comparison.expected),
        _list_finite_points(comparison.found_x or comparison.x, comparison.found),
    ]
    if not all(curves):
        return None
    if comparison.found_x is None:
        curves = list(map(sorted, curves))
    xs, ys = zip(*curves[0], *curves[1], strict=True)
    x_axis, y_axis = PlotAxis(min(xs), max(xs), LEFT, RIGHT), PlotAxis(min(ys), max(ys), BOTTOM, TOP)
    expected, found = (
        " ".join(f"{x_axis.to_pixel(x)},{y_axis.to_pixel(y)}" for x, y in curve) for curve in curves
    )
    return ComparisonPlot(expected, found, x_axis, y_axis)


def _list_finite_points(xs: Sequence[float], ys: Sequence[float]) -> list[tuple[float, float]]:
    return [(x, y) for x, y in zip(xs, ys, strict=False) if math.isfinite(x) and math.isfinite(y)]
