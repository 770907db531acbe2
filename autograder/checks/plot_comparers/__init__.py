"""One comparer for each value of the `plot` check's key `shows`."""

from autograder.checks.plot_comparers.base import PlotComparer
from autograder.checks.plot_comparers.grids import (
    ContourComparer,
    HeatMapComparer,
    ImageComparer,
    SurfaceComparer,
)
from autograder.checks.plot_comparers.histogram import HistogramComparer
from autograder.checks.plot_comparers.points import (
    ArrowComparer,
    BarComparer,
    LineComparer,
    RangeComparer,
    ScatterComparer,
)

PLOT_COMPARERS: frozendict[str, type[PlotComparer]] = frozendict(
    line=LineComparer,
    scatter=ScatterComparer,
    bars=BarComparer,
    arrows=ArrowComparer,
    ranges=RangeComparer,
    histogram=HistogramComparer,
    contours=ContourComparer,
    surface=SurfaceComparer,
    heatmap=HeatMapComparer,
    image=ImageComparer,
)

__all__ = ["PLOT_COMPARERS", "PlotComparer"]
