"""Converts the glyphs and rules of a box to layout nodes, without decorations that affect no value."""

import re
from dataclasses import dataclass, replace

from autograder.guest.pdf.protocol import UNKNOWN_GLYPH
from autograder.written.document import ExtractedBox

MATH_AXIS_HEIGHT = 0.25  # The height of a fraction bar over the baseline, in font sizes.
_ACCENTS = "\u02c6\u02dc^~¯\u02c9\u02d9\u20d7\u0302\u0303\u0304" + UNKNOWN_GLYPH
_DELIMITER_BY_PIECE = {
    piece: delimiter
    for delimiter, pieces in {
        "(": "\uf8eb\uf8ec\uf8ed⎛⎜⎝",
        ")": "\uf8f6\uf8f7\uf8f8⎞⎟⎠",
        "[": "\uf8ee\uf8ef\uf8f0⎡⎢⎣",
        "]": "\uf8f9\uf8fa\uf8fb⎤⎥⎦",
        "|": "|",
    }.items()
    for piece in pieces
}
_TOP_PIECES = "\uf8eb\uf8f6\uf8ee\uf8f9⎛⎞⎡⎤"
_BRACE_PIECES = "\uf8f1\uf8f2\uf8f3\uf8f4⎧⎨⎩⎪"
# Braces are reserved for scripts and fractions.
_GLYPH_REPLACEMENTS = {"{": "[", "}": "]", "\u2215": "/", "\u2044": "/"}


@dataclass(frozen=True, eq=False)
class LayoutNode:
    """A glyph, or a group of glyphs that is already linearized, with its bounds in points."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    baseline: float
    size: float

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2


def build_nodes(box: ExtractedBox) -> list[LayoutNode]:
    """Return the glyphs of `box` without accents, limits or a leading brace, with delimiters joined."""
    nodes = [LayoutNode(_GLYPH_REPLACEMENTS.get(text, text), *geometry) for text, *geometry in box.glyphs]
    # Some fonts draw a sum's sign as an enlarged letter.
    font_size = max((node.size for node in nodes if node.text != "∑"), default=1)
    nodes = [replace(node, size=font_size) if node.text == "∑" else node for node in nodes]
    return _join_delimiters(_remove_limits(_remove_leading_brace(_remove_accents(nodes))))


def find_bars(box: ExtractedBox, nodes: list[LayoutNode]) -> list[LayoutNode]:
    """Return the rules of `box` that are not table rules, narrowest (so innermost) first."""
    bars = [LayoutNode(UNKNOWN_GLYPH, *rule, rule[1], nodes[0].size) for rule in box.rules]
    return sorted(
        (bar for bar in bars if not _is_table_rule(bar, nodes)), key=lambda bar: bar.right - bar.left
    )


def _is_table_rule(rule: LayoutNode, nodes: list[LayoutNode]) -> bool:
    """Return True if `rule` separates columns of `nodes`, or separates rows and overhangs both ends."""
    if any(a.left < rule.right and rule.left < a.right and a.bottom < rule.y < a.top for a in nodes):
        return False
    if rule.right - rule.left < 1.5:
        return rule.top - rule.bottom > 8 and all(abs(node.x - rule.x) > 0.4 * node.size for node in nodes)
    return all(rule.left + 2 < node.left and node.right < rule.right - 2 for node in nodes)


def _remove_accents(nodes: list[LayoutNode]) -> list[LayoutNode]:
    letters = [node for node in nodes if node.text.isalpha() and node.text not in _ACCENTS]

    signs = [node for node in nodes if node.text == "="]

    def is_accent(mark: LayoutNode) -> bool:
        if mark.text in ".△∆":
            return any(abs(sign.x - mark.x) < 1 and 0 < mark.bottom - sign.top < 4 for sign in signs)
        return mark.text in _ACCENTS and any(
            letter.left < mark.x < letter.right + 1 and -0.1 < (mark.bottom - letter.top) / mark.size < 0.4
            for letter in letters
        )

    return [node for node in nodes if not is_accent(node)]


def _remove_leading_brace(nodes: list[LayoutNode]) -> list[LayoutNode]:
    """Remove a tall brace to the left of all `nodes`, which only groups the rows."""
    left_edge = min(node.left for node in nodes) + 1
    return [node for node in nodes if not (node.text in _BRACE_PIECES and node.left < left_edge)] or nodes


def _remove_limits(nodes: list[LayoutNode]) -> list[LayoutNode]:
    """Remove the limits of sums, minima and maxima from `nodes`, so that they are not taken for rows."""
    letters = "".join(node.text[0] for node in nodes)
    signs = [nodes[match.start()] for match in re.finditer("∑|(?<=m)i(?=n)|(?<=m)a(?=x)", letters)]

    def is_limit(node: LayoutNode, sign: LayoutNode) -> bool:
        gap = max(node.y - sign.top, sign.bottom - node.y) / sign.size
        is_near = abs(node.x - sign.x) < 1.5 * sign.size and 0.25 < gap < 0.8
        return is_near and node.size < 0.85 * sign.size and (sign.text == "∑" or node.y < sign.y)

    return [node for node in nodes if not any(is_limit(node, sign) for sign in signs)]


def _join_delimiters(nodes: list[LayoutNode]) -> list[LayoutNode]:
    """Join multi-piece brackets in `nodes`, and centre the baseline of tall brackets and slashes."""
    joined: list[LayoutNode] = []
    for piece in sorted(
        (node for node in nodes if node.text in _DELIMITER_BY_PIECE), key=lambda node: -node.top
    ):
        for index, upper in enumerate(joined):
            is_stacked = abs(upper.left - piece.left) < 0.5 and upper.bottom - piece.top < 0.3
            if is_stacked and upper.text == _DELIMITER_BY_PIECE[piece.text] and piece.text not in _TOP_PIECES:
                joined[index] = replace(upper, bottom=min(upper.bottom, piece.bottom))
                break
        else:
            joined.append(replace(piece, text=_DELIMITER_BY_PIECE[piece.text]))
    nodes = joined + [node for node in nodes if node.text not in _DELIMITER_BY_PIECE]
    return [
        replace(a, baseline=a.y - MATH_AXIS_HEIGHT * a.size) if a.text in "()[]/|∑" and _is_tall(a) else a
        for a in nodes
    ]


def _is_tall(node: LayoutNode) -> bool:
    return node.y < node.baseline or node.top - node.bottom > 1.3 * node.size
