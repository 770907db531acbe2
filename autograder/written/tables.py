"""Tables and tuples, rewritten as the separate statements that they abbreviate."""

import re

from autograder.written.values import split_outside_brackets

_HEADER = re.compile(r"([^\W\d_]+)(?:_\{[a-z]\})?(?:\^\{\D\})?")
_TUPLES = re.compile(r"\(((?:\w_\{\d\}, ?)+\w_\{\d\})\)([=≈])\(((?:[^()\n]|\([^()\n]*\))*)\)(?=[\s,;.]|$)")
_PAIR = re.compile(r"(?<![^\s,])\((-?[\d.]+), ?([\[(][^\[\]()]*[\])](?:\^\{\D\})?) ?\)(?![^\s,;.])")
"""A number with a vector, which has no names of its own."""


def expand_tables(text: str) -> str:
    """Return `text` with its table, tuples and value-vector pairs written as separate statements."""
    return _PAIR.sub(r"first=\1, second=\2", _TUPLES.sub(_expand_tuple, _expand_table(text)))


def _expand_tuple(match: re.Match[str]) -> str:
    """Rewrite a `match` of `(a_1, b_1) = (2, 3)` as `a_1 = 2, b_1 = 3`."""
    labels, values = split_outside_brackets(",", match[1]), split_outside_brackets(",", match[3])
    if len(labels) != len(values):
        return match[0]
    return ", ".join(label + match[2] + value for label, value in zip(labels, values, strict=True))


def _expand_table(text: str) -> str:
    """Rewrite a table in `text` as `symbol_{row}=cell` lines. A first column of indices numbers the rows."""
    header, *rows = (line.split("\t") for line in text.split("\n"))
    symbols = [match[1] for cell in header if (match := _HEADER.fullmatch(cell))]
    if len(rows) < 2 or len(symbols) < 2 or len(header) != len(symbols):
        return text
    last = len(header) - 1
    if any(len(row) <= last for row in rows):
        return text
    rows = [[*row[:last], ", ".join(row[last:])] for row in rows]  # The last head may span columns.
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    if sorted(row[0] for row in rows) == numbers:
        numbers, symbols, rows = [row[0] for row in rows], symbols[1:], [row[1:] for row in rows]
    return "\n".join(
        f"{symbol}_{{{number}}}={cell}"
        for number, row in zip(numbers, rows, strict=True)
        for symbol, cell in zip(symbols, row, strict=True)
    )
