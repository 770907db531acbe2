"""Defers `tight_layout`, which costs as much as rendering, until the figure is rendered or changed."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

_PENDING_OPTIONS = "_pending_tight_layout"
_LAYOUT_METHODS: dict[type, tuple[str, ...]] = {
    Figure: (
        *("add_axes", "add_subplot", "autofmt_xdate", "colorbar", "legend", "set_size_inches"),
        *("subplots_adjust", "suptitle", "supxlabel", "supylabel"),
    ),
    Axes: (
        *("annotate", "get_position", "legend", "set_aspect", "set_position", "set_title", "set_xlabel"),
        *("set_xscale", "set_xticks", "set_xticklabels", "set_ylabel", "set_yscale", "set_yticks"),
        *("set_yticklabels", "text", "tick_params"),
    ),
}
"""The methods that read the layout, or change what `tight_layout` would compute."""
_original_tight_layout = Figure.tight_layout


def apply_pending_layout(figure: Figure) -> None:
    """Make the deferred `tight_layout` call of `figure`, if it has one."""
    if (options := vars(figure).pop(_PENDING_OPTIONS, None)) is not None:
        apply_tight_layout(figure, **options)


def discard_pending_layout(figure: Figure) -> None:
    vars(figure).pop(_PENDING_OPTIONS, None)


def list_layout_patches() -> list[tuple[type, str, Callable[..., Any]]]:
    """Return the class, name and replacement of each method that deferral needs to patch."""
    patches = [
        (owner, name, _wrap_with_pending_layout(getattr(owner, name)))
        for owner, names in _LAYOUT_METHODS.items()
        for name in names
    ]
    return [*patches, (Figure, "tight_layout", _defer_tight_layout)]


def apply_tight_layout(figure: Figure, **options: Any) -> None:
    """Do the work of `figure.tight_layout(**options)` now, and ignore its errors."""
    # The student's machine may have fonts or LaTeX that this one lacks.
    with contextlib.suppress(Exception):
        _original_tight_layout(figure, **options)


def _defer_tight_layout(figure: Figure, **options: Any) -> None:
    apply_pending_layout(figure)
    vars(figure)[_PENDING_OPTIONS] = options
    figure.stale = True


def _wrap_with_pending_layout(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def apply_and_call(artist: Any, *arguments: Any, **options: Any) -> Any:
        figure = artist if isinstance(artist, Figure) else artist.get_figure(root=True)
        if figure is not None:
            apply_pending_layout(figure)
        return method(artist, *arguments, **options)

    return apply_and_call
