"""Reads the numbers of a student's data file, and writes other numbers in the same form.

The files are untrusted: sizes are bounded, and nothing is unpickled.
"""

import functools
import io
import math
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

MAX_COPY_BYTES = 16 << 20
MAX_ARRAY_COUNT = 256
MAX_TEXT_NUMBERS = 500_000

type Arrays = Mapping[str, NDArray[Any]]

_NUMBER = r"(?<![\w.])([-+]?(?:\d{1,40}(?:MARK\d{0,60})?|MARK\d{1,60})(?:[eE][-+]?\d{1,3})?|nan|NaN)(?![\w.])"
_NUMBER_PATTERNS = {mark: re.compile(_NUMBER.replace("MARK", re.escape(mark)), re.ASCII) for mark in ".,"}


@dataclass(frozen=True)
class TextTable:
    lines: list[str]
    rows: dict[int, list[str]]
    """By line index: the text of each row of the table, split so that its odd elements are numbers."""
    decimal_mark: str
    values: NDArray[np.float64]

    def replace_values(self, values: NDArray[Any]) -> bytes | None:
        """Return the file with `values` and all other text unchanged, or None if its width differs."""
        if values.shape[1] != self.values.shape[1]:
            return None
        indexes, templates = list(self.rows), list(self.rows.values())
        if len(values) != len(templates) and any(re.search("[A-Za-z]", "".join(x[::2])) for x in templates):
            return None  # The text cells of the added rows are unknown.
        lines = self.lines.copy()
        rows = [
            self._format_row(templates[min(i, len(templates) - 1)], x) for i, x in enumerate(values.tolist())
        ]
        for row_index, line_index in enumerate(indexes):
            lines[line_index] = "\n".join(
                rows[row_index : None if line_index == indexes[-1] else row_index + 1]
            )
        removed = set(indexes[len(rows) :])
        return "\n".join(line for i, line in enumerate(lines) if i not in removed).encode("latin-1")

    def _format_row(self, template: list[str], numbers: list[float]) -> str:
        parts = template.copy()
        parts[1::2] = [
            str(int(x))
            if x.is_integer() and old.lstrip("+-").isdigit()
            else repr(x).replace(".", self.decimal_mark)
            for old, x in zip(template[1::2], numbers, strict=True)
        ]
        return "".join(parts)


@functools.lru_cache(maxsize=8)
def read_text_table(content: bytes, decimal_mark: str) -> TextTable | None:
    """Return the lines of `content` that have the most common count of numbers, or None if there are none."""
    if len(content) > MAX_COPY_BYTES or b"\0" in content or content.count(b"\n") > MAX_TEXT_NUMBERS:
        return None
    lines = content.decode("latin-1").split("\n")  # Latin-1 preserves every byte.
    rows, number_count = {}, 0
    for index, line in enumerate(lines):
        parts = _NUMBER_PATTERNS[decimal_mark].split(line, MAX_TEXT_NUMBERS + 1)
        if (number_count := number_count + len(parts) // 2) > MAX_TEXT_NUMBERS:
            return None
        if len(parts) > 1 and not line.lstrip().startswith(("#", "%")):
            rows[index] = parts
    if not rows:
        return None
    length_counts = Counter(map(len, rows.values()))
    length = max(length_counts, key=lambda length: length_counts[length] * (length // 2))
    rows = {index: parts for index, parts in rows.items() if len(parts) == length}
    values = np.array([[float(x.replace(",", ".")) for x in parts[1::2]] for parts in rows.values()])
    return TextTable(lines, rows, decimal_mark, values)


def read_npy(content: bytes) -> NDArray[Any] | None:
    """Return the numeric array in the `.npy` file `content`, or None if it holds anything else."""
    file = io.BytesIO(content)
    try:
        is_version_1 = npy_format.read_magic(file) == (1, 0)
        read_header = npy_format.read_array_header_1_0 if is_version_1 else npy_format.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if (
            dtype.kind not in "biuf"
            or not 0 < math.prod(shape) * dtype.itemsize <= len(content) <= MAX_COPY_BYTES
        ):
            return None
        return np.asarray(np.load(io.BytesIO(content), allow_pickle=False))
    except Exception:  # A malformed header raises errors of many types.
        return None


def read_npz(content: bytes) -> Arrays | None:
    """Return the numeric arrays in the `.npz` file `content`, or None if it holds anything else."""
    arrays = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARRAY_COUNT or sum(member.file_size for member in members) > MAX_COPY_BYTES:
                return None
            for member in members:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    return None
                with archive.open(member) as file:
                    if (array := read_npy(file.read(member.file_size))) is None:
                        return None
                arrays[member.filename.removesuffix(".npy")] = array
    except Exception:  # A malformed archive raises errors of many types.
        return None
    return arrays
