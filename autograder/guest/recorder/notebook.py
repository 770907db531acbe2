"""Parses a notebook into one text and its code cells. Stored outputs are never read."""

import json
from typing import Any, NamedTuple

MAX_COMMENT_LENGTH = 400
CELL_MARKER = "# %% cell "
"""Followed by the cell's number, it is the line above each cell in a notebook's text."""


class Cell(NamedTuple):
    source: str
    first_line: int
    """The number of the cell's first line in `Notebook.text`."""
    execution_count: int | None = None
    may_raise: bool = False
    """Whether the cell has the `raises-exception` tag."""
    grade_id: str = ""
    """The cell's id in nbgrader's metadata."""
    number: int = 1
    """The position among the cells of every type, from 1."""


class Notebook(NamedTuple):
    text: str
    """Every cell under a `# %% cell N` line, with cells other than code as comments."""
    cells: list[Cell]
    """The code cells that are neither blank without an id nor tagged `skip-execution`, in document order."""

    def sort_by_execution_count(self) -> list[Cell]:
        """Return the cells in stored execution order. A cell without a count follows the cell above it."""
        keyed_cells = []
        count = 0
        for cell in self.cells:
            count = cell.execution_count or count
            keyed_cells.append((count, cell.first_line, cell))
        return [cell for *_, cell in sorted(keyed_cells)]


def parse_notebook(content: bytes) -> Notebook:
    """Parse the UTF-8 `content` of a notebook in format 3 or 4.

    The schema is not validated, because editors add cell types and fields of their own.
    """
    document = json.loads(content.decode("utf-8-sig", "replace"))
    lines: list[str] = []
    cells = []
    for number, cell in enumerate(list_cells(document), 1):
        lines.append(f"{CELL_MARKER}{number}")
        source = get_cell_source(cell)
        tags = (cell.get("metadata") or {}).get("tags") or ()
        if cell.get("cell_type") != "code":
            lines += [f"# {line[:MAX_COMMENT_LENGTH]}" for line in source.split("\n")]
            continue
        # A test cell that holds only hidden tests is blank, but marks where they run.
        grade_id = _get_grade_id(cell)
        if (source.strip() or grade_id) and "skip-execution" not in tags:
            count = cell.get("execution_count", cell.get("prompt_number"))
            count = count if isinstance(count, int) and count > 0 else None
            cells.append(Cell(source, len(lines) + 1, count, "raises-exception" in tags, grade_id, number))
        lines += source.split("\n")
    return Notebook("\n".join(lines), cells)


def list_cells(document: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the cells of every type in `document`, the JSON of a notebook in format 3 or 4."""
    return [cell for sheet in document.get("worksheets") or [document] for cell in sheet["cells"]]


def get_cell_source(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source") or cell.get("input") or "").replace("\r\n", "\n")


def _get_grade_id(cell: dict[str, Any]) -> str:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str() as grade_id}}}:
            return grade_id
    return ""
