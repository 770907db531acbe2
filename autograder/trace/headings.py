"""The headings over a printed number: those of its table's row and column, or of its paragraph."""

import re
from collections.abc import Sequence

MAX_PARAGRAPH_DISTANCE = 8
MAX_TABLE_ROWS = 200
MAX_ROW_LENGTH = 300
_CELL = re.compile(r"[^\s|&]+(?: [^\s|&]+)*")
_WORD = re.compile(r"[^\s|&]+")
_NUMBER = re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+|/\d+)?%?")
_RESULT = re.compile(r"\d\.\d|[:=]\s*\d+\s*$|\s\d\d+\s*$")
_MEASUREMENT = re.compile(r"\.\d{3}")


class Headings:
    """Finds the headings in `texts`, the printed lines of a run."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._cell_labels: dict[int, dict[int, str]] = {}
        self._is_heading: dict[int, bool] = {}

    def find_heading(self, line_index: int, max_distance: int = MAX_PARAGRAPH_DISTANCE) -> int | None:
        """Return the index of the nearest earlier line with words and no result, within `max_distance`."""
        for index in range(line_index - 1, max(line_index - max_distance, 0) - 1, -1):
            if index not in self._is_heading:
                text = self._texts[index][:MAX_ROW_LENGTH]
                self._is_heading[index] = any(map(str.isalpha, text)) and not _RESULT.search(text)
            if self._is_heading[index]:
                return index
        return None

    def get_cell_label(self, line_index: int, start: int) -> str | None:
        """Return the row and column names of the cell at offset `start` of a line, if it is one."""
        if line_index not in self._cell_labels:
            self._cell_labels[line_index] = self._label_row(line_index)
        return self._cell_labels[line_index].get(start)

    def _label_row(self, line_index: int) -> dict[int, str]:
        row = self._texts[line_index]
        if len(row) > MAX_ROW_LENGTH or re.search(r"[:=]", row) or len(cells := _split_row(row)) < 2:
            return {}
        header_index = self.find_heading(line_index, MAX_TABLE_ROWS)
        if header_index is None:
            return {}
        # A sentence between the heading and the row ends the table.
        between = (self._texts[index] for index in (header_index + 1, line_index - 1) if index > header_index)
        if any(re.search(r"[a-zA-Z].*[:=]", text[:MAX_ROW_LENGTH]) for text in between):
            return {}
        return _label_cells(cells, _replace_commas(self._texts[header_index][:MAX_ROW_LENGTH]))


def _replace_commas(text: str) -> str:
    """Return `text` with tabs for the commas of a CSV row."""
    return text if ", " in text else text.replace(",", "\t")


def _split_row(row: str) -> list[re.Match[str]]:
    """Two spaces separate cells, or one space in a row that holds only numbers."""
    row = _replace_commas(row)
    return list((_WORD if all(map(_NUMBER.fullmatch, _WORD.findall(row))) else _CELL).finditer(row))


def _label_cells(cells: list[re.Match[str]], header: str) -> dict[int, str]:
    """Return the label of each of `cells` by its offset, or no labels if `header` does not fit them."""
    words = [cell[0] for cell in cells if not _NUMBER.fullmatch(cell[0])]
    for pattern in (_CELL, _WORD) if not words else (_CELL,):
        names = pattern.findall(header)
        # A data frame has no heading over its row names.
        missing_name_count = len(cells) - len(names)
        if missing_name_count in (0, 1) and min(len(names), len(cells) - len(words)) >= 2:
            names = [""] * missing_name_count + names
            row_name = [] if _MEASUREMENT.search(cells[0][0]) else [cells[0][0], names[0]]
            labels = {
                cell.start(): " ".join([*row_name, *words, f"{name}:"])
                for cell, name in zip(cells[1:], names[1:], strict=True)
            }
            return labels | ({} if row_name else {cells[0].start(): f"{names[0]}:"})
    return {}
