"""Replays MATLAB's graphics calls on Matplotlib, so that Octave needs no graphics toolkit."""

import re
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

_LINE_FUNCTIONS = ("plot", "semilogx", "semilogy", "loglog", "line", "stem", "stairs")
_SPATIAL_FUNCTIONS = ("plot3", "scatter3", "quiver3", "surf", "mesh")
_DRAWING_FUNCTIONS = {*_LINE_FUNCTIONS, *_SPATIAL_FUNCTIONS, "scatter", "errorbar", "fill", "patch", "bar"}
_DRAWING_FUNCTIONS |= {"quiver", "contour", "contourf", "imagesc", "imshow", "histogram", "xline", "yline"}
_ADDING_FUNCTIONS = ("line", "patch", "xline", "yline")
_STATE_FUNCTIONS = """figure subplot tiledlayout nexttile hold clf cla close legend title xlabel ylabel zlabel
    set get saveas print exportgraphics"""
_IGNORED_FUNCTIONS = """axis grid box view xlim ylim zlim colorbar colormap drawnow gca gcf shg text sgtitle
    xticks yticks xticklabels yticklabels xtickangle caxis clim shading alpha rotate3d daspect pbaspect
    annotation savefig yyaxis camlight lighting linkaxes datacursormode groot fontsize"""
GRAPHICS_FUNCTIONS = (*_DRAWING_FUNCTIONS, *_STATE_FUNCTIONS.split(), *_IGNORED_FUNCTIONS.split())
_LINE_STYLE = re.compile(r"(?=.)(?:[rgbcmykw]|--|-\.|[-:.o+*xsd^v<>ph]|square|diamond){0,3}")


class UnsupportedGraphics(Exception):
    """A call may change or read plotted data in a way that is not replayed."""


class PlotReplayer:
    def __init__(self) -> None:
        self._axes_with_hold: set[Any] = set()
        self._tile_grid, self._tile_index = (3, 3), 0

    def replay_call(self, name: str, arguments: list[Any], directory: Path) -> None:
        """Apply MATLAB's function `name`. `directory` is Octave's current one. Handles are ignored."""
        values = [value for value in arguments if not isinstance(value, dict)]
        texts = [value for value in values if isinstance(value, str)]
        indices = values[:3] if name in ("figure", "subplot", "tiledlayout", "nexttile") else []
        numbers = [int(index.flat[0]) for index in indices if isinstance(index, np.ndarray)]
        match name:
            case "figure" | "subplot" if len(values) < len(arguments):
                raise UnsupportedGraphics("selection by handle")
            case "figure":
                plt.figure(numbers[0] if numbers and not texts else None)
            case "subplot" if numbers:
                plt.subplot(*numbers)
            case "tiledlayout":
                plt.clf()
                self._tile_grid = (numbers[0], numbers[1]) if len(numbers) > 1 else (3, 3)
                self._tile_index = 0
            case "nexttile":
                self._tile_index = numbers[0] if numbers else self._tile_index + 1
                plt.subplot(*self._tile_grid, self._tile_index)
            case "hold" if "off" in texts or (not texts and plt.gca() in self._axes_with_hold):
                self._axes_with_hold.discard(plt.gca())
            case "hold":
                self._axes_with_hold.add(plt.gca())
            case "clf" | "cla":
                self._clear_axes(plt.gcf().axes if name == "clf" else [plt.gca()])
            case "close":
                plt.close("all" if "all" in texts else None)
            case "title" | "xlabel" | "ylabel" | "zlabel" if texts and hasattr(plt.gca(), f"set_{name}"):
                getattr(plt.gca(), f"set_{name}")(texts[0], parse_math=False)
            case "legend":
                self._add_legend(values)
            case "saveas" | "print" | "exportgraphics":
                for text in [text for text in texts if not text.startswith("-")][:1]:
                    plt.savefig(directory / (text if "." in text else f"{text}.png"))
            case "set" if not any(text.lower().endswith("data") for text in texts):
                pass
            case "set" | "get":
                raise UnsupportedGraphics(name)
            case _ if name in _DRAWING_FUNCTIONS:
                self._draw_series(name, values)

    def _clear_axes(self, axes_list: list[Any]) -> None:
        if any(axes.has_data() for axes in axes_list):
            plt.show(block=False)  # The recorder stores the figure as it is.
        for axes in axes_list:
            axes.clear()

    def _add_legend(self, values: list[Any]) -> None:
        labels = values[0] if values and isinstance(values[0], list) else values
        labels = [label.replace("$", "") for label in labels if isinstance(label, str)]
        if labels not in (["show"], ["off"], ["boxoff"]):
            end = next((i for i, text in enumerate(labels) if text.lower() == "location"), len(labels))
            for artist, label in zip(vars(plt.gca())["_children"], labels[:end], strict=False):
                artist.set_label(label)
        if plt.gca().get_legend_handles_labels()[0]:
            plt.legend()

    def _prepare_axes(self, name: str) -> Any:
        axes = plt.gca()
        has_hold = axes in self._axes_with_hold
        if not has_hold and name not in _ADDING_FUNCTIONS and axes.has_data():
            self._clear_axes([axes])
        if name in _SPATIAL_FUNCTIONS and axes.name != "3d":
            position = axes.get_subplotspec()
            if not axes.has_data():
                axes.remove()
            axes = plt.gcf().add_subplot(position, projection="3d")
            self._axes_with_hold.update([axes] if has_hold else [])
        return axes

    def _draw_series(self, name: str, values: list[Any]) -> None:
        groups, options = _split_arguments(values)
        if name == "line" and (len(groups[0][0]) == 3 or "zdata" in options):
            name = "plot3"
        axes, label = self._prepare_axes(name), str(options.get("displayname", "")).replace("$", "")
        for arrays, style in groups:
            if name in (*_LINE_FUNCTIONS, "plot3"):
                width = 3 if name == "plot3" else 2
                for start in range(0, len(arrays), width):
                    _draw_lines(axes, arrays[start : start + width], style, label)
            else:
                _draw_other_series(axes, name, arrays, style, options, label)
                break
        if name in ("semilogx", "loglog"):
            axes.set_xscale("log")
        if name in ("semilogy", "loglog"):
            axes.set_yscale("log")


