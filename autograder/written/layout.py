"""Turns the glyphs of a box into a line of text, by their positions.

A fraction becomes `{a/b}`, a root `√(a)`, scripts `_{a}` and `^{a}`, a matrix `[a, b; c, d]`.
A wide gap becomes a tab, and each row of the box a line. Any other layout becomes `UNKNOWN_GLYPH`.
"""

import math
import re
from dataclasses import replace
from functools import lru_cache

from autograder.guest.pdf.protocol import UNKNOWN_GLYPH
from autograder.written.document import ExtractedBox
from autograder.written.glyphs import MATH_AXIS_HEIGHT, LayoutNode, build_nodes, find_bars

OVERLINE = "\u0305"
_SCRIPT_SCALE = 0.67  # A script is about this much smaller, and so are the digits of a fraction in a line.


@lru_cache(maxsize=256)
def linearize_box(box: ExtractedBox) -> str:
    """Return the text of `box`, in the notation that the module docstring describes."""
    nodes = build_nodes(box)
    for bar in find_bars(box, nodes):
        nodes = _apply_bar(nodes, bar)
    rows = _split_rows(_group_matrices(nodes))
    return "\n".join(
        _linearize_row(row) + (UNKNOWN_GLYPH if _is_misaligned(row, rows) else "") for row in rows
    )


def _is_misaligned(row: list[LayoutNode], rows: list[list[LayoutNode]]) -> bool:
    """Return True if `row` is so close to another of `rows`, or so unequal, that they are one formula."""
    first_node = row[0]
    for other in (other_row[0] for other_row in rows if other_row is not row):
        gap, (small, large) = abs(first_node.baseline - other.baseline), sorted((first_node.size, other.size))
        if gap < 0.85 * large or (small < 0.8 * large and gap < 2.5 * large):
            return True
    return False


def _apply_bar(nodes: list[LayoutNode], bar: LayoutNode) -> list[LayoutNode]:
    """Return `nodes` with those that `bar` spans merged into a root, a fraction or an overline."""
    spanned = [node for node in nodes if bar.left - 0.6 < node.left and node.right < bar.right + 1.5]
    above = _find_adjacent_row(bar, [node for node in spanned if node.y > bar.y])
    below = _find_adjacent_row(bar, [node for node in spanned if node.y < bar.y])
    if len(above) == 1 and above[0].text.isalpha() and not below and _is_centred(above, bar):
        return nodes  # an underlined symbol
    after = [a for a in nodes if a.text.isalpha() and abs(a.right - bar.left) + abs(a.baseline - bar.y) < 1.5]
    if after and bar.right - bar.left < 0.6 * bar.size:
        return [*nodes, replace(bar, text="_")]  # TeX's older text fonts draw an underscore.
    if not below or bar.top - bar.bottom > 2:
        return [*nodes, bar]
    base_node = max(below, key=lambda node: node.size)
    sign = [a for a in nodes if a.text == "√" and abs(a.right - bar.left) < 1.5 and abs(a.top - bar.y) < 1.5]
    if sign:
        used, text, baseline = [bar, *sign, *below], f"√({_linearize_row(below)})", base_node.baseline
    elif above and _is_centred(above, bar) and _is_centred(below, bar):
        used, text = [bar, *above, *below], f"{{{_format_operand(above)}/{_format_operand(below)}}}"
        base_node = replace(
            base_node, size=min(base_node.size / _SCRIPT_SCALE, max(node.size for node in nodes))
        )
        baseline = bar.y - MATH_AXIS_HEIGHT * base_node.size
    else:
        text = "".join(c + OVERLINE if c.isdigit() else c for c in _linearize_row(below))
        used, baseline = [bar, *below], base_node.baseline
        text = text if text.isalpha() or text.replace(OVERLINE, "").isdigit() else UNKNOWN_GLYPH + text
    return _replace_with_group(nodes, used, text, baseline, base_node.size)


def _find_adjacent_row(bar: LayoutNode, side: list[LayoutNode]) -> list[LayoutNode]:
    """Return the row of `side` nearest to `bar`, or an empty list if it is too far away."""
    rows = _split_rows(side)
    if not rows:
        return []
    row = rows[-1] if side[0].y > bar.y else rows[0]
    gap = min(max(node.bottom - bar.y, bar.y - node.top) / node.size for node in row)
    return row if gap < 0.9 else []


def _is_centred(row: list[LayoutNode], bar: LayoutNode) -> bool:
    return abs((min(a.left for a in row) + max(a.right for a in row)) / 2 - bar.x) < 1.5


