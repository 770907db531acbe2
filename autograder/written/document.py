"""The schema and validation of the data that the sandbox extracts from a student's PDF."""

from typing import Annotated

from pydantic import Field, ValidationError

from autograder.guest.pdf.protocol import (
    BOX_PLACEHOLDER,
    DOCUMENT_NAME,
    MAX_BOXED_GLYPHS,
    MAX_BOXES,
    MAX_GLYPHS_PER_BOX,
    MAX_PAGES,
)
from autograder.model.limits import Limits
from autograder.model.strict import Strict
lazy from autograder.sandbox import Sandbox, SandboxResult
lazy from autograder.sandbox.result import SandboxCall

_READ_ENTRY = "autograder.guest.pdf.read:extract_pdf"
_RENDER_ENTRY = "autograder.guest.pdf.render:render_png"
_PDF_LIMITS = Limits(cpu_seconds=15, wall_seconds=120, memory_mb=1024)
_MAX_TEXT_LENGTH = 1_000_000
_INVALID_CONTENTS = "The PDF is damaged: its contents make no sense."

_Points = Annotated[float, Field(ge=-1e6, le=1e6)]
_GlyphRecord = tuple[
    Annotated[str, Field(min_length=1, max_length=3)],
    _Points,
    _Points,
    _Points,
    _Points,
    _Points,
    Annotated[float, Field(ge=1, le=1e6)],
]


class ExtractedBox(Strict):
    glyphs: tuple[_GlyphRecord, ...] = Field(min_length=1, max_length=MAX_GLYPHS_PER_BOX)
    """Each is its text, then left, bottom, right, top, baseline and font size."""
    rules: tuple[tuple[_Points, _Points, _Points, _Points], ...] = Field(max_length=MAX_GLYPHS_PER_BOX)
    clean: bool
    """True if the rendered page shows exactly these glyphs and rules."""


class ExtractedPage(Strict):
    text: str
    boxes: tuple[ExtractedBox, ...]


class ExtractedPdf(Strict):
    pages: tuple[ExtractedPage, ...] = Field(default=(), max_length=MAX_PAGES)
    problem: str | None = Field(default=None, max_length=200)
    """Why nothing can be read from the file, as a sentence that is safe to show the student."""


def extract_document(run_entry: SandboxCall, content: bytes) -> ExtractedPdf:
    """Return the text and boxes of the PDF `content`, which `run_entry` reads in the sandbox."""
    return parse_document(run_entry(_READ_ENTRY, {}, {DOCUMENT_NAME: content}, _PDF_LIMITS))


def parse_document(result: SandboxResult) -> ExtractedPdf:
    """Validate the records in `result`. If they are unusable, the returned `problem` says why."""
    if not result.records:
        return ExtractedPdf(problem="The PDF is damaged, or too large to read within the limits.")
    try:
        document = ExtractedPdf.model_validate_json(result.records)
    except ValidationError:
        return ExtractedPdf(problem=_INVALID_CONTENTS)
    if document.problem:
        return ExtractedPdf(problem=f"The PDF {document.problem[:150]}.")
    pages = document.pages
    if (
        any(page.text.count(BOX_PLACEHOLDER) != len(page.boxes) for page in pages)
        or sum(len(page.boxes) for page in pages) > MAX_BOXES
        or sum(len(box.glyphs) + len(box.rules) for page in pages for box in page.boxes) > MAX_BOXED_GLYPHS
        or sum(len(page.text) for page in pages) > _MAX_TEXT_LENGTH
    ):
        return ExtractedPdf(problem=_INVALID_CONTENTS)
    if not any(page.text for page in pages):
        return ExtractedPdf(problem="The PDF is scanned or handwritten: it has no typeset text.")
    return document


def render_page(sandbox: Sandbox, content: bytes, page: int) -> tuple[bytes, int] | None:
    """Return a PNG of `page` (from 1) of the PDF `content` and the page count, or None on failure."""
    if page < 1:
        return None
    result = sandbox.run(_RENDER_ENTRY, {"page": page}, {DOCUMENT_NAME: content}, _PDF_LIMITS)
    page_count, _, image = result.records.partition(b"\n")
    is_complete = image.startswith(b"\x89PNG\r\n\x1a\n") and image.endswith(b"IEND\xaeB`\x82")
    return (image, int(page_count)) if is_complete and page_count.isdigit() and len(page_count) < 8 else None
