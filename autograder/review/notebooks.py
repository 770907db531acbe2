"""Converts a student's notebook to cells that the app can show. Runs nothing, and decodes no image."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup
lazy import nbformat

from autograder.review.markup import ImageResolver, highlight_lines, render_markdown, sanitize_html

MAX_CELLS = 2_000
MAX_OUTPUT_LENGTH = 20_000
_RASTER_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_ANSI_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@dataclass(frozen=True)
class RenderedCell:
    number: int
    first_line: int
    """The number of the cell's first line in the flattened text, by which the grader cites lines."""
    source: str
    prose: Markup | None
    """The content of a cell that is not code."""
    code_lines: list[Markup]
    stored_outputs: list[Markup]


def render_cells(text: str, resolve_image: ImageResolver) -> list[RenderedCell] | None:
    """Return the cells of the notebook `text`, or None if it is damaged or has over `MAX_CELLS`."""
    try:
        notebook = json.loads(text)
        if "worksheets" in notebook:
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        cells = notebook["cells"]
        return list(_iter_cells(cells, resolve_image)) if len(cells) <= MAX_CELLS else None
    except ValueError, LookupError, TypeError, AttributeError, RecursionError, nbformat.ValidationError:
        return None


def _iter_cells(cells: list[Any], resolve_image: ImageResolver) -> Iterator[RenderedCell]:
    first_line = 2
    for number, cell in enumerate(cells, 1):
        source = _join_text(cell.get("source")).replace("\r\n", "\n")
        if cell.get("cell_type") == "code":
            outputs = [html for output in cell.get("outputs") or () if (html := _render_output(output))]
            yield RenderedCell(number, first_line, source, None, highlight_lines(source, "cell.py"), outputs)
        elif cell.get("cell_type") == "markdown":
            resolve = partial(_resolve_cell_image, cell.get("attachments") or {}, resolve_image)
            yield RenderedCell(number, first_line, source, render_markdown(source, resolve), [], [])
        else:
            yield RenderedCell(number, first_line, source, Markup("<pre>{}</pre>").format(source), [], [])
        first_line += source.count("\n") + 2


def _resolve_cell_image(attachments: dict[str, Any], resolve_image: ImageResolver, source: str) -> str | None:
    name = source.removeprefix("attachment:")
    bundle = attachments.get(name) or attachments.get(unquote(name))
    return _make_image_url(bundle) if bundle else resolve_image(source)


def _make_image_url(bundle: dict[str, Any]) -> str | None:
    """Return a data URL for the image in the MIME `bundle`. Browsers run no script in an SVG image."""
    for media_type in _RASTER_TYPES:
        if media_type in bundle:
            return f"data:{media_type};base64,{''.join(_join_text(bundle[media_type]).split())}"
    svg = _join_text(bundle.get("image/svg+xml"))
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}" if svg else None


def _render_output(output: dict[str, Any]) -> Markup | None:
    bundle = output.get("data") or {}
    if url := _make_image_url(bundle):
        return Markup('<img src="{}" alt="An image stored in the notebook">').format(url)
    if markdown := _join_text(bundle.get("text/latex") or bundle.get("text/markdown")):
        return render_markdown(markdown, lambda _: None)
    if (html := sanitize_html(_join_text(bundle.get("text/html")))).striptags() or "<img" in html:
        return html
    traceback = "\n".join(output.get("traceback") or ())
    text = _ANSI_ESCAPE.sub("", _join_text(output.get("text") or bundle.get("text/plain") or traceback))
    if len(text) > MAX_OUTPUT_LENGTH:
        text = f"{text[:MAX_OUTPUT_LENGTH]}\n[The rest is in the download.]"
    return Markup("<pre>{}</pre>").format(text) if text else None


def _join_text(value: Any) -> str:
    """Return a notebook's text field, which is a string or a list of them, as valid Unicode."""
    return "".join(value or "").encode(errors="replace").decode()
