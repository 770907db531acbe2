"""Serializes a figure with the global settings that affect its rendering."""

import contextlib
import copyreg
import io
import itertools
import pickle
import sys
from collections.abc import Iterator
from compression import zstd
from types import FunctionType
from typing import Any

import matplotlib
from matplotlib.colors import BASE_COLORS, get_named_colors_mapping
from matplotlib.figure import Figure
from matplotlib.transforms import TransformNode

from autograder.guest.figure_format import STORED_PREFIX

MAX_PICKLE_BYTES = 4_000_000
MAX_STORED_BYTES = 200_000
"""After compression. A PNG is usually smaller than that."""
_IMPORTABLE_PACKAGES = sys.stdlib_module_names | {
    *("matplotlib", "mpl_toolkits", "cycler", "dateutil", "numpy", "pandas", "seaborn"),
}
_DEFAULT_RC_PARAMS = dict(dict.items(matplotlib.rcParams))
_OMITTED_RC_KEYS = ("backend", "interactive", "text.usetex", "image.cmap")
"""Artists hold their own color maps, and the default may name one that only seaborn registers."""


class _BoundedBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > MAX_PICKLE_BYTES:
            raise pickle.PicklingError(f"the pickle exceeds {MAX_PICKLE_BYTES} bytes")
        return super().write(data)


class _FigurePickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, TransformNode):
            # The keys are addresses, which would make the pickles of equal runs differ.
            state: Any = value.__getstate__()
            state["_parents"] = dict(enumerate(state["_parents"].values()))
            return copyreg.__newobj__, (type(value),), state  # type: ignore[attr-defined]
        if isinstance(value, itertools.count):
            # A categorical axis numbers new categories with one, and rendering adds no category.
            return itertools.count, ()
        if isinstance(value, (type, FunctionType)):
            package = value.__module__.partition(".")[0]
            if package not in _IMPORTABLE_PACKAGES:
                raise pickle.PicklingError(f"{value.__qualname__} cannot be imported in another process")
        return NotImplemented


def dump_figure(figure: Figure, options: dict[str, Any]) -> bytes:
    """Return `figure` and its rendering `options` in the stored form.

    Raises an exception if the result is too large, or refers to a function or class of the program.
    """
    rc_params = {
        key: value
        for key, value in dict.items(matplotlib.rcParams)
        if value is not _DEFAULT_RC_PARAMS.get(key) and key not in _OMITTED_RC_KEYS
    }
    # Seaborn redefines the one-letter colors, and a line resolves its color when it is rendered.
    colors = {name: get_named_colors_mapping()[name] for name in BASE_COLORS}
    buffer = _BoundedBuffer()
    _FigurePickler(buffer, pickle.HIGHEST_PROTOCOL).dump((figure, options, rc_params, colors))
    compressed = zstd.compress(buffer.getvalue())
    if len(compressed) > MAX_STORED_BYTES:
        raise pickle.PicklingError(f"the figure takes {len(compressed)} bytes, more than {MAX_STORED_BYTES}")
    return STORED_PREFIX + compressed


@contextlib.contextmanager
def load_figure(content: bytes) -> Iterator[tuple[Figure, dict[str, Any]]]:
    """Yield the arguments of the `dump_figure` call that returned `content`, under that call's settings."""
    figure, options, rc_params, colors = pickle.loads(zstd.decompress(content.removeprefix(STORED_PREFIX)))
    for name, color in colors.items():
        get_named_colors_mapping()[name] = color
    with matplotlib.rc_context(rc_params):
        yield figure, options
