"""Grades the container's one submission, and keeps results.json up to date."""

import traceback

from autograder.grading.scoring import make_error_item, score_item
from autograder.intake import SubmissionEntry, load_submission
from autograder.intake.entry import EntryPart
from autograder.intake.file_spec import get_layout_directories
from autograder.model import report
from autograder.model.limits import MB
from autograder.model.submission import Submission
from autograder.model.verdict import doubt
from autograder.pipeline.worker import Worker
from autograder.platforms.gradescope.container_sandbox import ContainerSandbox
from autograder.platforms.gradescope.layout import ContainerLayout
from autograder.platforms.gradescope.metadata import read_identity
from autograder.platforms.gradescope.results import format_results_json, format_staff_line
from autograder.results.output_directory import write_atomically
from autograder.rubric.assignment import Assignment
from autograder.rubric.load import load_assignment
from autograder.sandbox import SandboxUnavailable
from autograder.trace.environment import ENVIRONMENT_MESSAGES

NOT_REACHED = "The autograder stopped before it finished this item. A TA will grade it."


def grade_container(container: ContainerLayout, sandbox: ContainerSandbox) -> None:
    """Grade the submission in `container` with `sandbox`, and rewrite results.json after each item."""
    assignment = load_assignment(container.rubric)
    results = _ResultsWriter(container, assignment, sandbox)
    results.write_results()
    try:
        sandbox.preload([])
        submission = _read_submission(container, assignment)
        # The files are stored twice: in this process, and in a run's workspace.
        sandbox.available_mb -= 2 * sum(map(len, submission.files.values())) // MB
        worker = Worker(assignment, confined=True)
        worker.sandbox = sandbox
        results.add_items(*worker.grade(submission, on_item=results.add_items).graded.report.items)
    except SandboxUnavailable as error:
        results.fail_remaining(
            f"Student code cannot be confined in this container, so none was run: {error.args[0]}."
        )
    except Exception:
        results.fail_remaining("The autograder failed.")


def _read_submission(container: ContainerLayout, assignment: Assignment) -> Submission:
    """Load the submission directory as one student's work, even if it looks like a class."""
    directory, layout = container.submission, get_layout_directories(assignment.file_specs)
    return load_submission(
        SubmissionEntry(
            directory.name, (EntryPart((), directory.name),), root=directory.resolve(), layout=layout
        )
    )


class _ResultsWriter:
    def __init__(self, container: ContainerLayout, assignment: Assignment, sandbox: ContainerSandbox) -> None:
        self._path = container.results
        self._sandbox = sandbox
        self._rubric = {item.id: item for item in assignment.rubric.items}
        self._finished: dict[str, report.ItemResult] = {}
        policy = assignment.rubric.late
        # Without a policy the due date is still stored, because the export may be graded with one.
        has_times = policy or container.metadata.exists()
        self._empty_report = report.Report(
            student=container.submission.name,
            assignment=assignment.rubric.title,
            identity=read_identity(container.metadata) if has_times else report.Identity(),
            fingerprint="",
            items=[],
            late_policy=policy,
        )

    def add_items(self, *items: report.ItemResult) -> None:
        for item in items:
            if item.id not in self._finished:
                self._finished[item.id] = self._apply_memory_shortage(item)
                print(format_staff_line(self._finished[item.id]), flush=True)
        self.write_results()

    def fail_remaining(self, cause: str) -> None:
        traceback.print_exc()
        for item in self._rubric.values():
            self._finished.setdefault(item.id, make_error_item(item, cause))
        self.write_results(f"{cause} This is no fault of yours. Please tell the course staff.")

    def write_results(self, notice: str = "") -> None:
        items = [self._finished.get(id_) or self._make_pending_item(id_, NOT_REACHED) for id_ in self._rubric]
        write_atomically(
            self._path, format_results_json(self._empty_report.model_copy(update={"items": items}), notice)
        )

    def _apply_memory_shortage(self, item: report.ItemResult) -> report.ItemResult:
        """Return `item`, or a pending item if the container's lack of memory may have cost it points."""
        declared = self._rubric[item.id]
        needs_run = declared.in_code and declared.check.needs_program
        if self._sandbox.was_short_of_memory and needs_run and item.status != "passed":
            # A student who made a mistake still needs to see the error.
            cause = f"{item.feedback} " if declared.check.kind == "runs" else ""
            return self._make_pending_item(
                item.id, f"{cause}{ENVIRONMENT_MESSAGES['container_memory']} A TA will grade it."
            )
        return item

    def _make_pending_item(self, item_id: str, reason: str) -> report.ItemResult:
        return score_item(self._rubric[item_id], doubt(reason), {})
