"""Splits rows into cells, and decides whether a comma is a delimiter or a decimal mark."""

import csv
import re

from autograder.tables.errors import AmbiguousNumbers, quote_text
from autograder.tables.lines import Line

Row = tuple[int, list[str]]

_COMMA_BETWEEN_DIGITS = re.compile(r"\d,\d")
_SEPARATOR_COMMA = re.compile(r"\.|,\d+(?:[eE][-+]?\d+)?,[-+\d]|\d,[-+]|,,")
_DECIMAL_COMMA = re.compile(r"-0,\d|\d,0\d|\d,\d{3,40}[eE]|[\d,] +[-+]?\d")
_COMMA_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_POINT_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?")
_SPACE_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d*)?")


def split_rows(rows: list[Line], header: str) -> tuple[str, list[Row]]:
    """Return the delimiter of `rows`, which follow `header`, and their cells in Python's syntax."""
    rows = [part for row in rows for part in _split_matrix_rows(row)]
    delimiter = _find_delimiter(rows, header)
    table = [(row.number, split_cells(row, delimiter)) for row in rows]
    return delimiter, _convert_to_decimal_points(table, delimiter)


def split_cells(line: Line, delimiter: str) -> list[str]:
    if delimiter == " ":
        return [cell.strip("\"',;") for cell in line.text.split()]
    text = line.text.rstrip("; ")
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        raise AmbiguousNumbers(f"line {line.number} holds a cell that is too long to be a number") from None
    return [cell.strip().strip("'") for cell in cells]


def _split_matrix_rows(row: Line) -> list[Line]:
    if not row.bracketed:
        return [row]
    return [Line(row.number, " ".join(text.split())) for text in row.text.split(";") if text.strip()]


def _find_delimiter(rows: list[Line], header: str) -> str:
    texts = [row.text.strip().rstrip(",;") for row in rows]
    text = "\n".join(texts)
    if ";" in text or (";" in header and "." not in text):
        return ";"
    if "\t" in text and not re.search(r", *\t", text):
        return "\t"
    if "," not in text:
        return "," if any("," in row.text for row in rows) else " "
    if '"' in text or not _COMMA_BETWEEN_DIGITS.search(text) or _SEPARATOR_COMMA.search(text):
        return ","
    if _DECIMAL_COMMA.search(text):
        return " "
    if re.fullmatch(r"[^,]*[^, ],[^, ][^,]*", header):
        return ","
    row = next(row for row in rows if _COMMA_BETWEEN_DIGITS.search(row.text))
    raise AmbiguousNumbers(
        f"the comma in {quote_text(row.text)} on line {row.number} could be a decimal comma or separate two"
        " numbers; write a decimal point, or put a space after the comma"
    )


def _convert_to_decimal_points(table: list[Row], delimiter: str) -> list[Row]:
    commas = [(number, cell) for number, cells in table for cell in cells if "," in cell]
    points = [(number, cell) for number, cells in table for cell in cells if "." in cell]
    decimal_comma = bool(commas) and not _is_comma_grouping(commas, points, delimiter)
    if decimal_comma:
        for number, cell in points:
            if not _POINT_GROUPS.fullmatch(cell):
                raise AmbiguousNumbers(
                    f"line {number} has a decimal point in {quote_text(cell)}, but line {commas[0][0]} has a"
                    f" comma in {quote_text(commas[0][1])}"
                )
    marks = str.maketrans(",", ".", ".") if decimal_comma else str.maketrans("", "", ",")
    return [
        (number, [_remove_group_separators(cell).translate(marks) for cell in cells])
        for number, cells in table
    ]


def _is_comma_grouping(commas: list[tuple[int, str]], points: list[tuple[int, str]], delimiter: str) -> bool:
    if not all(_COMMA_GROUPS.fullmatch(cell) for _, cell in commas):
        return False
    if not all(_POINT_GROUPS.fullmatch(cell) for _, cell in points):
        return True
    if delimiter == ";" and not points:
        return False
    number, cell = commas[0]
    raise AmbiguousNumbers(
        f"the comma in {quote_text(cell)} on line {number} could be a decimal comma or mark thousands; write"
        " numbers with a decimal point and no grouping"
    )


def _remove_group_separators(cell: str) -> str:
    return re.sub("[ ']", "", cell) if _SPACE_GROUPS.fullmatch(cell) else cell
