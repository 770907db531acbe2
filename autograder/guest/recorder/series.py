"""The data in a figure, in forms that do not depend on the call that drew it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.contour import ContourSet
from matplotlib.image import AxesImage
from matplotlib.patches import FancyArrow, FancyArrowPatch, Polygon, StepPatch
from matplotlib.quiver import Quiver
from mpl_toolkits.mplot3d import art3d  # type: ignore[import-untyped]
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type SeriesData = tuple[str, str, Array]
"""Kind, label and rows. `autograder.trace.run.Series` lists the columns of each kind."""

MAX_SURFACE_POINTS = 500
MAX_CURVE_POINTS = 200
"""For each level of a contour plot."""
MAX_IMAGE_SIDE = 48
"""A larger image is sampled at this many evenly spaced rows and columns."""


def extract_series(axes: Any, on_unreadable: Callable[[], None]) -> Iterator[SeriesData]:
    """Yield the series of `axes`. Call `on_unreadable` for an artist that lacks an expected attribute."""
    if hasattr(axes, "_colorbar"):
        return
    for artist in [
        *axes.lines,
        *axes.collections,
        *axes.patches,
        *axes.texts,
        *axes.containers,
        *axes.images,
    ]:
        try:
            label = "" if str(artist.get_label() or "_").startswith("_") else str(artist.get_label())
            for read in (_read_artist, _read_floating_bars, _read_bins, _read_wireframe):
                if (result := read(artist)) is not None and len(result[1]):
                    yield result[0], label, np.asarray(result[1], dtype=float)
        except TypeError, ValueError:
            continue  # Non-numeric coordinates, such as dates and categories, hold no answer.
        except AttributeError, KeyError:
            on_unreadable()


def extract_texts(axes: Any) -> tuple[str, ...]:
    """Return the title of `axes`, the labels of its x, y and z axes, then the entries of its legend.

    A text that `axes` lacks is taken from the axes that it shares an axis with, or from its figure.
    """
    figure = axes.figure
    x_siblings, y_siblings = (
        [sibling for sibling in figure.axes if group.joined(axes, sibling)]
        for group in (axes.get_shared_x_axes(), axes.get_shared_y_axes())
    )
    overlaid = [sibling for sibling in x_siblings + y_siblings if sibling.bbox.bounds == axes.bbox.bounds]
    titles = [
        sibling.get_title(side) for sibling in (axes, *overlaid) for side in ("center", "left", "right")
    ]
    choices = (
        [*titles, figure.get_suptitle()],
        [*(sibling.get_xlabel() for sibling in (axes, *x_siblings)), figure.get_supxlabel()],
        [*(sibling.get_ylabel() for sibling in (axes, *y_siblings)), figure.get_supylabel()],
        [axes.get_zlabel()] if hasattr(axes, "get_zlabel") else [],
    )
    legends = filter(None, [*(sibling.get_legend() for sibling in (axes, *overlaid)), *figure.legends])
    entries = [text.get_text() for legend in legends for text in legend.get_texts()]
    return *(next(filter(None, texts), "") for texts in choices), *dict.fromkeys(entries)


def _read_artist(artist: Any) -> tuple[str, Any] | None:
    if isinstance(artist, BarContainer):
        bars = np.array([(*bar.get_center(), bar.get_width(), bar.get_height()) for bar in artist])
        is_vertical = artist.orientation != "horizontal"
        return "points", bars.reshape(-1, 4)[:, [0, 3] if is_vertical else [1, 2]]
    if isinstance(artist, ContourSet):
        return "contours", _read_contours(artist)
    if isinstance(artist, (AxesImage, QuadMesh)):
        return "image", _read_image(artist)
    if hasattr(artist, "get_data_3d"):
        return "points", _stack_columns(*artist.get_data_3d())
    if hasattr(artist, "get_xydata"):
        return "points", artist.get_xydata()
    if isinstance(artist, (art3d.Path3DCollection, art3d.Patch3DCollection)):
        return "points", _stack_columns(*artist._offsets3d)
    if isinstance(artist, PathCollection):
        return "points", np.ma.filled(artist.get_offsets(), np.nan)
    if isinstance(artist, art3d.Line3DCollection):
        return "arrows", _remove_arrowheads(
            np.array([[*s[0], *s[-1]] for s in artist._segments3d]).reshape(-1, 6)
        )
    if isinstance(artist, LineCollection):
        ends = np.array([[*s[0], *s[-1]] for s in artist.get_segments() if len(s)]).reshape(-1, 4)
        return (
            ("ranges", _compute_ranges(ends.reshape(-1, 2)))
            if all(ends[:, 0] == ends[:, 2])
            else ("arrows", ends)
        )
    if isinstance(artist, Quiver):
        starts = _stack_columns(artist.X, artist.Y)
        return "arrows", np.hstack([starts, starts + _stack_columns(artist.U, artist.V)])
    if hasattr(artist, "do_3d_projection") and isinstance(artist, PolyCollection):
        faces, is_padding = vars(artist)["_faces"], vars(artist)["_invalid_vertices"]
        corners = faces[~np.broadcast_to(is_padding, faces.shape[:2])]
        return "surface", _sample_rows(corners, MAX_SURFACE_POINTS)
    if isinstance(artist, PolyCollection):
        return "ranges", _compute_ranges(np.concatenate([path.vertices for path in artist.get_paths()]))
    if type(artist) is Polygon:
        return "ranges", _compute_ranges(artist.get_xy())
    return _read_arrow(getattr(artist, "arrow_patch", artist), artist)


def _read_floating_bars(bars: Any) -> tuple[str, Array] | None:
    if not isinstance(bars, BarContainer) or bars.orientation == "horizontal":
        return None
    ends = [(bar.get_center()[0], y) for bar in bars for y in bar.get_bbox().intervaly]
    return ("ranges", _compute_ranges(np.array(ends))) if any(bar.get_y() for bar in bars) else None


def _read_bins(artist: Any) -> tuple[str, Array] | None:
    """Return the bars of `artist`, or its steps if it is the outline of a histogram."""
    if isinstance(artist, StepPatch):
        heights, edges, _ = artist.get_data()
        return "bins", _stack_columns(edges[:-1], edges[1:], heights)
    if isinstance(artist, BarContainer):
        boxes = np.array([bar.get_bbox().bounds for bar in artist]).reshape(-1, 4).T
        start, _, width, height = boxes[[1, 0, 3, 2]] if artist.orientation == "horizontal" else boxes
        return "bins", _stack_columns(start, start + width, height)
    if type(artist) is Polygon:
        corners = artist.get_xy()
    elif type(artist).__name__ == "FillBetweenPolyCollection" and len(artist.get_paths()) == 1:
        corners = artist.get_paths()[0].vertices
    else:
        return None
    starts, ends = corners[:-1], corners[1:]
    if not (starts == ends).any(axis=1).all():
        return None
    # An outline has two horizontal edges for a filled bin: its top, and its part of the baseline.
    edges = np.unique(corners[:, 0])
    left, right = np.sort([starts[:, 0], ends[:, 0]], axis=0)
    heights = np.full(len(edges) - 1, -np.inf)
    np.maximum.at(heights, np.searchsorted(edges, left[left < right]), starts[left < right, 1])
    return "bins", _stack_columns(edges[:-1], edges[1:], heights)


def _read_wireframe(artist: Any) -> tuple[str, Array] | None:
    if not isinstance(artist, art3d.Line3DCollection) or len(artist._segments3d) < 4:
        return None
    is_mesh = all(len(segment) > 2 for segment in artist._segments3d)
    return ("surface", _sample_rows(np.vstack(artist._segments3d), MAX_SURFACE_POINTS)) if is_mesh else None


def _read_contours(contours: ContourSet) -> Array:
    """Return (x, y, level) along each level curve. The paths of a filled plot include its border."""
    curves = [np.empty((0, 3))]
    generator = getattr(contours, "_contour_generator", None)
    for index, level in enumerate(np.asarray(contours.levels, dtype=float).tolist()):
        segments = generator.create_contour(level)[0] if generator else contours.allsegs[index]
        points = _sample_rows(np.vstack([np.empty((0, 2)), *segments]), MAX_CURVE_POINTS)
        curves.append(np.column_stack([points, np.full(len(points), level)]))
    return np.vstack(curves)


def _read_image(image: Any) -> Array:
    """Return (row, column, x, y, value) for a sample of the pixels. A colour counts as its channels' mean."""
    pixels = image.get_array()
    if isinstance(image, QuadMesh):
        corners = np.asarray(image.get_coordinates())
        is_flat = np.size(pixels) != corners[..., 0].size and np.shape(pixels)[:2] != corners.shape[:2]
        centres = (corners[:-1, :-1] + corners[1:, 1:]) / 2 if is_flat else corners
        pixels = np.ma.reshape(pixels, (*centres.shape[:2], -1))
    counts = np.shape(pixels)[:2]
    row, column = np.meshgrid(*(_sample_rows(np.arange(n), MAX_IMAGE_SIDE) for n in counts), indexing="ij")
    if isinstance(image, QuadMesh):
        x, y = np.moveaxis(centres[row, column], -1, 0)
    else:
        left, right, bottom, top = image.get_extent()
        first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
        x = left + (column + 0.5) / counts[1] * (right - left)
        y = first + (row + 0.5) / counts[0] * (last - first)
    values = np.ma.filled(np.ma.asarray(pixels)[row, column].astype(float), np.nan)
    return _stack_columns(row, column, x, y, np.atleast_3d(values)[..., :3].mean(axis=2))


