"""Finds the lines that hold numbers, and removes the comments, labels and brackets around them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from autograder.tables.errors import AmbiguousNumbers, quote_text

NOT_FINITE = r"[-+]?(?:nan|inf|infinity|∞|#?n/?a|none|null|#[a-z/0]{3,8}[!?])"

_ASCII_TRANSLATION = str.maketrans("\u2212\u2013\u00a0\u202f\u2009\ufeff\u200b\x1a", "--      ")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#(?!N/A|[A-Z/0]{3,8}[!?])|//).*|^%.*")
_BLANK = re.compile(r"""[\s,;"']*|[-=*_+| ]{3,}|```\w*""")
_SCALAR_REPR = re.compile(r"(?:np\.|numpy\.)?float\d{2,3}\(([^()]{1,60})\)")
_ARRAY_REPR = re.compile(r"(?:np\.|numpy\.)?(?:array|matrix|tensor)(?=\()|, {0,20}dtype=[\w.']{1,20}")
_NUMERIC = re.compile(rf"""(?:[-+\d.,;\s"'\[\](){{}}]|(?<=[\d.])e|(?<![^\W_]){NOT_FINITE}\b)""", re.I)
_INNER_LABEL = re.compile(r"""(?<![\w.])["']?([^\W\d][\w^]{0,30}(?:\[\d{1,6}\])?)["']? {0,9}[=:]""")
_FIRST_CELL = re.compile(r"""\s*["']?([^\W\d][^\s,;"']*)["']?\s*[,;\s]""")
_BRACKET = re.compile(r"([\[\](){}])")


@dataclass(slots=True)
class Line:
    number: int
    text: str
    labels: tuple[str, ...] = ()
    bracketed: bool = False


def split_lines(text: str) -> tuple[list[Line], list[Line]]:
    """Return the title and header lines of `text`, and its rows of numbers."""
    lines = list(_iterate_content_lines(text))
    rows = [_parse_row(line) for line in lines]
    if all(row is None or row.labels for row in rows):
        rows = [row or _parse_named_row(line) for row, line in zip(rows, lines, strict=True)]
    first = next((index for index, row in enumerate(rows) if row), len(rows))
    for line, row in zip(lines[first:], rows[first:], strict=True):
        if row is None:
            raise make_row_error(line)
    body = [row for row in _join_brackets(filter(None, rows)) if not _BLANK.fullmatch(row.text)]
    _check_labels(body)
    return lines[:first], body


def make_row_error(line: Line) -> AmbiguousNumbers:
    return AmbiguousNumbers(
        f"line {line.number}, {quote_text(line.text)}, is not a row of numbers; start a comment with #"
    )


def _iterate_content_lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(text.translate(_ASCII_TRANSLATION).splitlines(), 1):
        line = _COMMENT.sub("", line)
        if "(" in line or "dtype" in line:
            line = _ARRAY_REPR.sub("", _SCALAR_REPR.sub(r"\1", line))
        if not _BLANK.fullmatch(line):
            yield Line(number, line)


def _is_numeric(text: str) -> bool:
    return not text.strip("0123456789.,;+- \t") or not _NUMERIC.sub("", text).strip("#!?")


def _parse_row(line: Line) -> Line | None:
    if _is_numeric(line.text):
        return line
    before, *after = re.split("[=:]", line.text)
    if len(after) == 1:
        opening = "{" if before.lstrip().startswith("{") else ""
        labels, values = [before.strip(" \t{\"'")], opening + after[0]
    else:
        labels, values = _INNER_LABEL.findall(line.text), _INNER_LABEL.sub(" ", line.text)
    if labels and _is_numeric(values) and not _BLANK.fullmatch(values):
        return Line(line.number, values, tuple(labels))
    return None


def _parse_named_row(line: Line) -> Line | None:
    """Return `line` as a labelled row if its first cell is a name, and otherwise None."""
    name = _FIRST_CELL.match(line.text)
    values = line.text[name.end() :] if name else ""
    if name and _is_numeric(values) and not _BLANK.fullmatch(values):
        return Line(line.number, values, (name[1],))
    return None


def _join_brackets(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield each innermost pair of brackets in `lines` as one row, even if it spans lines."""
    depth = start = 0
    pieces: list[str] = []
    labels: list[str] = []
    for line in lines:
        if not depth and not _BRACKET.search(line.text):
            yield line
            continue
        labels += line.labels
        for piece in _BRACKET.split(line.text):
            if piece not in tuple("[](){}"):
                pieces.append(piece)
                continue
            text = " ".join(pieces)
            if not _BLANK.fullmatch(text):
                yield Line(start or line.number, text.strip(", "), tuple(labels), bracketed=True)
                labels = []
            pieces, start = [], line.number
            depth += 1 if piece in "[({" else -1
            if depth < 0:
                raise AmbiguousNumbers(f"line {line.number} closes a bracket that was not opened")
        if not depth:
            yield Line(line.number, " ".join(pieces), bracketed=True)
            pieces = []
    if depth:
        raise AmbiguousNumbers(f"a bracket is still open after line {start}")


def _check_labels(rows: list[Line]) -> None:
    """Raise `AmbiguousNumbers` if dropping the labels of `rows` would lose information."""
    for row in rows[1:]:
        if bool(row.labels) != bool(rows[0].labels) and not (rows[0].bracketed and row.bracketed):
            raise AmbiguousNumbers(
                f"only one of lines {rows[0].number} and {row.number} has a label, so they may hold different"
                " things; start a comment with #"
            )
    check_label_order([(row.number, label) for row in rows for label in row.labels])


def check_label_order(labels: list[tuple[int, str]]) -> None:
    """Raise `AmbiguousNumbers` unless `labels`, pairs of line number and label, ascend."""
    for (_, earlier), (number, label) in pairwise(labels):
        if not _is_next_label(earlier, label):
            raise AmbiguousNumbers(
                f"the label {quote_text(label)} on line {number} does not continue from"
                f" {quote_text(earlier)}, so the numbers may be different things or out of order"
            )


def _is_next_label(earlier: str, label: str) -> bool:
    if len(earlier) == len(label) == 1 and label.isalpha():
        return ord(label) == ord(earlier) + 1
    counts = [[int(digits) for digits in re.findall(r"\d{1,9}", text)] for text in (earlier, label)]
    same_words = re.sub(r"\d+", "", earlier) == re.sub(r"\d+", "", label)
    return same_words and counts[0] < counts[1]
