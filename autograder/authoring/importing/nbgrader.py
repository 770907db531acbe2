"""Reads an nbgrader source notebook."""

import re
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode

from autograder.authoring.importing.model import CellRole, ImportedItem, ImportedNotebook, Notice
from autograder.checks.notebook.spec import CellTest
from autograder.model.errors import UsageError

_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_TEXT_STUB = "YOUR ANSWER HERE"
_AUTOTEST = re.compile(r"^\s*#+\s*(?:HASHED )?AUTOTEST\b", re.MULTILINE)


def is_nbgrader_notebook(cells: Sequence[NotebookNode]) -> bool:
    return any(_get_flags(cell).get(flag) for cell in cells for flag in ("grade", "solution", "task"))


def _get_flags(cell: NotebookNode) -> dict[str, Any]:
    return dict(cell.metadata.get("nbgrader") or {})


def replace_regions(source: str, marker: str, replacement: str | None, cell_number: int) -> str:
    """Return `source` with `replacement`, indented alike, for each region from BEGIN to END `marker`."""
    lines, is_inside = [], False
    for line in source.split("\n"):
        if f"BEGIN {marker}" in line:
            if is_inside:
                raise UsageError(f"Cell {cell_number} has BEGIN {marker} inside another such region.")
            is_inside, indentation = True, line.removesuffix(line.lstrip())
            lines += [indentation + stub for stub in replacement.split("\n")] if replacement else []
        elif f"END {marker}" in line:
            if not is_inside:
                raise UsageError(f"Cell {cell_number} has END {marker} without BEGIN {marker}.")
            is_inside = False
        elif not is_inside:
            lines.append(line)
    if is_inside:
        raise UsageError(f"Cell {cell_number} has BEGIN {marker} without END {marker}.")
    return "\n".join(lines)


def read_nbgrader_notebook(cells: Sequence[NotebookNode]) -> ImportedNotebook:
    """Return the items, starter and solution in `cells`. Raises UsageError for a malformed cell."""
    notebook = ImportedNotebook("nbgrader", settings={"locked_cells": {}})
    for number, cell in enumerate(cells, 1):
        flags, is_code = _get_flags(cell), cell.cell_type == "code"
        has_solution = "BEGIN SOLUTION" in cell.source
        stub = _CODE_STUB if is_code else _TEXT_STUB
        starter_source = replace_regions(cell.source, "SOLUTION", stub, number)
        # A released notebook's answer cells are stubs already.
        if flags.get("solution") and not has_solution and stub.partition("\n")[0] not in cell.source:
            starter_source = stub
        for marker in ("HIDDEN TESTS", "MARK SCHEME"):
            starter_source = replace_regions(starter_source, marker, None, number)
        notebook.add_cell(cell, starter_source, cell.source)

        is_test = is_code and flags.get("grade") and not flags.get("solution")
        if flags.get("grade") or flags.get("task"):
            notebook.items.append(_read_item(cell, number, bool(is_test)))
        if is_test or not is_code:
            continue
        role: CellRole = "solution" if flags.get("solution") or has_solution else "provided"
        if role == "provided" and flags.get("locked") and flags.get("grade_id"):
            role = "locked"
            notebook.settings["locked_cells"][flags["grade_id"]] = starter_source
        if "BEGIN HIDDEN TESTS" in cell.source:
            notebook.notices.append(Notice(number, "It has hidden tests but no points, so they do not run."))
        notebook.code.append((role, cell.source))
    return notebook


def _read_item(cell: NotebookNode, number: int, is_test: bool) -> ImportedItem:
    flags = _get_flags(cell)
    try:
        item = ImportedItem(str(flags["grade_id"]), float(flags["points"]))
    except KeyError, TypeError, ValueError:
        raise UsageError(
            f"Cell {number} is graded, so it needs a `grade_id` and `points`, got {flags}."
        ) from None
    if not is_test:
        item.model_answer = cell.source
        return item
    reason = None
    if _AUTOTEST.search(cell.source):
        reason = "AUTOTEST lines are expanded only by nbgrader. Write the assertions that it generates."
    test = CellTest.model_construct(code=cell.source, points=item.points, unsupported=reason)
    item.tests.append((number, test))
    return item
