"""Grades a class on this machine's cores."""

from collections.abc import Iterator, Sequence

from autograder.intake import SubmissionEntry, load_submission
from autograder.pipeline.pool import run_tasks
from autograder.pipeline.storage import read_stored_runs, save_result
from autograder.pipeline.worker import STARTER, SavedResult, Worker
from autograder.results.output_directory import OutputDirectory


def grade_locally(
    worker: Worker, output: OutputDirectory, entries: Sequence[SubmissionEntry], jobs: int | None
) -> Iterator[SavedResult]:
    """Grade `entries` into `output`. Each process copies `worker`, whose sandbox must not have started."""
    worker.stored_starter_runs = read_stored_runs(output, STARTER)

    def grade_entry(index: int) -> SavedResult:
        stored_runs = read_stored_runs(output, entries[index].student)
        return save_result(output, worker.grade(load_submission(entries[index]), stored_runs))

    def report_death(index: int) -> SavedResult:
        details = "The grading process died twice on this submission."
        return save_result(output, worker.report_error(load_submission(entries[index]), details))

    with worker.sandbox:
        yield from run_tasks(grade_entry, len(entries), jobs, report_death)
