"""The tabs of one submission, and the content of the tab that a TA sees."""

import posixpath
import re
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

from autograder.intake.programs import is_notebook
from autograder.model.report import Attachment, ItemResult, Report
from autograder.reports.pages import get_suffix, read_text
from autograder.results.output_directory import OutputDirectory
from autograder.review.markup import highlight_lines, render_markdown
from autograder.review.notebooks import render_cells
from autograder.review.problems import find_section, get_problem
from autograder.review.renderer import SandboxRenderer
from autograder.tables.decode import decode_text

BROWSER_IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
}
MAX_SHOWN_PAGES = 200
MAX_RENDERED_BYTES = 32 << 20
MAX_LISTING_LENGTH = 300_000
MAX_LISTING_LINES = 10_000
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".rmd", ".qmd")
_PROSE_SUFFIXES = (".pdf", ".ipynb", *_MARKDOWN_SUFFIXES, ".docx", ".doc", ".odt", ".tex", ".jpg", ".jpeg")


@dataclass(frozen=True)
class Tab:
    name: str
    attachments: tuple[Attachment, ...]
    """The figures, or the forms of one file: the text that the grader cites, then the original."""

    @property
    def kind(self) -> str:
        return self.attachments[0].kind

    @property
    def is_file(self) -> bool:
        return self.kind in ("code", "document")

    @property
    def original(self) -> Attachment:
        return self.attachments[-1]


def list_tabs(report: Report) -> list[Tab]:
    """Return the tabs for the output and the figures of `report`, then one for each submitted file."""
    grouped: dict[tuple[bool, str], list[Attachment]] = {}
    for attachment in report.attachments:
        is_file = attachment.kind in ("code", "document")
        name = attachment.name if is_file else "Output" if attachment.kind == "output" else "Figures"
        grouped.setdefault((is_file, name), []).append(attachment)
    ordered = sorted(grouped.items(), key=lambda pair: pair[0][0])
    return [Tab(name, tuple(attachments)) for (_, name), attachments in ordered]


def choose_tab(tabs: list[Tab], item: ItemResult, report: Report) -> int:
    """Return the index in `tabs` of the file that `item` cites, or of the likeliest to hold its answer."""
    assigned = {path for paths in report.files.values() for path in paths}

    def get_priority(tab: Tab) -> tuple[bool, ...]:
        suffix = PurePosixPath(tab.name).suffix.lower()
        is_prose = item.manual and (suffix in _PROSE_SUFFIXES or tab.name.lower().startswith("answer"))
        is_cited = tab.is_file and tab.name == item.staff.source
        return (
            is_cited and (is_prose or tab.name in assigned or not item.manual),  # Otherwise it is a guess.
            is_prose and tab.name not in assigned,
            is_cited,
            is_prose and "readme" not in tab.name.lower(),
            tab.kind == "code",
            tab.is_file,
        )

    return max(range(len(tabs)), key=lambda index: get_priority(tabs[index]), default=0)


class WorkViewer:
    """Prepares submitted files for display. `renderer` opens their PDFs in the sandbox."""

    def __init__(self, output_directory: OutputDirectory, renderer: SandboxRenderer) -> None:
        self._output_directory = output_directory
        self._renderer = renderer

    def build_content(self, tab: Tab, tabs: list[Tab], item: ItemResult, as_source: bool) -> dict[str, Any]:
        """Return the variables with which work.html shows `tab`. `form` names the way to show it."""
        suffix, is_cited = get_suffix(tab.original), tab.is_file and tab.name == item.staff.source
        path = self._output_directory.get_blob_path(tab.original.blob)
        if tab.kind == "figure":
            return {"form": "figures"}
        if not path.exists():
            return {"form": "missing"}
        if suffix == ".pdf":
            return self._build_pdf_content(tab.original.blob, item, item.staff.page if is_cited else None)
        if suffix in BROWSER_IMAGE_TYPES:
            return {"form": "image"}
        is_text = suffix in (".txt", ".ipynb") and path.stat().st_size <= MAX_RENDERED_BYTES
        if not is_text and tab.kind == "document":
            return {"form": "download"}
        content, line = path.read_bytes() if is_text else b"", item.staff.line if is_cited else None
        rendered = _render_document(tab, tabs, content, item) if content and tab.is_file else None
        if rendered and not as_source:
            return rendered | {"line": line, "has_source": True}
        if tab.kind == "document" or (is_text and suffix == ".txt"):
            text = decode_text(content)
        else:
            text = read_text(self._output_directory.blob_directory, tab.attachments[0])
        shown = "\n".join(text[:MAX_LISTING_LENGTH].split("\n")[:MAX_LISTING_LINES])
        return {
            "form": "listing",
            "lines": highlight_lines(shown, "cells.py" if suffix == ".ipynb" else tab.name),
            "line": line,
            "has_source": rendered is not None,
            "is_truncated": len(shown) < len(text) or not is_text,
        }

    def _build_pdf_content(self, blob: str, item: ItemResult, page: int | None) -> dict[str, Any]:
        if not (page_count := self._renderer.count_pages(blob, page or 1)):
            return {"form": "download"}
        if page is None and page_count > 1 and any(problem := get_problem(item)):
            page = 1 + (find_section(self._renderer.read_page_texts(blob), *problem) or 0)
        shown_count = min(page_count, MAX_SHOWN_PAGES)
        return {
            "form": "pdf",
            "page": min(page or 1, shown_count),
            "page_count": shown_count,
            "is_truncated": page_count > MAX_SHOWN_PAGES,
        }


def _render_document(tab: Tab, tabs: list[Tab], content: bytes, item: ItemResult) -> dict[str, Any] | None:
    """Return the variables for a notebook or a Markdown file, or None for any other `content`."""
    resolve_image = partial(_resolve_image, tab.name, tabs)
    if is_notebook(tab.name, content):
        if (cells := render_cells(decode_text(content), resolve_image)) is None:
            return None
        section = find_section((cell.source if cell.prose else "" for cell in cells), *get_problem(item))
        return {"form": "notebook", "cells": cells, "section": section}
    if tab.name.lower().endswith(_MARKDOWN_SUFFIXES):
        html = render_markdown(decode_text(content), resolve_image)
        headings = re.findall(r"<h[1-6]>([^<]{0,200})", html)
        return {"form": "markdown", "html": html, "section": find_section(headings, *get_problem(item))}
    return None


def _resolve_image(document_path: str, tabs: list[Tab], source: str) -> str | None:
    """Return the URL of the submitted image that `source` names, by its path or else its unique file name."""
    source = unquote(source).replace("\\", "/")
    images = {
        tab.name: tab.original
        for tab in tabs
        if tab.is_file and get_suffix(tab.original) in BROWSER_IMAGE_TYPES
    }
    path = posixpath.normpath(posixpath.join(posixpath.dirname(document_path), source))
    namesakes = [name for name in images if posixpath.basename(name) == posixpath.basename(source)]
    image = images.get(namesakes[0] if len(namesakes) == 1 else path)
    return f"files/{quote(image.blob)}" if image else None
