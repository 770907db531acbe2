"""Renders a figure as a PNG with Matplotlib's own `savefig`."""

import io
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from autograder.guest.recorder.deferred_layout import apply_pending_layout
from autograder.guest.recorder.figure_pickle import dump_figure

SAVEFIG_OPTIONS = (
    *("dpi", "bbox_inches", "bbox_extra_artists", "pad_inches", "facecolor", "edgecolor", "transparent"),
)
"""The options of `savefig` that change the pixels of a PNG."""
_OVERFLOW_PADDING_INCHES = 0.05
_MAX_GROWTH = 3
"""A stray artist far outside the figure must not enlarge the image by more than this factor."""
original_savefig: Any = Figure.savefig


def render_png(figure: Figure, *, max_pixels: int, is_saved: bool, **options: Any) -> bytes:
    """Return `figure` as `savefig` renders it with `options`, at a lower DPI if a side exceeds `max_pixels`.

    The image grows to include a legend that lies outside the figure. Unless `is_saved`, it grows to include
    every artist, as in a notebook.
    """
    dpi = options.get("dpi") or matplotlib.rcParams["savefig.dpi"]
    options["dpi"] = min(figure.dpi if dpi == "figure" else dpi, max_pixels / max(figure.get_size_inches()))
    apply_pending_layout(figure)
    png = _save_png(figure, options)
    if options.get("bbox_inches") or matplotlib.rcParams["savefig.bbox"]:
        return png
    bounds = _find_overflow_bounds(figure, is_saved)
    if bounds is None or max(bounds.size / figure.get_size_inches()) > _MAX_GROWTH:
        return png
    return _save_png(figure, options | {"bbox_inches": bounds})


def _save_png(figure: Figure, options: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    original_savefig(figure, buffer, format="png", pil_kwargs={"compress_level": 3}, **options)
    return buffer.getvalue()


def _find_overflow_bounds(figure: Figure, legends_only: bool) -> Bbox | None:
    """Return the box in inches that includes `figure` and its artists, or None if they lie inside it."""
    if legends_only:
        artists = (artist for parent in (figure, *figure.axes) for artist in parent.get_children())
        legends = (artist for artist in artists if isinstance(artist, Legend) and artist.get_visible())
        to_inches = figure.dpi_scale_trans.inverted()
        boxes = [legend.get_window_extent().transformed(to_inches) for legend in legends]
    else:
        boxes = [figure.get_tightbbox()]
    inner = figure.bbox_inches.padded(1 / figure.dpi)
    outside = [box for box in boxes if not (inner.contains(*box.min) and inner.contains(*box.max))]
    if not outside:
        return None
    return Bbox.union([figure.bbox_inches, *(box.padded(_OVERFLOW_PADDING_INCHES) for box in outside)])


def make_sample_figure() -> Figure:
    """Return a pyplot figure that uses the most common artists."""
    figure, axes = plt.subplots()
    axes.semilogx([0.1, 1, 10], [1, 2, 3], "o-", label="line")
    axes.scatter([1], [1], label="point")
    axes.set(title="Title", xlabel=r"$\alpha$", ylabel="y")
    axes.legend()
    return figure


def warm_up() -> None:
    """Load the backend and fill Matplotlib's caches once, for every run to inherit."""
    # The second pass has CPython specialize the bytecode, which in a fork would copy its memory pages.
    for _ in range(2):
        figure = make_sample_figure()
        dump_figure(figure, {})
        plt.close(figure)
