"""What a reader extracts from an instructor's notebook."""

import copy
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from nbformat import NotebookNode

from autograder.checks.notebook.spec import CellTest

type CellRole = Literal["solution", "provided", "locked"]


class Notice(NamedTuple):
    """Something that was not imported as it stands."""

    cell_number: int
    text: str


@dataclass
class ImportedItem:
    id: str
    points: float
    tests: list[tuple[int, CellTest]] = field(default_factory=list)
    """Each test after the number of its cell. A TA grades an item without tests."""
    all_or_nothing: bool = False
    model_answer: str | None = None

    @property
    def is_automatic(self) -> bool:
        return any(not test.unsupported for _, test in self.tests)


@dataclass
class ImportedNotebook:
    format: Literal["nbgrader", "otter"]
    items: list[ImportedItem] = field(default_factory=list)
    starter_cells: list[NotebookNode] = field(default_factory=list)
    solution_cells: list[NotebookNode] = field(default_factory=list)
    code: list[tuple[CellRole, str]] = field(default_factory=list)
    """The source of each code cell that is not a test."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Further fields of `NotebookTests`."""
    title: str | None = None
    files: list[str] = field(default_factory=list)
    """The files and directories that the notebook lists, relative to it."""
    notices: list[Notice] = field(default_factory=list)

    def add_cell(self, cell: NotebookNode, starter_source: str | None, solution_source: str | None) -> None:
        """Add `cell`, without its outputs, to the starter and the solution. None leaves it out."""
        for cells, source in ((self.starter_cells, starter_source), (self.solution_cells, solution_source)):
            if source is not None:
                cells.append(_copy_cell(cell, source))


def _copy_cell(cell: NotebookNode, source: str) -> NotebookNode:
    result = copy.deepcopy(cell)
    result.source = source
    if result.cell_type == "code":
        result.outputs, result.execution_count = [], None
    # An image that was pasted into a solution must not reach the starter.
    for name in [name for name in result.get("attachments", {}) if name not in source]:
        del result.attachments[name]
    return result
