"""Lays out an expected and a found value in one shape, and finds the entries that differ."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import batched, chain
from typing import NamedTuple

from pydantic import JsonValue

from autograder.reports.formatting import format_value

type Matrix = list[list[float]]

RELATIVE_TOLERANCE = 1e-5
"""The six digits that the pages show tell apart any two values that differ by more."""
ZERO_TOLERANCE = 1e-9
MAX_ROUNDING = 0.01
"""Both are shares of the largest expected entry. A found 0 or 2 is more likely exact than rounded."""
MAX_PARTS = 12
_ELLIPSIS = "..."
_NON_FINITE = ("nan", "inf", "-inf")


class TableCell(NamedTuple):
    text: str
    differs: bool


@dataclass(frozen=True)
class ValuePair:
    """Each side is rows of cells, a text, or None if it is unknown."""

    label: str
    expected: list[list[TableCell]] | str | None
    found: list[list[TableCell]] | str | None
    caption: str = ""


def list_value_pairs(expected: JsonValue, found: JsonValue, marks_differences: bool) -> list[ValuePair]:
    """Return one pair for two arrays, or one for each part of two mappings or lists of arrays."""
    if expected is None and found is None:
        return []
    return [_build_pair(*part, marks_differences) for part in _split_parts(expected, found)]


def estimate_rounding_error(values: Iterable[float]) -> float:
    """Return half a unit of the last decimal place that any of `values` has."""
    exponents = (Decimal(repr(value)).normalize().as_tuple().exponent for value in values)
    return 0.5 * 10.0 ** min([0, *(exponent for exponent in exponents if isinstance(exponent, int))])


def _split_parts(expected: JsonValue, found: JsonValue) -> Iterator[tuple[str, JsonValue, JsonValue]]:
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        yield from ((key, expected[key], found[key]) for key in expected)
    elif (
        isinstance(expected, list)
        and isinstance(found, list)
        and 0 < len(expected) == len(found) <= MAX_PARTS
        and _parse_matrix(expected) is None
        and all(map(_parse_matrix, expected))
    ):
        yield from ((f"Part {index + 1}", expected[index], found[index]) for index in range(len(expected)))
    else:
        yield "", expected, found


def _build_pair(label: str, expected: JsonValue, found: JsonValue, marks_differences: bool) -> ValuePair:
    expected_rows, found_rows = _parse_matrix(expected), _parse_matrix(found)
    is_truncated = any(_ELLIPSIS in repr(value) for value in (expected, found))
    notes, differences = [], set[tuple[int, int]]()
    if expected_rows and found_rows:
        if not is_truncated:
            found_rows, note = _match_shape(found_rows, _get_shape(expected_rows))
            notes.append(note)
        shapes = _get_shape(expected_rows), _get_shape(found_rows)
        are_vectors = all(row_count > 1 and column_count == 1 for row_count, column_count in shapes)
        if marks_differences and (shapes[0] == shapes[1] or are_vectors):
            differences = _find_differences(expected_rows, found_rows)
            if (entry_count := math.prod(max(shapes))) > 1:
                verb = "differs" if len(differences) == 1 else "differ"
                total = f"these {entry_count}" if is_truncated else entry_count
                notes.append(f"{len(differences)} of {total} entries {verb} by more than rounding.")
    if is_truncated and (expected_rows or found_rows):
        notes.append("Only the first entries are shown.")
    return ValuePair(
        label,
        _build_side(expected, expected_rows, differences),
        _build_side(found, found_rows, differences),
        " ".join(filter(None, notes)),
    )


def _parse_number(value: JsonValue) -> float | None:
    is_number = type(value) is float or (type(value) is int and abs(value) < 10**6)
    return float(value) if is_number or value in _NON_FINITE else None  # type: ignore[arg-type]


def _parse_matrix(value: JsonValue) -> Matrix | None:
    """Return `value` as rows of numbers, or None if it has another form. A vector becomes one column."""
    rows = [
        [_parse_number(entry) for entry in (row if isinstance(row, list) else [row]) if entry != _ELLIPSIS]
        for row in (value if isinstance(value, list) else [value])
        if row != _ELLIPSIS
    ]
    matrix = [[entry for entry in row if entry is not None] for row in rows]
    if not rows or not rows[0] or any(None in row or len(row) != len(rows[0]) for row in rows):
        return None
    return [[entry] for entry in matrix[0]] if len(matrix) == 1 else matrix


def _get_shape(rows: Matrix) -> tuple[int, int]:
    return len(rows), len(rows[0])


def _match_shape(rows: Matrix, shape: tuple[int, int]) -> tuple[Matrix, str]:
    """Return `rows` in `shape` if a transposition or a reshape gives that, and a sentence that says which."""
    row_count, column_count = _get_shape(rows)
    if (row_count, column_count) == shape or row_count * column_count != shape[0] * shape[1]:
        return rows, ""
    if (column_count, row_count) == shape:
        return [list(column) for column in zip(*rows, strict=True)], "Found is shown transposed."
    reshaped = [list(row) for row in batched(chain(*rows), shape[1], strict=True)]
    return reshaped, "Found is shown reshaped, row by row."


def _find_differences(expected: Matrix, found: Matrix) -> set[tuple[int, int]]:
    """Return the indices that differ. All of a row that only one side has do."""
    scale = max((abs(entry) for entry in chain(*expected) if math.isfinite(entry)), default=0)
    rounding_error = min(estimate_rounding_error(chain(*found)), MAX_ROUNDING * scale)
    tolerance = max(rounding_error, ZERO_TOLERANCE * scale)

    def is_equal(entry: float, other: float) -> bool:
        return str(entry) == str(other) or abs(entry - other) < tolerance + RELATIVE_TOLERANCE * abs(entry)

    return {
        (row, column)
        for row in range(max(len(expected), len(found)))
        for column in range(len(expected[0]))
        if row >= min(len(expected), len(found)) or not is_equal(expected[row][column], found[row][column])
    }


def _build_side(
    value: JsonValue, rows: Matrix | None, differences: set[tuple[int, int]]
) -> list[list[TableCell]] | str | None:
    if rows is None:
        return None if value is None else format_value(value)
    return [
        [TableCell(format_value(entry), (row, column) in differences) for column, entry in enumerate(entries)]
        for row, entries in enumerate(rows)
    ]
