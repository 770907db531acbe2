"""Stores each state of a figure for staff to view. Rendering is deferred where the figure can be pickled."""

import contextlib
import warnings
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from matplotlib.backend_bases import Event
from matplotlib.figure import Figure

from autograder.guest.figure_format import LIMIT_REACHED, MAX_FIGURES, NOT_DRAWABLE
from autograder.guest.recorder.figure_pickle import dump_figure
from autograder.guest.recorder.render import SAVEFIG_OPTIONS, render_png
from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.guest.records import ImageRecord

MAX_TOTAL_BYTES = 12_000_000


class FigureStore:
    def __init__(self, writer: TraceWriter, max_pixels: int) -> None:
        """Write figures to `writer`. No side of their images exceeds `max_pixels`."""
        self._writer = writer
        self._max_pixels = max_pixels
        self._signatures: WeakKeyDictionary[Figure, object] = WeakKeyDictionary()
        self._redrawn: WeakSet[object] = WeakSet()
        self._figure_count = 0
        self._total_bytes = 0
        self._is_full = False

    def store_figure(self, figure: Figure, data_key: int, savefig_options: dict[str, Any] | None) -> None:
        """Store `figure`, unless it is blank or unchanged since it was last stored.

        `data_key` is the hash of its plotted data. `savefig_options` is None unless it is being saved.
        """
        # Matplotlib sets `stale` on any change, except one to a 3-D view or inside an array.
        views = [tuple(map(vars(axes).get, ("elev", "azim", "roll"))) for axes in figure.axes]
        is_unchanged = not self._has_changed(figure) and self._signatures.get(figure) == (data_key, views)
        if self._is_full or is_unchanged or figure.get_children() == [figure.patch]:
            return
        self._signatures[figure] = data_key, views
        figure.canvas.mpl_connect("draw_event", self._handle_draw)
        self._figure_count += 1
        content = self._encode_figure(figure, savefig_options) if self._figure_count <= MAX_FIGURES else b""
        self._total_bytes += len(content)
        self._is_full = not content or self._total_bytes > MAX_TOTAL_BYTES
        self._writer.write_record(ImageRecord(LIMIT_REACHED if self._is_full else content))
        self.mark_unchanged(figure)

    def _has_changed(self, figure: Figure) -> bool:
        """Drawing clears `stale`, so a figure that the program has drawn counts as changed."""
        return figure.stale or figure in self._redrawn

    def mark_unchanged(self, figure: Figure) -> None:
        figure.stale = False
        self._redrawn.discard(figure)

    def _handle_draw(self, event: Event) -> None:
        self._redrawn.add(event.canvas.figure)

    def _encode_figure(self, figure: Figure, savefig_options: dict[str, Any] | None) -> bytes:
        options = {key: value for key, value in (savefig_options or {}).items() if key in SAVEFIG_OPTIONS}
        options |= {"max_pixels": self._max_pixels, "is_saved": savefig_options is not None}
        with contextlib.suppress(Exception):
            return dump_figure(figure, options)
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            return render_png(figure, **options)
        return NOT_DRAWABLE