def _sample_rows(rows: Any, max_count: int) -> Any:
    """Return at most `max_count` evenly spaced entries of `rows`, including the first and the last."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), max_count)).round().astype(int)]


def _remove_arrowheads(ends: Array) -> Array:
    """Return the shafts if `ends` is a 3-D quiver: shafts, then two barbs each, all starting at the tips."""
    shafts, barbs = ends[: len(ends) // 3], ends[len(ends) // 3 :]
    tips = {tuple(tip) for tip in shafts[:, :3]}
    is_quiver = len(barbs) == 2 * len(shafts) and all(tuple(start) in tips for start in barbs[:, :3])
    lengths = np.linalg.norm(ends[:, 3:] - ends[:, :3], axis=1)
    # Three lines from one origin look the same, but for the barbs' equal lengths.
    if is_quiver and len(shafts) and len(np.unique(lengths[len(shafts) :].round(9))) <= len(shafts):
        return np.roll(shafts, 3, axis=1)
    return ends


def _read_arrow(patch: Any, owner: Any) -> tuple[str, Any] | None:
    if isinstance(patch, FancyArrow):
        x, y, dx, dy = (getattr(patch, name) for name in ("_x", "_y", "_dx", "_dy"))
        return "arrows", [[x, y, x + dx, y + dy]]
    if isinstance(patch, FancyArrowPatch) and hasattr(patch, "_verts3d"):
        return "arrows", [np.ravel(np.transpose(patch._verts3d))]  # The common Arrow3D subclass.
    if isinstance(patch, FancyArrowPatch):
        start, end = vars(patch)["_posA_posB"] if patch is owner else (owner.xyann, owner.xy)
        return "arrows", [[*start, *end]]
    return None


def _stack_columns(*columns: Any) -> Array:
    return np.column_stack([np.asarray(column, dtype=float).ravel() for column in columns])


def _compute_ranges(corners: Any) -> Array:
    """Return a row (x, lowest y, highest y) for each distinct x of `corners`."""
    x, group = np.unique(corners[:, 0], return_inverse=True)
    low, high = np.full(len(x), np.inf), np.full(len(x), -np.inf)
    np.minimum.at(low, group, corners[:, 1])
    np.maximum.at(high, group, corners[:, 1])
    return _stack_columns(x, low, high)
