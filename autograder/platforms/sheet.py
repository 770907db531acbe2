"""A platform's CSV sheet, read as a spreadsheet may have saved it and written back in the same dialect."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.model.errors import UsageError
from autograder.tables.decode import decode_text

MAX_SHEET_MB = 64

type Row = list[str]
type HeaderPredicate = Callable[[Row, Row], bool]
"""Takes a row and the row after it, and returns whether the first is the header."""

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[., \u00a0\u202f']\d{3})+(?:[.,]\d{1,2})?")


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: Row
    rows: list[Row]
    """The non-empty rows below the header, padded to its length."""
    delimiter: str
    line_end: str
    quotes_all: bool
    has_bom: bool

    def find_column(self, *titles: str) -> int | None:
        """Return the index of the first of `titles` in the header, or None."""
        keys = list(map(normalize_title, self.header))
        for key in map(normalize_title, titles):
            if keys.count(key) > 1:
                raise UsageError(f"{self.path} has two columns called {self.header[keys.index(key)]!r}.")
            if key in keys:
                return keys.index(key)
        return None

    def make_getter(self, *titles: str) -> Callable[[Row], str]:
        """Return a function from a row to its cell under `titles`, or to "" if there is no such column."""
        column = self.find_column(*titles)
        return lambda row: "" if column is None else row[column].strip()

    def detect_decimal_mark(self, numbers: Iterable[str]) -> str:
        """Return the decimal mark of the cells `numbers`, or the usual one for the delimiter."""
        marks = (match[1] for cell in numbers if (match := re.search(r"\d([.,])\d{1,2}$", cell.strip())))
        return next(marks, "," if self.delimiter == ";" else ".")

    def encode_rows(self, rows: Iterable[Row]) -> bytes:
        """Return the header and `rows` as UTF-8 CSV in the dialect of this sheet."""
        text = io.StringIO()
        writer = csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if self.quotes_all else csv.QUOTE_MINIMAL,
        )
        writer.writerows([self.header, *rows])
        return text.getvalue().encode("utf-8-sig" if self.has_bom else "utf-8")


def normalize_title(title: str) -> str:
    """Return the column `title` without case, spaces and underscores, for comparison."""
    return "".join(title.casefold().replace("_", " ").split())


def parse_number(cell: str) -> float | None:
    """Return the number in `cell`, or None. Three digits after a mark are thousands, not decimals."""
    cell = cell.strip()
    if _THOUSANDS.fullmatch(cell):
        cell = re.sub(r"\D(?=\d{3})", "", cell)
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def read_sheet(path: Path, is_header: HeaderPredicate, expected: str) -> Sheet:
    """Read the CSV file `path` from the first row that satisfies `is_header`, without empty rows.

    If there is no such row, raise `UsageError` with the description `expected`.
    """
    if path.stat().st_size > MAX_SHEET_MB << 20:
        raise UsageError(f"{path} is past the limit of {MAX_SHEET_MB} MB.")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook or an archive. Give the CSV file that you downloaded.")
    if "\0" in (text := decode_text(content).rstrip("\x1a")):
        raise UsageError(f"{path} is not plain text. Save it as CSV in UTF-8.")
    lines = io.StringIO(text, newline="").readlines()
    for delimiter in ",;\t|":
        records = _parse_records(lines, delimiter)
        for index, (first, _, header) in enumerate(records[:50]):
            below = records[index + 1 :]
            if is_header(header, below[0][2] if below else []):
                rows = [_validate_record(path, lines, record, header, delimiter) for record in below]
                line = lines[first - 1]
                return Sheet(
                    path,
                    header,
                    [row for row in rows if row != header],
                    delimiter,
                    line_end=line[len(line.rstrip("\r\n")) :] or "\n",
                    quotes_all=line.count('"') >= 2 * len(header),
                    has_bom=content.startswith(codecs.BOM_UTF8),
                )
    raise UsageError(f"{path} has no header row with {expected}.")


type _CsvRecord = tuple[int, int, Row]
"""The first and last line of a row, and its cells."""


def _parse_records(lines: list[str], delimiter: str) -> list[_CsvRecord]:
    csv.field_size_limit(MAX_SHEET_MB << 20)  # Moodle puts whole text submissions in a cell.
    reader, records, last = csv.reader(lines, delimiter=delimiter), [], 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            records.append((last + 1, reader.line_num, cells))
        last = reader.line_num
    return records


def _validate_record(path: Path, lines: list[str], record: _CsvRecord, header: Row, delimiter: str) -> Row:
    """Return the cells of `record` padded to `header`. Reject a stray quote or an extra cell."""
    first, last, cells = record
    try:
        next(csv.reader(lines[first - 1 : last], delimiter=delimiter, strict=True))
    except csv.Error:
        raise UsageError(f"{path}, line {first}, has a stray quotation mark. Download it again.") from None
    if any(cell.strip() for cell in cells[len(header) :]):
        raise UsageError(f"{path}, line {first}, has {len(cells)} cells, but the header has {len(header)}.")
    return (cells + [""] * len(header))[: len(header)]
