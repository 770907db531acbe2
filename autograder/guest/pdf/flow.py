"""Builds a page's body text, which gives each box its location and label."""

from autograder.guest.pdf.page import Glyph, Rect
from autograder.guest.pdf.protocol import BOX_PLACEHOLDER


def build_body_text(glyphs: list[Glyph], rules: list[Rect]) -> str:
    """Join `glyphs` into lines, with scripts as `_{...}` and `^{...}`. `rules` identify fractions."""
    pieces = []
    previous: Glyph | None = None  # the last glyph that was not a script
    script, end = "", 0.0
    for glyph in glyphs:
        marker = _get_script_marker(previous, glyph, end) if previous else ""
        if marker != script:
            pieces.append(("}" if script else "") + (marker + "{" if marker else ""))
            script = marker
        if previous and not marker:
            if _starts_line(previous, glyph, rules):
                pieces.append("\n")
            elif not -0.9 * glyph.size < glyph.start - end < 0.1 * glyph.size or _has_baseline_gap(
                previous, glyph
            ):
                pieces.append(" ")
        pieces.append(glyph.text)
        previous, end = (previous if marker else glyph), glyph.end
    return "".join(pieces) + ("}" if script else "")


def _has_baseline_gap(previous: Glyph, glyph: Glyph) -> bool:
    return abs(glyph.baseline - previous.baseline) > 0.5 * previous.size


def _get_script_marker(previous: Glyph, glyph: Glyph, end: float) -> str:
    rise = (glyph.baseline - previous.baseline) / previous.size
    if (
        glyph.text == BOX_PLACEHOLDER
        or glyph.size > 0.85 * previous.size
        or abs(glyph.start - end) > 2 * previous.size
    ):
        return ""
    return "^" if 0.1 < rise < 0.8 else "_" if -0.6 < rise < -0.08 else ""


def _starts_line(previous: Glyph, glyph: Glyph, rules: list[Rect]) -> bool:
    if glyph.bounds.bottom > previous.bounds.top + 4 * previous.size:
        return True  # the next column
    previous_bottom = min(previous.baseline, previous.bounds.bottom)
    glyph_top = max(glyph.baseline + 0.7 * glyph.size, glyph.bounds.top)
    if glyph_top > previous_bottom:
        return False
    # A denominator is lower too, but has a bar over it that ends with the numerator.
    return not any(
        glyph.bounds.top - 1 < bar.top < min(previous_bottom - 0.5, glyph.bounds.top + glyph.size)
        and abs(glyph.start - bar.left) + abs(bar.right - previous.end) < 0.9 * (bar.right - bar.left) < 150
        and bar.left - 1 < glyph.start < bar.right
        for bar in rules
    )
