"""Parses and serializes data files by their suffix, in a form that students' programs can load."""

import io
import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np
lazy from scipy.io import loadmat, savemat

from autograder.model.errors import UsageError
from autograder.tables.cells import split_cells, split_rows
from autograder.tables.decode import decode_text
from autograder.tables.lines import split_lines
from autograder.tables.mixed import MixedTable, read_mixed_table
from autograder.tables.numbers import UnreadableNumbers, read_numbers

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": " "}
_SEPARATOR_HINT = re.compile(r'\A\s*"?sep=."?[,;]*\s*$', re.M)


@dataclass(frozen=True)
class _Table:
    heading: list[str]
    """Comments and column names. Programs may skip or read them, so none is dropped."""
    delimiter: str
    rows: list[list[str]]

    def to_bytes(self) -> bytes:
        return "".join(f"{line}\n" for line in [*self.heading, *map(self.delimiter.join, self.rows)]).encode()


def _get_suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _decode_table(content: bytes) -> str:
    return _SEPARATOR_HINT.sub("", decode_text(content), count=1)


def _parse_table(name: str, content: bytes, drop_titles: bool = False) -> _Table:
    text = _decode_table(content)
    heading, lines = split_lines(text)
    found, table = split_rows(lines, heading[-1].text if heading else "")
    if lines[0].labels or lines[0].bracketed:
        return _Table([], "", [[line] for line in text.splitlines()])
    used = sorted({column for _, cells in table for column, cell in enumerate(cells) if cell})
    from_spreadsheet = found == ";" or (found == "\t" and _get_suffix(name) == ".csv")
    delimiter = _DELIMITERS[_get_suffix(name)] if from_spreadsheet else found
    above = dict(enumerate(text.splitlines()[: lines[0].number - 1], 1))
    kept = {number: line for number, line in above.items() if line.lstrip().startswith("#")}
    for line in heading:
        names = split_cells(line, found)
        if line is not heading[-1] or len(names) <= used[-1] or not all(names[i] for i in used[1:]):
            if drop_titles:
                continue
            raise UsageError(
                f"Line {line.number} of the data file {name} is a title, which programs cannot load. "
                "Delete it or, if the course's programs skip it, start it with #."
            )
        is_clean = found == delimiter and len(names) == len(used)
        kept[line.number] = above[line.number] if is_clean else delimiter.join(names[i] for i in used)
    rows = [[cells[i] for i in used] for _, cells in table]
    return _Table([kept[number] for number in sorted(kept)], delimiter, rows)


def _parse_mixed_table(name: str, content: bytes) -> MixedTable | None:
    """Return the data file `content` if it has text columns. Raise `UsageError` if it cannot be read."""
    values = parse_data(name, content)
    return (
        read_mixed_table(_decode_table(content))
        if _get_suffix(name) in _DELIMITERS and values.dtype == object
        else None
    )


def _parse_values(text: str) -> Any:
    try:
        return read_numbers(text.encode()).values
    except UnreadableNumbers:
        if (table := read_mixed_table(text)) is None:
            raise
        return table.values


def _has_header(name: str, content: bytes) -> bool:
    table = _parse_mixed_table(name, content)
    return bool(table.header if table else split_lines(_decode_table(content))[0])


def normalize_data(name: str, content: bytes) -> bytes:
    """Return a table's `content` as UTF-8 with decimal points and no empty rows, and any other unchanged."""
    if table := _parse_mixed_table(name, content):
        if table.delimiter != ";":
            return "".join(
                f"{line}\n" for line in _decode_table(content).splitlines() if line.strip(", \t")
            ).encode()
        return replace(table, delimiter=_DELIMITERS[_get_suffix(name)]).to_bytes(table.values)
    return _parse_table(name, content).to_bytes() if _get_suffix(name) in _DELIMITERS else content


