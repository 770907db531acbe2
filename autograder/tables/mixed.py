"""Reads and writes a data table that has text columns beside its numeric ones."""

import csv
import io
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.tables.errors import AmbiguousNumbers, quote_text

_MISSING_VALUES = ("", "NA", "N/A", "n/a")
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,8}[!?])")  # Not a spreadsheet's error value.


@dataclass(frozen=True)
class MixedTable:
    comments: list[str]
    header: list[list[str]]
    """The row of column names, if the table has one."""
    delimiter: str
    values: NDArray[np.object_]
    """Rows by columns: a `float` in a numeric column, and a `str` in a text column."""

    def to_bytes(self, rows: Any) -> bytes:
        """Return `rows` as UTF-8, with this table's comments, header and delimiter."""
        buffer = io.StringIO()
        buffer.writelines(self.comments)
        body = [list(map(_format_cell, row)) for row in rows]
        csv.writer(buffer, delimiter=self.delimiter, lineterminator="\n").writerows([*self.header, *body])
        return buffer.getvalue().encode()


def read_mixed_table(text: str) -> MixedTable | None:
    """Return the table in `text`, or None unless most cells of some column are text.

    The first row is the header if it has text above a numeric column. A missing number is NaN.
    """
    lines = io.StringIO(text, newline=None).readlines()
    comments = [line for line in lines if _COMMENT.match(line)]
    content = ["\n" if _COMMENT.match(line) else line for line in lines]
    delimiter = max(",;\t", key=lambda x: (sum(x in line for line in content), x != ","))
    if not any(delimiter in line for line in content):
        delimiter, content = " ", [line.strip() + "\n" for line in content]
    reader = csv.reader(content, delimiter=delimiter, skipinitialspace=True)
    rows = {reader.line_num: row for row in reader if any(row)}  # noqa: B035 (`line_num` advances)
    if len(rows) < 3:
        return None
    (first_line, first_row), *other_rows = rows.items()
    width = len(other_rows[-1][1])
    numbers = {line: [_parse_number(cell, delimiter) for cell in row] for line, row in rows.items()}
    body = [numbers[line] for line, row in other_rows if len(row) == width]
    is_text = [
        2 * sum(x is None for x in column) > sum(x is None or not math.isnan(x) for x in column)
        for column in zip(*body, strict=True)
    ]
    if not any(is_text) or all(is_text):
        return None
    has_header = any(x is None and not flag for x, flag in zip(numbers[first_line], is_text, strict=False))
    values = []
    for line, row in rows.items():
        if len(row) != width:
            raise AmbiguousNumbers(f"line {line} has {len(row)} cells, but the last line has {width}")
        if line == first_line and has_header:
            continue
        values.append(
            [cell if flag else x for cell, x, flag in zip(row, numbers[line], is_text, strict=True)]
        )
        if None in values[-1]:
            raise AmbiguousNumbers(
                f"{quote_text(row[values[-1].index(None)])} on line {line} is not a number"
            )
    return MixedTable(comments, [first_row] if has_header else [], delimiter, np.array(values, dtype=object))


def _parse_number(cell: str, delimiter: str) -> float | None:
    if cell.strip() in _MISSING_VALUES:
        return math.nan
    try:
        return float(cell.replace(",", ".") if delimiter == ";" else cell)
    except ValueError:
        return None


def _format_cell(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
