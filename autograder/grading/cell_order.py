"""Chooses the order in which a notebook's cells count."""

import contextlib

from autograder.grading.grader import SubmissionGrader
from autograder.intake.programs import is_notebook
from autograder.trace.run import VISIBLE


def choose_cell_order(grader: SubmissionGrader) -> SubmissionGrader:
    """Return `grader`, or a grader in `execution_count` order if the notebook only works in that order."""
    has_notebook = any(is_notebook(path, grader.submission.files[path]) for path in grader.program.paths)
    if not has_notebook or not grader.get_run(VISIBLE).cells_out_of_order:
        return grader
    if any(error.kind == "cpu" for error in grader.get_run(VISIBLE).problems):
        return grader  # Another order would spend the time limit again.
    correct_count, error_count = _count_correct_items(grader), len(grader.get_run(VISIBLE).problems)
    if not error_count and correct_count == len(_list_code_items(grader)):
        return grader
    reordered = grader.with_execution_order()
    is_better = (_count_correct_items(reordered), -len(reordered.get_run(VISIBLE).problems)) > (
        correct_count,
        -error_count,
    )
    return reordered if is_better else grader


def _list_code_items(grader: SubmissionGrader) -> list[str]:
    items = grader.assignment.rubric.items
    return [
        item.id for item in items if item.in_code and item.check.needs_program and item.check.kind != "runs"
    ]


def _count_correct_items(grader: SubmissionGrader) -> int:
    correct_count = 0
    for item_id in _list_code_items(grader):
        with contextlib.suppress(Exception):  # Grading the item reports the exception.
            correct_count += grader.get_verdict(item_id, VISIBLE).outcome == "right"
    return correct_count
