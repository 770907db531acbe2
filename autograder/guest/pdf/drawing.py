"""Extracts the straight rules and the rectangles that a page draws, excluding embedded figures."""

import ctypes
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from autograder.guest.pdf.page import Rect

MAX_RULE_THICKNESS = 4.5
_MAX_MARKER_SIZE = 8  # in a plot
_MAX_PATH_SEGMENTS = 24  # of a rounded rectangle


class DrawnRectangle(NamedTuple):
    """A filled or outlined rectangle, which may have round corners."""

    rect: Rect
    outlined: bool
    gray_level: int
    """The fill, from 0 for black to 255 for white or unfilled."""


def extract_drawing(page: pdfium.PdfPage) -> tuple[list[Rect], list[DrawnRectangle]]:
    """Return the rules and the rectangles of `page`."""
    bounds = [ctypes.c_float() for _ in range(4)]
    colour = [ctypes.c_uint() for _ in range(4)]
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    rules, rectangles = [], []
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        path = raw.FPDFPage_GetObject(page.raw, index)
        segment_count = raw.FPDFPath_CountSegments(path)
        if not 2 <= segment_count <= _MAX_PATH_SEGMENTS:
            continue
        raw.FPDFPageObj_GetBounds(path, *bounds)
        rect = Rect(*(bound.value for bound in bounds))
        if rect.thickness <= MAX_RULE_THICKNESS:
            rules += [rect] if segment_count <= 6 else []
        elif segment_count >= 5 and rect.thickness > _MAX_MARKER_SIZE and _is_rectangle(path, segment_count):
            raw.FPDFPath_GetDrawMode(path, filled, stroked)
            raw.FPDFPageObj_GetFillColor(path, *colour)
            gray_level = min(channel.value for channel in colour[:3]) if filled.value else 255
            rectangles.append(DrawnRectangle(rect, bool(stroked.value), gray_level))
    return rules, rectangles


def _is_rectangle(path: object, segment_count: int) -> bool:
    """Return True if every point of `path` is on its bounds, as a round corner's control points are."""
    x, y = ctypes.c_float(), ctypes.c_float()
    points = []
    for index in range(segment_count):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, index), x, y)
        points.append((x.value, y.value))
    xs, ys = zip(*points, strict=True)
    return all(min(x - min(xs), max(xs) - x, y - min(ys), max(ys) - y) < 0.1 for x, y in points)
