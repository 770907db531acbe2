"""Grades submissions one after another, with one preloaded sandbox."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.checks.case import Case
from autograder.execution.run_cache import RunCache, open_run_cache
from autograder.grading.figures import FigurePolicy
from autograder.grading.grader import make_starter_case
from autograder.grading.submission import GradedSubmission, ItemCallback, grade_submission, make_error_report
from autograder.model.submission import Submission
from autograder.pipeline.memory import limit_grader_memory
from autograder.reports.summary import Summary
from autograder.rubric.assignment import Assignment
from autograder.sandbox import Sandbox

STARTER = ".starter"
"""The name under which the starter's run is stored. No student id starts with a dot."""


@dataclass(frozen=True)
class WorkerResult:
    """A graded submission that is not yet written anywhere."""

    graded: GradedSubmission
    evidence: bytes | None = None
    """The submission's runs, or None if the stored ones still hold."""
    new_runs: int = 0
    starter_runs: bytes | None = None
    """The starter's run, if it was made for this submission."""


@dataclass(frozen=True)
class SavedResult:
    summary: Summary
    previous_scores: tuple[float, float] | None
    """The score and pending points of the report that this one replaced."""
    new_runs: int


class Worker:
    """Grades `assignment`. Student code can read neither the assignment's own files nor `private`."""

    def __init__(
        self,
        assignment: Assignment,
        confined: bool,
        private: Sequence[Path] = (),
        figure_policy: FigurePolicy = "none",
    ) -> None:
        self.assignment = assignment
        self.confined = confined
        self.figure_policy: FigurePolicy = figure_policy
        self.sandbox = Sandbox(private=[*assignment.private_paths, *private], confined=confined)
        self.stored_starter_runs = b""
        self._starter: Case | None = None

    def grade(
        self, submission: Submission, stored_runs: bytes = b"", on_item: ItemCallback | None = None
    ) -> WorkerResult:
        """Grade `submission`, reusing what still holds of `stored_runs`. An exception is reported."""
        cache, starter_runs = self._open_cache(stored_runs), None
        try:
            if self._starter is None or self._starter.assignment is not self.assignment:
                starter_cache = self._open_cache(self.stored_starter_runs)
                self._starter = make_starter_case(self.assignment, starter_cache)
                starter_runs = starter_cache.serialize()
            with limit_grader_memory(self.assignment.rubric.limits.memory_mb):
                graded = grade_submission(
                    self.assignment, submission, cache, self._starter, on_item, self.figure_policy
                )
        except Exception:
            graded = self.report_error(submission, traceback.format_exc()).graded
        return WorkerResult(graded, cache.serialize(), cache.new_runs, starter_runs)

    def report_error(self, submission: Submission, details: str) -> WorkerResult:
        """Return a result that leaves every item of `submission` to a TA, who is shown `details`."""
        return WorkerResult(make_error_report(self.assignment, submission, details, self.confined))

    def _open_cache(self, stored_runs: bytes) -> RunCache:
        return open_run_cache(self.assignment.rubric, self.sandbox, self.confined, stored_runs)
