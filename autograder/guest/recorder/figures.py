"""Records each figure when it is saved, shown, cleared or closed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import matplotlib
import matplotlib.pyplot as plt
from matplotlib._pylab_helpers import Gcf
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, ScalarFormatter

from autograder.guest.recorder.deferred_layout import (
    apply_tight_layout,
    discard_pending_layout,
    list_layout_patches,
)
from autograder.guest.recorder.figure_store import FigureStore
from autograder.guest.recorder.saved_images import ImageFileWriter, has_image_reader
from autograder.guest.recorder.series import SeriesData, extract_series, extract_texts
from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.guest.records import FigureRecord

type ImageMode = Literal["none", "files_only", "screen", "as_saved"]
"""The last two store figures for staff. With `files_only` and `as_saved`, every saved image is real."""

MAX_FIGURES = 200
MAX_POINTS = 200_000
MAX_SERIES = 1200
MAX_DATA_BYTES = 24_000_000
RESERVED_DATA_BYTES = 4_000_000
"""Beyond `MAX_DATA_BYTES`, for the series of up to `MAX_SHORT_SERIES_POINTS` points."""
MAX_SHORT_SERIES_POINTS = 5000
_MAX_PIXELS = {"screen": 2000, "as_saved": 6000}
_set_tick_params = Axis.set_tick_params


class FigureRecorder:
    def __init__(self, writer: TraceWriter, image_mode: ImageMode) -> None:
        """Record to `writer` the figures of the programs in the current directory."""
        self._writer = writer
        self._data_keys: set[int] = set()
        self._data_bytes = 0
        self._store = FigureStore(writer, _MAX_PIXELS[image_mode]) if image_mode in _MAX_PIXELS else None
        self._saves_real_images = image_mode in ("files_only", "as_saved") or has_image_reader(Path.cwd())
        self._image_files = ImageFileWriter(self._saves_real_images)

    def record_figure(self, figure: Figure, savefig_options: dict[str, Any] | None = None) -> None:
        """Record the data of `figure` and store it. `savefig_options` is given if it is being saved."""
        was_stale, data_key = figure.stale, 0
        try:
            data_key = self._write_data(figure)
        except MemoryError:
            raise
        except Exception:
            self._writer.write_incomplete()
        if self._store:
            if not was_stale:  # Reading the data may have set it.
                figure.stale = False
            self._store.store_figure(figure, data_key, savefig_options)

    def _write_data(self, figure: Figure) -> int:
        """Write the data of `figure` unless it has none or equal data was written, and return its hash."""
        panels = [
            (
                extract_texts(axes),
                _keep_first_and_last(list(extract_series(axes, self._writer.write_incomplete))),
            )
            for axes in figure.axes
        ]
        key = hash(tuple((caption, *(rows.tobytes() for *_, rows in series)) for caption, series in panels))
        has_content = any(axes.has_data() or axes.tables or axes.texts for axes in figure.axes)
        if key in self._data_keys or not has_content:
            return key
        if len(self._data_keys) >= MAX_FIGURES:
            self._writer.write_incomplete()
            return key
        packed_panels = [
            (caption, _has_named_ticks(axes), list(self._pack_series(series)))
            for axes, (caption, series) in zip(figure.axes, panels, strict=True)
        ]
        self._writer.write_record(FigureRecord(*self._writer.get_location(), tuple(packed_panels)))
        self._data_keys.add(key)
        return key

    def _pack_series(self, series: list[SeriesData]) -> Iterator[tuple[Any, ...]]:
        """Yield the wire form of each of `series` that fits the limits on all figures' data."""
        for kind, label, rows in series:
            reserved_bytes = RESERVED_DATA_BYTES if len(rows) <= MAX_SHORT_SERIES_POINTS else 0
            if self._data_bytes >= MAX_DATA_BYTES + reserved_bytes:
                self._writer.write_incomplete()
                continue
            key, shape, content = self._writer.pack_array(rows[:MAX_POINTS])
            self._data_bytes += len(content or b"")
            yield kind, label, key, shape, content

    def record_open_figures(self, close: bool) -> None:
        for manager in Gcf.get_all_fig_managers():
            self.record_figure(manager.canvas.figure)
        if close:
            Gcf.destroy_all()
        elif self._image_files.was_placeholder_read():
            self._writer.write_incomplete()

    def save_figure(self, figure: Figure, fname: Any, **options: Any) -> None:
        self.record_figure(figure, options)
        self._image_files.write_image(figure, fname, options)
        if self._store:
            self._store.mark_unchanged(figure)

    def install(self) -> None:
        clear, close, set_usetex = Figure.clear, plt.close, Text.set_usetex

        def record_and_clear(figure: Figure, keep_observers: bool = False) -> None:
            # The constructor calls `clear` before the figure has a list of axes.
            if getattr(figure, "axes", None):
                self.record_figure(figure)
            discard_pending_layout(figure)
            clear(figure, keep_observers)

        def record_and_close(fig: Any = None) -> None:
            open_figures = [manager.canvas.figure for manager in Gcf.get_all_fig_managers()]
            close(fig)
            remaining_figures = [manager.canvas.figure for manager in Gcf.get_all_fig_managers()]
            for figure in open_figures:
                if figure not in remaining_figures:
                    self.record_figure(figure)

        def show_figures(*_: Any, block: bool | None = None) -> None:
            # A blocking window is closed by its user before the program goes on.
            self.record_open_figures(close=block is not False and not matplotlib.is_interactive())

        def ignore_call(*_: Any, **__: Any) -> None:
            return None

        patches: list[tuple[Any, str, Any]] = [
            (Figure, "savefig", lambda figure, fname, **options: self.save_figure(figure, fname, **options)),
            (Figure, "clear", record_and_clear),
            (Figure, "show", ignore_call),
            (plt, "savefig", lambda fname, **options: self.save_figure(plt.gcf(), fname, **options)),
            (plt, "close", record_and_close),
            (plt, "show", show_figures),
            (plt, "pause", ignore_call),
            (plt, "draw", ignore_call),
            (plt, "switch_backend", ignore_call),
            (matplotlib, "use", ignore_call),
            # The sandbox has no LaTeX, so math text stands in for it.
            (Text, "set_usetex", lambda text, usetex: set_usetex(text, False)),
        ]
        if self._saves_real_images:
            patches.append((Figure, "tight_layout", apply_tight_layout))
        elif self._store:
            patches += list_layout_patches()
        else:
            # These only lay out the figure or create ticks, and no image is rendered.
            patches += [(Axis, "grid", ignore_call), (Axis, "set_clip_path", ignore_call)]
            patches += [(Figure, "tight_layout", ignore_call), (Axis, "set_tick_params", _store_tick_params)]
        for owner, name, replacement in patches:
            setattr(owner, name, replacement)


def _store_tick_params(axis: Axis, *arguments: Any, **options: Any) -> None:
    """Call `axis.set_tick_params` without creating ticks. One that is created later gets the parameters."""
    lazy_lists = {"majorTicks", "minorTicks"} - vars(axis).keys()
    vars(axis).update(dict.fromkeys(lazy_lists, ()))
    try:
        _set_tick_params(axis, *arguments, **options)
    finally:
        for name in lazy_lists:
            vars(axis).pop(name, None)


def _keep_first_and_last(series: list[SeriesData]) -> list[SeriesData]:
    """Return at most `MAX_SERIES` of `series`. Results are usually plotted first or last."""
    return series if len(series) <= MAX_SERIES else series[: MAX_SERIES // 2] + series[-MAX_SERIES // 2 :]


def _has_named_ticks(axes: Any) -> bool:
    formatters = (axis.get_major_formatter() for axis in (axes.xaxis, axes.yaxis))
    return not all(isinstance(formatter, (ScalarFormatter, LogFormatter)) for formatter in formatters)