def _split_arguments(values: list[Any]) -> tuple[list[tuple[list[Any], str]], dict[str, Any]]:
    """Return each run of arrays with the line style that follows it, and the options by lowercase name."""
    groups: list[tuple[list[Any], str]] = []
    arrays: list[Any] = []
    values = [value for value in values if not (isinstance(value, str) and value in ("filled", "vertical"))]
    while values and not (isinstance(values[0], str) and not _LINE_STYLE.fullmatch(values[0])):
        value = values.pop(0)
        if not isinstance(value, str):
            arrays.append(np.real(value))
        elif arrays:
            groups.append((arrays, value.replace("square", "s").replace("diamond", "d")))
            arrays = []
    if any(isinstance(value, str) and value in ("horizontal", "both") for value in values):
        raise UnsupportedGraphics("horizontal error bars")
    options = {str(key).lower(): value for key, value in zip(values[::2], values[1::2], strict=False)}
    if not groups and not arrays:
        raise UnsupportedGraphics("data given as options")
    return [*groups, *([(arrays, "")] if arrays else [])], options


def _draw_lines(axes: Any, arrays: list[Any], style: str, label: str) -> None:
    """Draw one line for each column. A matrix is transposed if only its rows fit a vector beside it."""
    columns = [array.reshape(-1, 1) if 1 in array.shape else array for array in arrays]
    if len(columns) == 1:
        columns.insert(0, np.arange(1.0, len(columns[0]) + 1)[:, None])
    length = max((len(array) for array in columns if array.shape[1] == 1), default=len(columns[0]))
    columns = [array if len(array) in (1, length) else array.T for array in columns]
    for line in zip(*(array.T for array in np.broadcast_arrays(*columns)), strict=True):
        axes.plot(*line, style, label=label)


def _draw_other_series(
    axes: Any, name: str, arrays: list[Any], style: str, options: dict[str, Any], label: str
) -> None:
    vectors = [array.ravel(order="F") for array in arrays]
    color = next((letter for letter in style if letter in "rgbcmyk"), None)
    positions = np.arange(1, len(vectors[0]) + 1)
    match name, len(arrays):
        case "scatter" | "scatter3", _:
            axes.scatter(*vectors[: 3 if name == "scatter3" else 2], s=9, color=color, label=label)
        case "errorbar", 2 | 3 | 4:
            x, y, *errors = [positions, *vectors] if len(arrays) == 2 else vectors
            lengths = np.abs([np.broadcast_to(error, y.shape) for error in (errors[0], errors[-1])])
            axes.errorbar(x, y, yerr=lengths, fmt=style, label=label)
        case "fill" | "patch", 2 | 3:
            axes.fill(*vectors[:2], color=color, alpha=0.3, label=label)
        case "quiver", 4 | 5:
            axes.quiver(*vectors[:4], color=color, angles="xy")
        case "quiver3", 6 | 7:
            axes.quiver(*vectors[:6], color=color)
        case "surf" | "mesh" | "contour" | "contourf", _:
            rows, columns = (np.arange(1, size + 1) for size in arrays[0].shape)
            x, y, z, *rest = arrays if len(arrays) > 2 else (columns, rows, *arrays)
            grid = (x, y) if x.shape == z.shape else np.meshgrid(x.ravel(), y.ravel())
            if name in ("surf", "mesh"):
                axes.plot_surface(*grid, z, alpha=0.5)
            else:
                levels = (np.unique(rest[0]) if rest[0].size > 1 else int(rest[0].item())) if rest else None
                getattr(axes, name)(*grid, z, levels=levels)
        case "imagesc" | "imshow", 1 | 2:
            axes.imshow(arrays[0])
        case "bar", 1 | 2:
            axes.bar(*([positions, *vectors] if len(arrays) == 1 else vectors), label=label)
        case "histogram", 1 | 2 if not {"binwidth", "binedges", "binlimits", "numbins"} & options.keys():
            normalization = options.get("normalization", "count")
            if normalization not in ("count", "pdf"):
                raise UnsupportedGraphics(f"histogram normalization {normalization}")
            bins = "auto" if len(arrays) == 1 else vectors[1] if vectors[1].size > 1 else int(vectors[1][0])
            axes.hist(vectors[0], bins, density=normalization == "pdf", label=label)
        case "xline" | "yline", 1:
            for position in vectors[0]:
                (axes.axvline if name == "xline" else axes.axhline)(position, color=color, label=label)
        case _:
            raise UnsupportedGraphics(f"{name} with {len(arrays)} arrays")
