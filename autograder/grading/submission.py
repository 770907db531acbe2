"""Grades one submission."""

import contextlib
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from autograder.checks.case import Case
from autograder.execution.run_cache import RunCache
from autograder.grading.attachments import attach_documents, collect_attachments
from autograder.grading.cell_order import choose_cell_order
from autograder.grading.code_items import judge_code
from autograder.grading.figures import FigurePolicy, collect_figures
from autograder.grading.grader import SubmissionGrader
from autograder.grading.origin import find_origin
from autograder.grading.scoring import make_error_item, score_item
from autograder.grading.unseeded_values import find_unseeded_values
from autograder.grading.written_items import WrittenAnswerGrader
from autograder.model import report
from autograder.model.submission import Submission
from autograder.model.verdict import Verdict, doubt
from autograder.rubric.assignment import Assignment
from autograder.rubric.model import RubricItem
from autograder.trace.run import VISIBLE

ItemCallback = Callable[[report.ItemResult], None]
"""Called with each item's result as soon as it is graded."""


@dataclass(frozen=True)
class GradedSubmission:
    report: report.Report
    blobs: dict[str, bytes]


def grade_submission(
    assignment: Assignment,
    submission: Submission,
    cache: RunCache,
    starter: Case,
    on_item: ItemCallback | None = None,
    figure_policy: FigurePolicy = "none",
) -> GradedSubmission:
    grader = SubmissionGrader(assignment, submission, cache, starter)
    items = []
    # Students' numbers overflow and divide by zero. That is their result, not a warning for the terminal.
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with contextlib.suppress(Exception):  # Each item that needs the run reports the exception.
            grader = choose_cell_order(grader)
        written_grader = WrittenAnswerGrader(grader)
        for item in assignment.rubric.items:
            items.append(_grade_item(grader, written_grader, item))
            if on_item:
                on_item(items[-1])
    attached = collect_attachments(grader, [item.staff.source for item in items if item.staff.source])
    attached += collect_figures(grader, items, figure_policy)
    result = _make_report(assignment, submission, items, cache.confined)
    result.files = {name: list(match.paths) for name, match in grader.file_matches.items()}
    if run := grader.runs.get(VISIBLE):
        result.missing_packages = run.missing_packages
        result.uses_grader_stream = bool(run.draws) and not run.seeded
        if result.uses_grader_stream:
            result.unseeded_values = find_unseeded_values(run, submission.files, starter.submission.files)
    return _add_attachments(result, attached)


def make_error_report(
    assignment: Assignment, submission: Submission, details: str, confined: bool
) -> GradedSubmission:
    """The report for a submission on which the grader itself failed."""
    items = [make_error_item(item, details) for item in assignment.rubric.items]
    return _add_attachments(
        _make_report(assignment, submission, items, confined), attach_documents(submission.files)
    )


def _add_attachments(
    result: report.Report, attached: list[tuple[report.Attachment, bytes]]
) -> GradedSubmission:
    result.attachments = [attachment for attachment, _ in attached]
    return GradedSubmission(result, {attachment.blob: content for attachment, content in attached})


def _make_report(
    assignment: Assignment, submission: Submission, items: list[report.ItemResult], confined: bool
) -> report.Report:
    rubric = assignment.rubric
    names = {name for item in items for name in (item.mistake, *(item.reading or "").split(", "))}
    return report.Report(
        student=submission.student,
        assignment=rubric.title,
        identity=submission.identity,
        fingerprint=submission.fingerprint,
        sandboxed=confined,
        items=items,
        mistakes={name: hint for name, hint in rubric.mistakes.items() if name in names},
        readings={name: text for name, text in rubric.readings.items() if name in names},
        late_policy=rubric.late,
        notes=[*submission.notes, *filter(None, [submission.problem])],
    )


def _grade_item(
    grader: SubmissionGrader, written_grader: WrittenAnswerGrader, item: RubricItem
) -> report.ItemResult:
    try:
        verdict = _judge_item(grader, written_grader, item)
        result = score_item(item, verdict, grader.assignment.rubric.mistakes)
        if item.in_code and not verdict.page:
            result.staff.origin = find_origin(grader.runs.values(), verdict.found)
        return result
    except Exception:
        return make_error_item(item, traceback.format_exc())


def _judge_item(grader: SubmissionGrader, written_grader: WrittenAnswerGrader, item: RubricItem) -> Verdict:
    if grader.submission.problem:
        return doubt(f"The submission could not be read. {grader.submission.problem}")
    if not item.in_code:
        return written_grader.judge_item(item.id)
    from_code = judge_code(grader, item)
    if item.answered_in != "either" or item.written is None:
        return from_code
    from_writing = written_grader.judge_item(item.id)
    if not written_grader.is_conclusive(item):
        could_be_written = from_writing.file and from_writing.file not in grader.program.paths
        return (
            from_writing
            if could_be_written and from_code.outcome != "right" and not from_code.mistake
            else from_code
        )
    if from_code.found is not None and {from_code.outcome, from_writing.outcome} == {"right", "wrong"}:
        found = {"written": from_writing.found, "code": from_code.found}
        return doubt(
            "The written answer and the program disagree.", expected=from_writing.expected, found=found
        )
    return from_writing
