"""Finds the boxes among a page's rules and rectangles, and checks their rendering against the text layer."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium

from autograder.guest.pdf.drawing import MAX_RULE_THICKNESS, DrawnRectangle
from autograder.guest.pdf.page import Glyph, Rect

_RENDER_SCALE = 3
_MIN_GLYPH_CONTRAST = 60  # of 255 grey levels
_MIN_FRAME_CONTRAST = 3
_MIN_SHADOW_THICKNESS = 3.5  # points; no table's rule is this thick
_MAX_CORNER_RADIUS = 3  # points that a round corner may take


def find_frames(rules: list[Rect], rectangles: list[DrawnRectangle], glyphs: list[Glyph]) -> list[Rect]:
    """Return the interior of each innermost box of `rules` or `rectangles` that contains any of `glyphs`."""
    frames = _find_ruled_frames(rules)
    frames += [
        rectangle.rect.expand_by(-1.5)
        for rectangle in rectangles
        if _is_isolated(rectangle, rectangles, rules)
    ]
    frames = [
        frame
        for frame in dict.fromkeys(frames)
        if any(frame.contains_centre(glyph.bounds) for glyph in glyphs)
    ]
    return [frame for frame in frames if not any(_strictly_contains(frame, other) for other in frames)]


def extend_over_corners(rules: list[Rect], corners: list[Rect]) -> list[Rect]:
    """Return `rules`, each extended over the round `corners` that it touches."""
    extended_rules = []
    for rule in rules:
        lefts, bottoms, rights, tops = zip(rule, *filter(rule.intersects_rect, corners), strict=True)
        if rule.right - rule.left > rule.top - rule.bottom:
            extended_rules.append(rule._replace(left=min(lefts), right=max(rights)))
        else:
            extended_rules.append(rule._replace(bottom=min(bottoms), top=max(tops)))
    return extended_rules


def _find_ruled_frames(rules: list[Rect]) -> list[Rect]:
    """Return the frames whose `rules` are neither shared nor touched by others, unlike table cells."""
    rules = _join_vertical_rules(rules)
    outlines = list(_find_outlines(rules))
    use_counts = Counter(edge for edges in outlines for edge in edges)
    unrelated_rules = [
        rule for rule in rules if use_counts[rule] != 1 and rule.thickness < _MIN_SHADOW_THICKNESS
    ]
    return [
        Rect(left.right, low.top, right.left, high.bottom)
        for left, low, right, high in outlines
        if not any(
            rule.intersects_rect(edge) for rule in unrelated_rules for edge in (left, low, right, high)
        )
    ]


def _join_vertical_rules(rules: list[Rect]) -> list[Rect]:
    """Merge collinear vertical `rules`, which a LaTeX array draws in one piece for each row."""
    joined: list[Rect] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.left, 1), round(rule.right, 1), rule.bottom)):
        last = joined[-1] if joined else None
        if (
            last
            and last.intersects_rect(rule)
            and max(last.right, rule.right) - last.left < last.thickness + 0.1
        ):
            joined[-1] = last._replace(top=max(last.top, rule.top))
        else:
            joined.append(rule)
    return joined


def _is_isolated(rectangle: DrawnRectangle, rectangles: list[DrawnRectangle], rules: list[Rect]) -> bool:
    """Return True if `rectangle` touches no rule or neighbour, unlike a cell, a listing or a plot's axes."""
    rect = rectangle.rect
    others = [
        other
        for other in rectangles
        if other is not rectangle and other.rect.intersects_rect(rect.expand_by(0.5))
    ]
    if any(other.gray_level < 255 and other.rect.expand_by(0.1).contains_rect(rect) for other in others):
        return True  # the inside of a painted frame
    touching = [
        rule
        for rule in rules
        if rule.intersects_rect(rect.expand_by(0.5)) and not rect.expand_by(-1).contains_rect(rule)
    ]
    if touching:
        return len(touching) == 4 and all(
            map(rect.expand_by(MAX_RULE_THICKNESS).contains_rect, touching)
        )  # its own frame
    visible = rectangle.gray_level < 255 or rectangle.outlined
    return visible and all(
        rect.contains_rect(other.rect) or other.rect.contains_rect(rect) for other in others
    )


def _find_outlines(rules: list[Rect]) -> Iterator[tuple[Rect, Rect, Rect, Rect]]:
    """Yield each four of `rules` that meet at their ends, as left, bottom, right and top."""
    by_span = defaultdict(list)
    for rule in rules:
        if rule.right - rule.left > MAX_RULE_THICKNESS:
            by_span[round(rule.left), round(rule.right)].append(rule)
    vertical_rules = [rule for rule in rules if rule.top - rule.bottom > MAX_RULE_THICKNESS]
    for horizontal_rules in by_span.values():
        for low, high in pairwise(sorted(horizontal_rules, key=lambda rule: rule.bottom)):
            sides = sorted(
                rule for rule in vertical_rules if rule.intersects_rect(low) and rule.intersects_rect(high)
            )
            if len(sides) == 2:
                left, right = sides
                corner_offsets = (
                    left.left - low.left,
                    right.right - low.right,
                    left.bottom - low.bottom,
                    right.top - high.top,
                )
                if max(map(abs, corner_offsets)) < MAX_RULE_THICKNESS:
                    yield left, low, right, high


def _strictly_contains(outer: Rect, inner: Rect) -> bool:
    return outer != inner and outer.contains_rect(inner)


def matches_rendering(page: pdfium.PdfPage, frame: Rect, glyphs: list[Glyph], rules: list[Rect]) -> bool:
    """Return True if `page` renders `frame`, its `glyphs` and its `rules`, and nothing else inside."""
    page_bounds = Rect(*page.get_bbox())
    view = frame.expand_by(3)
    crop = (
        view.left - page_bounds.left,
        view.bottom - page_bounds.bottom,
        page_bounds.right - view.right,
        page_bounds.top - view.top,
    )
    if min(crop) < 0 or max(view.right - view.left, view.top - view.bottom) > 1000:
        return False
    if any(glyph.hidden for glyph in glyphs):
        return False
    image = page.render(scale=_RENDER_SCALE, crop=crop, grayscale=True).to_pil().convert("L")

    def to_pixels(rect: Rect) -> tuple[int, ...]:
        edges = (rect.left - view.left, view.top - rect.top, rect.right - view.left, view.top - rect.bottom)
        return tuple(round(edge * _RENDER_SCALE) for edge in edges)

    def has_contrast(rect: Rect, contrast: int = _MIN_GLYPH_CONTRAST) -> bool:
        darkest, lightest = image.crop(to_pixels(rect)).getextrema() or (0, 0)
        return bool(lightest - darkest > contrast)

    marks = [glyph.bounds for glyph in glyphs] + rules
    side = Rect(view.left, frame.bottom, frame.left, frame.top)
    if not (
        has_contrast(side, _MIN_FRAME_CONTRAST) and all(has_contrast(mark.expand_by(0.5)) for mark in marks)
    ):
        return False
    histogram = image.crop(to_pixels(frame)).histogram()
    background = histogram.index(max(histogram))
    corners = [Rect(x, y, x, y) for x in (frame.left, frame.right) for y in (frame.bottom, frame.top)]
    for mark in (*marks, *(corner.expand_by(_MAX_CORNER_RADIUS) for corner in corners)):
        image.paste(background, to_pixels(mark.expand_by(1)))
    return not has_contrast(frame.expand_by(-0.7))