def _format_operand(row: list[LayoutNode]) -> str:
    text = _linearize_row(row)
    return text if len(row) == 1 or re.fullmatch(r"[\d.]+", text) else f"({text})"


def _replace_with_group(
    nodes: list[LayoutNode], used: list[LayoutNode], text: str, baseline: float, size: float
) -> list[LayoutNode]:
    left, bottom = min(node.left for node in used), min(node.bottom for node in used)
    right, top = max(node.right for node in used), max(node.top for node in used)
    consumed = set(used)
    return [node for node in nodes if node not in consumed] + [
        LayoutNode(text, left, bottom, right, top, baseline, size)
    ]


def _group_matrices(nodes: list[LayoutNode]) -> list[LayoutNode]:
    # The rightmost opening bracket is the innermost.
    for opening in sorted((node for node in nodes if node.text in ("(", "[")), key=lambda a: -a.left):
        aligned = [a for a in nodes if a.left > opening.left and opening.bottom - 1.5 < a.y < opening.top + 1]
        matching = [a for a in aligned if a.text in (")", "]") and abs(a.y - opening.y) < 1]
        if not matching:
            continue
        closing = min(matching, key=lambda node: node.left)
        inside = [node for node in aligned if node.x < closing.left]
        rows = [_linearize_row(row) for row in _split_rows(inside)]
        text = opening.text + "".join(rows) + closing.text
        if len(rows) > 1:
            text = "[" + "; ".join(re.sub(",?\t", ", ", row) for row in rows) + "]"
        nodes = _replace_with_group(nodes, [opening, closing, *inside], text, opening.baseline, opening.size)
    return nodes


def _split_rows(nodes: list[LayoutNode]) -> list[list[LayoutNode]]:
    """Group `nodes` into rows, top first. Full-size nodes define rows, and scripts join their base's row."""
    rows: list[list[LayoutNode]] = []
    for node in sorted(nodes, key=lambda node: -node.size):
        aligned = (row for row in rows if abs(row[0].baseline - node.baseline) < 0.3 * row[0].size)
        row = next(aligned, None) or _find_base_row(rows, node)
        if row:
            row.append(node)
        else:
            rows.append([node])
    return sorted(rows, key=lambda row: -row[0].baseline)


def _find_base_row(rows: list[list[LayoutNode]], script: LayoutNode) -> list[LayoutNode] | None:
    def get_distance(row: list[LayoutNode]) -> float:
        size = row[0].size
        near = [node for node in row if node.left < script.left < node.right + 6 * size]
        near += [node for node in row if node.text == "/" and 0 < node.left - script.left < 2 * size]
        if not near or script.size > 0.85 * size:
            return math.inf
        return min(max(node.bottom - script.y, script.y - node.top, 0) for node in near) / size

    best = min(rows, key=get_distance, default=None)
    return best if best and get_distance(best) < 0.4 else None


def _linearize_row(row: list[LayoutNode]) -> str:
    base_node = max(row, key=lambda node: node.size)
    text, end, base_end = "", None, -math.inf
    scripts: dict[str, list[LayoutNode]] = {"_": [], "^": []}

    def flush_scripts() -> str:
        script_text = "".join(
            f"{mark}{{{_linearize_row(nodes)}}}" for mark, nodes in scripts.items() if nodes
        )
        scripts.update({"_": [], "^": []})
        return script_text

    for node in sorted(row, key=lambda node: node.left):
        rise = (node.baseline - base_node.baseline) / base_node.size
        if node is not base_node and (
            abs(rise) > 0.3 or (node.size < 0.85 * base_node.size and abs(rise) > 0.08)
        ):
            scripts["^" if rise > 0 else "_"].append(node)
            if node.x < base_end:
                text += UNKNOWN_GLYPH  # Over or within its base, as the index of a root is.
        else:
            gap = 0 if end is None else (node.left - end) / base_node.size
            # The letters of a ligature share a position, and so do the halves of TeX's congruence sign.
            overprinted = gap < -0.35 and not node.text.isalpha() and node.text not in "=\u223c"
            overprinted |= node.text.isdigit() and text[-1:].isdigit() and abs(rise) > 0.1
            space = "\t" if gap > 0.7 else " " if gap > 0.12 else UNKNOWN_GLYPH if overprinted else ""
            text, base_end = text + flush_scripts() + space + node.text, node.right
        end = node.right if end is None else max(end, node.right)
    return text + flush_scripts()
