"""Converts a cell result or an argument of `display` to evidence. It does not import IPython."""

import contextlib
import html
import re
from typing import Any

from matplotlib.figure import Figure

from autograder.guest.recorder.figures import FigureRecorder
from autograder.guest.recorder.trace_writer import TraceWriter

_PLOTTING_MODULES = ("matplotlib", "mpl_", "seaborn")
_RICH_REPR_METHODS = ("_repr_markdown_", "_repr_latex_", "_repr_html_")
_HTML_ROW_END = re.compile(r"</tr>|</p>|<br ?/?>")
_HTML_MARKUP = re.compile(r"<style.*?</style>|<script.*?</script>|<[^<>]*>", re.DOTALL)


class DisplayRecorder:
    def __init__(self, writer: TraceWriter, figures: FigureRecorder) -> None:
        self._writer = writer
        self._figures = figures

    def record_value(self, value: Any) -> str:
        """Record `value` as shown, and return its text. Plot objects and timings have no text."""
        if isinstance(value, Figure):
            self._figures.record_figure(value)
        first_item = value[0] if isinstance(value, list) and value else value
        if value is None or type(first_item).__module__.startswith(
            (*_PLOTTING_MODULES, "IPython.core.magics")
        ):
            return ""
        # In Jupyter, a value that cannot be formatted does not fail its cell.
        with contextlib.suppress(Exception):
            self._writer.write_value((*self._writer.get_location(), "shown", "", ""), value)
        with contextlib.suppress(Exception):
            return _format_value(value)
        return ""

    def display_values(self, *values: object, **_: Any) -> None:
        """Print and record `values`. This is `display` in a script that does not use IPython."""
        for value in values:
            if text := self.record_value(value):
                print(text)


def _format_value(value: Any) -> str:
    """Return the `repr` of `value`, or the text of its rich representation if the `repr` is uninformative."""
    value_type: Any = type(value)
    is_display_object = value_type.__module__.startswith(("IPython.core.display", "IPython.lib.display"))
    if is_display_object or value_type.__repr__ is object.__repr__:
        for method in _RICH_REPR_METHODS:
            if hasattr(value_type, method) and (text := getattr(value, method)()):
                text = text[0] if isinstance(text, tuple) else text
                return _strip_html(text) if method == "_repr_html_" else str(text)
    if is_display_object:
        return data if isinstance(data := getattr(value, "data", ""), str) and "<svg" not in data else ""
    return repr(value)


def _strip_html(markup: str) -> str:
    """Return the text of `markup`, with one line for each paragraph or table row."""
    rows = _HTML_ROW_END.split(" ".join(markup.split()))
    return "\n".join(re.sub(" {3,}", "  ", html.unescape(_HTML_MARKUP.sub(" ", row))).strip() for row in rows)
