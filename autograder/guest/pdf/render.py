"""Draws one page of the PDF `DOCUMENT_NAME`. The record is the page count, a newline, and the PNG."""

import os
from typing import Any

import PIL.PngImagePlugin  # noqa: F401  Loaded here, since this module is imported before confinement.
import pypdfium2 as pdfium

from autograder.guest.pdf.protocol import DOCUMENT_NAME

_LONG_SIDE_PIXELS = 1600  # about 145 DPI on letter paper


def render_png(job: dict[str, Any], records_fd: int) -> None:
    """Write the page count and a PNG of `job["page"]` (from 1) to `records_fd`."""
    document = pdfium.PdfDocument(DOCUMENT_NAME)
    page = document[job["page"] - 1]
    image = page.render(scale=_LONG_SIDE_PIXELS / max(page.get_size())).to_pil()
    with os.fdopen(records_fd, "wb", closefd=False) as records:
        records.write(b"%d\n" % len(document))
        image.save(records, "PNG", compress_level=1)
