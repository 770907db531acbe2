"""Reads the PDF `DOCUMENT_NAME` into one JSON record: each page's running text and its boxes."""

import json
import os
from typing import Any

import PIL.Image  # noqa: F401  Loaded here, since this module is imported before confinement.
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from autograder.guest.pdf.drawing import MAX_RULE_THICKNESS, extract_drawing
from autograder.guest.pdf.flow import build_body_text
from autograder.guest.pdf.frames import extend_over_corners, find_frames, matches_rendering
from autograder.guest.pdf.page import CORNER_GLYPH, Glyph, Rect, extract_glyphs
from autograder.guest.pdf.protocol import (
    BOX_PLACEHOLDER,
    DOCUMENT_NAME,
    MAX_BOXED_GLYPHS,
    MAX_BOXES,
    MAX_GLYPHS_PER_BOX,
    MAX_PAGES,
    UNKNOWN_GLYPH,
)

MAX_CHARACTERS = 200_000
MAX_RULES_PER_PAGE = 2000


class _PdfLimitError(Exception):
    """The document exceeds a limit. The message gives the maximum and its unit."""


def extract_pdf(job: dict[str, Any], records_fd: int) -> None:
    """Write the pages of `DOCUMENT_NAME`, or the reason it is unreadable, to `records_fd` as JSON."""
    record: dict[str, Any]
    try:
        record = {"pages": _extract_pages(pdfium.PdfDocument(DOCUMENT_NAME))}
    except pdfium.PdfiumError as error:
        is_encrypted = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        record = {"problem": "is encrypted" if is_encrypted else "is damaged, or is not a PDF"}
    except _PdfLimitError as limit:
        record = {"problem": f"is too large to read: it has more than {limit}"}
    with os.fdopen(records_fd, "wb", closefd=False) as records:
        records.write(json.dumps(record, separators=(",", ":")).encode())


def _extract_pages(document: pdfium.PdfDocument) -> list[dict[str, Any]]:
    _check_limit(len(document), MAX_PAGES, "pages")
    pages = []
    character_count = box_count = boxed_glyph_count = 0
    for page in document:
        page.set_rotation(0)
        text = page.get_textpage()
        character_count += text.count_chars()
        _check_limit(character_count, MAX_CHARACTERS, "characters")
        rules, rectangles = extract_drawing(page)
        _check_limit(len(rules) + len(rectangles), MAX_RULES_PER_PAGE, "ruled lines on a page")
        glyphs = extract_glyphs(
            text, {rectangle.rect: rectangle.gray_level for rectangle in reversed(rectangles)}
        )
        corners = [glyph.bounds for glyph in glyphs if glyph.text == CORNER_GLYPH]
        glyphs = [glyph for glyph in glyphs if glyph.text != CORNER_GLYPH]
        frames = find_frames(extend_over_corners(rules, corners), rectangles, glyphs)
        box_count += len(frames)
        _check_limit(box_count, MAX_BOXES, "boxes")
        pages.append(_extract_page(page, glyphs, rules, frames))
        boxed_glyph_count += sum(len(box["glyphs"]) + len(box["rules"]) for box in pages[-1]["boxes"])
        _check_limit(boxed_glyph_count, MAX_BOXED_GLYPHS, "characters in boxes")
        page.close()
    return pages


def _check_limit(count: int, maximum: int, unit: str) -> None:
    if count > maximum:
        raise _PdfLimitError(f"{maximum:,} {unit}")


def _extract_page(
    page: pdfium.PdfPage, glyphs: list[Glyph], rules: list[Rect], frames: list[Rect]
) -> dict[str, Any]:
    body_glyphs = {
        index: glyph._replace(text=UNKNOWN_GLYPH) if glyph.text == BOX_PLACEHOLDER else glyph
        for index, glyph in enumerate(glyphs)
        if not glyph.hidden
    }
    boxes = {}
    for frame in frames:
        inside = {index: glyph for index, glyph in enumerate(glyphs) if frame.contains_centre(glyph.bounds)}
        visible_indices = [index for index in inside if index in body_glyphs]
        if not visible_indices or len(inside) > MAX_GLYPHS_PER_BOX:
            continue
        box_glyphs = [body_glyphs.pop(index) for index in visible_indices]
        body_glyphs[visible_indices[0]] = Glyph(
            BOX_PLACEHOLDER, frame, frame.left, frame.right, frame.bottom, box_glyphs[0].size, False
        )
        bars = [rule for rule in rules if frame.contains_centre(rule)][:MAX_GLYPHS_PER_BOX]
        boxes[visible_indices[0]] = {
            "glyphs": [
                [
                    g.text,
                    *_round_coordinates(g.start, g.bounds.bottom, g.end, g.bounds.top, g.baseline, g.size),
                ]
                for g in box_glyphs
            ],
            "rules": [_round_coordinates(*bar) for bar in bars],
            "clean": matches_rendering(page, frame, list(inside.values()), bars),
        }
    # A frame's own rules, which meet its sides, would be mistaken for fraction bars.
    sides = [
        r
        for r in rules
        if r.top - r.bottom > MAX_RULE_THICKNESS and any(map(r.expand_by(2).intersects_rect, frames))
    ]
    body_rules = [rule for rule in rules if not any(map(rule.intersects_rect, sides))]
    return {
        "text": build_body_text([body_glyphs[index] for index in sorted(body_glyphs)], body_rules),
        "boxes": [boxes[index] for index in sorted(boxes)],
    }


def _round_coordinates(*numbers: float) -> list[float]:
    return [round(number, 1) for number in numbers]
