"""The glyphs of one page, in points from its lower left corner."""

import ctypes
import unicodedata
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from autograder.guest.pdf.delimiters import get_delimiter
from autograder.guest.pdf.protocol import UNKNOWN_GLYPH

CORNER_GLYPH = "\u25dc"
"""A quarter circle, from which LaTeX builds round frames."""
_DINGBATS = range(0x2600, 0x27C0)  # which the names of LaTeX's corners are taken for
_POSITION_TOLERANCE = 0.05  # of positions in the file
_T1_LIGATURES = {21: "-", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"}


class Rect(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def thickness(self) -> float:
        """The shorter side."""
        return min(self.right - self.left, self.top - self.bottom)

    def contains_centre(self, other: Rect) -> bool:
        """Return True if the centre of `other` is inside this rectangle."""
        return (
            self.left < (other.left + other.right) / 2 < self.right
            and self.bottom < (other.bottom + other.top) / 2 < self.top
        )

    def contains_rect(self, other: Rect) -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.bottom <= other.bottom
            and other.top <= self.top
        )

    def intersects_rect(self, other: Rect) -> bool:
        return (
            self.left <= other.right + _POSITION_TOLERANCE
            and other.left <= self.right + _POSITION_TOLERANCE
            and self.bottom <= other.top + _POSITION_TOLERANCE
            and other.bottom <= self.top + _POSITION_TOLERANCE
        )

    def expand_by(self, margin: float) -> Rect:
        return Rect(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)


class Glyph(NamedTuple):
    text: str
    bounds: Rect
    start: float
    end: float
    """`start` and `end` include the side bearings, so that gaps between glyphs are real spaces."""
    baseline: float
    size: float
    hidden: bool


def extract_glyphs(text: pdfium.PdfTextPage, backgrounds: dict[Rect, int]) -> list[Glyph]:
    """Return the glyphs of `text` in file order, which for TeX is reading order.

    `backgrounds` maps each filled rectangle of the page to its gray level, topmost first.
    """
    handle = text.raw
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    loose, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    glyphs = []
    for index in range(text.count_chars()):
        if raw.FPDFText_IsGenerated(handle, index):
            continue
        raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(handle, index, loose)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
        bounds = Rect(left.value, bottom.value, right.value, top.value)
        size = raw.FPDFText_GetFontSize(handle, index) * abs(matrix.d)
        glyph_text = _get_glyph_text(
            handle, index, is_below_baseline=y.value - bounds.bottom > 2 * (bounds.top - y.value)
        )
        if not glyph_text.strip():
            continue
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, index))
        is_white = min(red.value, green.value, blue.value) > 230
        is_faint = alpha.value < 50 or (
            is_white and next((s for r, s in backgrounds.items() if r.contains_centre(bounds)), 255) > 160
        )
        hidden = is_faint or size < 3 or mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        glyphs.append(Glyph(glyph_text, bounds, x.value, loose.right, y.value, size, hidden))
    return glyphs


def _get_glyph_text(handle: object, index: int, is_below_baseline: bool) -> str:
    code = raw.FPDFText_GetUnicode(handle, index)
    if raw.FPDFText_IsHyphen(handle, index):
        return "-"
    is_mapped = code and not raw.FPDFText_HasUnicodeMapError(handle, index)
    if is_mapped and code not in _DINGBATS:
        return _decode_character(code, raw.FPDFText_GetUnicode(handle, index + 1))
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
    if b"LCIRCLE" in font.value:
        return CORNER_GLYPH
    if is_mapped:
        return chr(code)
    if not font.value:
        # A bitmap font has no name and no Unicode. TeX's are text fonts, which follow ASCII.
        return chr(code) if 32 <= code < 127 else _T1_LIGATURES.get(code, UNKNOWN_GLYPH)
    return get_delimiter(font.value, code, is_below_baseline) or UNKNOWN_GLYPH


def _decode_character(code: int, next_code: int) -> str:
    """Decode the UTF-16 unit `code`, with `next_code` if a surrogate. Math letters become ASCII."""
    if 0xDC00 <= code <= 0xDFFF or 0xFE00 <= code <= 0xFE0F:
        return ""  # a second half, or a mark that only chooses a size
    if 0xD800 <= code < 0xDC00:
        code = 0x10000 + ((code & 0x3FF) << 10) + (next_code & 0x3FF)
    if 0x1D400 <= code <= 0x1D7FF:
        return unicodedata.normalize("NFKC", chr(code))
    return chr(code) if code <= 0x10FFFF else UNKNOWN_GLYPH