def normalize_replacement(name: str, replacement: bytes, original: bytes) -> bytes:
    """Return the `--data` file `replacement` normalized. It must have the layout of `original`."""
    if _get_suffix(name) not in _DELIMITERS:
        return normalize_data(name, replacement)
    if _parse_mixed_table(name, replacement):
        content = normalize_data(name, replacement)
    else:
        width, original_width = (parse_data(name, x).shape[1] for x in (replacement, original))
        heading, lines = split_lines(_decode_table(replacement))
        _, rows = split_rows(lines, heading[-1].text if heading else "")
        if width < original_width == len(rows[0][1]):
            raise UsageError(f"The {name} given with --data has an empty column, unlike the rubric's own.")
        content = _parse_table(name, replacement, drop_titles=True).to_bytes()
    has_names = _has_header(name, content)
    if has_names != _has_header(name, normalize_data(name, original)):
        raise UsageError(
            f"The {name} given with --data has {'a' if has_names else 'no'} header line, unlike the "
            "rubric's own. Give both files the layout that the students got."
        )
    return content


def parse_data(name: str, content: bytes) -> Any:
    """Return an array for a table or `.npy`, a dict of arrays for `.mat` or `.npz`, or else `content`.

    A table with text columns gives an array of dtype `object`.
    """
    suffix = _get_suffix(name)
    try:
        if suffix in _DELIMITERS:
            return _parse_values(_decode_table(content))
        if suffix == ".mat":
            variables = loadmat(io.BytesIO(content))
            return {key: x for key, x in variables.items() if not key.startswith("__")}
        if suffix in (".npy", ".npz"):
            loaded = np.load(io.BytesIO(content))
            return dict(loaded) if suffix == ".npz" else loaded
    except Exception as error:
        raise UsageError(f"The data file {name} cannot be read: {error}") from error
    return content


def serialize_data(name: str, value: Any, visible: bytes | None = None) -> bytes:
    """Return `value` as the file `name`, with the heading and delimiter, or the variables, of `visible`."""
    if isinstance(value, bytes):
        return value
    suffix, buffer = _get_suffix(name), io.BytesIO()
    if suffix in _DELIMITERS and visible and (table := _parse_mixed_table(name, visible)):
        return table.to_bytes(np.asarray(value, dtype=object))
    if suffix in _DELIMITERS:
        return _serialize_table(name, np.reshape(value, (len(value), -1)), visible)
    if visible is not None:
        value = _cast_like(value, parse_data(name, visible))
    if suffix == ".mat":
        savemat(buffer, value)
        # The header holds the time of writing, which would make stored runs look stale.
        return b"MATLAB 5.0 MAT-file".ljust(116) + buffer.getvalue()[116:]
    if suffix == ".npz":
        np.savez(buffer, **value)
    else:
        np.save(buffer, value)
    return buffer.getvalue()


def _serialize_table(name: str, values: Any, visible: bytes | None) -> bytes:
    rows = [[f"{number:.17g}" for number in row] for row in values.tolist()]
    layout = _parse_table(name, visible) if visible else _Table([], _DELIMITERS[_get_suffix(name)], rows)
    if not layout.delimiter:
        raise UsageError(f"{name} is not a plain table, so `hidden_data` must give its bytes.")
    if len(layout.rows[0]) == len(rows[0]) + 1:
        rows = [[str(index), *row] for index, row in enumerate(rows)]  # a data frame's row numbers
    return _Table(layout.heading, layout.delimiter, rows).to_bytes()


def _cast_like(value: Any, visible: Any) -> Any:
    if isinstance(visible, dict):
        return visible | {
            key: _cast_like(x, visible[key]) if key in visible else x for key, x in value.items()
        }
    array = np.asarray(value)
    if array.squeeze().shape == visible.squeeze().shape:
        array = array.reshape(visible.shape)
    cast = array.astype(visible.dtype)
    return cast if cast.dtype.kind == "f" or np.array_equal(cast, array) else array
