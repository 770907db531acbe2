"""Reads a table of numbers as people, programs and spreadsheets write one."""

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autograder.tables.cells import Row, split_cells, split_rows
from autograder.tables.decode import decode_text
from autograder.tables.errors import AmbiguousNumbers, UnreadableNumbers, quote_text
from autograder.tables.lines import NOT_FINITE, Line, check_label_order, make_row_error, split_lines

__all__ = ["AmbiguousNumbers", "Numbers", "UnreadableNumbers", "read_numbers"]

MAX_MB = 16

_NUMBER = re.compile(r"[-+]?(?=\.?[0-9])[0-9]*(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,4}))?")
_NOT_FINITE = re.compile(NOT_FINITE, re.I)
_MALFORMED_NUMBER = re.compile(r"""[\s"'\[(]*[-+]?\d*[.,]\d""")


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]
    """Rows by columns."""
    precision: NDArray[np.float64]
    """Half a unit of the last digit written."""


def read_numbers(content: bytes) -> Numbers:
    """Return the table in the file `content`, or raise `UnreadableNumbers` with the cause."""
    if len(content) > MAX_MB << 20:
        raise UnreadableNumbers(f"the file is larger than {MAX_MB} MB")
    heading, lines = split_lines(decode_text(content))
    if not lines:
        if with_digits := [line for line in heading if re.search(r"\d", line.text)]:
            raise make_row_error(with_digits[-1])
        raise UnreadableNumbers("the file holds no numbers" if heading else "the file is empty")
    delimiter, rows = split_rows(lines, heading[-1].text if heading else "")
    if heading and split_cells(heading[-1], delimiter)[:1] == [""] and _has_index_column(rows):
        rows = [(number, cells[1:]) for number, cells in rows]
    elif rows[0][1][:2] == ["", "0"] and _has_index_column(rows[1:]):
        rows = [(number, cells[1:]) for number, cells in rows[1:]]
    if heading:
        _check_columns(heading[-1], delimiter, rows)
    rows = _drop_empty_columns(rows)
    for line in heading:
        _check_heading(line, delimiter, len(rows[0][1]))
    table = np.array([[_parse_number(cell, number) for cell in cells] for number, cells in rows])
    return Numbers(table[..., 0].copy(), table[..., 1].copy())


def _has_index_column(rows: list[Row]) -> bool:
    """Return whether the first column of `rows` counts from 0, as a data frame's index does."""
    return bool(rows) and all(cells[:1] == [str(i)] and any(cells[1:]) for i, (_, cells) in enumerate(rows))


def _drop_empty_columns(rows: list[Row]) -> list[Row]:
    """Return `rows` without their empty columns. Raise `AmbiguousNumbers` if the rest is not rectangular."""
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    if not used:
        raise UnreadableNumbers("the file holds no numbers")
    table = [(number, [cell for i, cell in enumerate(cells) if i in used]) for number, cells in rows]
    first, width = table[0][0], len(table[0][1])
    for number, cells in table:
        if "" in cells:
            raise AmbiguousNumbers(f"line {number} has an empty cell")
        if len(cells) != width:
            raise AmbiguousNumbers(
                f"the rows differ in length: {width} on line {first}, but {len(cells)} on line {number}"
            )
    return table


def _check_columns(header: Line, delimiter: str, rows: list[Row]) -> None:
    """Raise `AmbiguousNumbers` if `header` shows that a number is missing, or that columns are reordered."""
    names, (number, cells) = split_cells(header, delimiter), rows[0]
    if len(names) != len(cells):
        return
    if any(name and not cell for name, cell in zip(names, cells, strict=True)):
        raise AmbiguousNumbers(f"line {number} has an empty cell")
    counted = [(header.number, name) for name in names if re.search(r"\d", name)]
    if len(rows) == 1 and len({re.sub(r"\d+", "", name) for _, name in counted}) == 1:
        check_label_order(counted)


def _check_heading(line: Line, delimiter: str, width: int) -> None:
    """Raise `AmbiguousNumbers` if the heading `line` may be a malformed row of `width` numbers."""
    cells = [cell for cell in split_cells(line, delimiter) if cell]
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell.replace(",", "."))]
    if delimiter == " " and cells and cells[0].isalpha():
        numbers = [cell for cell in numbers if not cell.isdigit()]
    if _MALFORMED_NUMBER.match(line.text) or (numbers and len(cells) == width):
        raise make_row_error(line)


def _parse_number(cell: str, line: int) -> tuple[float, float]:
    match = _NUMBER.fullmatch(cell)
    if not match and not _NOT_FINITE.fullmatch(cell):
        raise AmbiguousNumbers(f"{quote_text(cell)} on line {line} is not a number")
    if not match or not math.isfinite(value := float(cell)):
        raise UnreadableNumbers(f"{quote_text(cell)} on line {line} is not a finite number")
    last_digit = int(match[2] or 0) - len(match[1] or "")
    return value, 0.5 * 10.0 ** min(last_digit, 308)
