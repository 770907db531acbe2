"""Moves stored runs and results between a worker and the output directory."""

import contextlib

from autograder.pipeline.worker import STARTER, SavedResult, WorkerResult
from autograder.results.output_directory import OutputDirectory, write_atomically
from autograder.results.publish import publish_student


def read_stored_runs(output: OutputDirectory, student: str) -> bytes:
    path = output.get_evidence_path(student)
    return path.read_bytes() if path.exists() else b""


def save_result(output: OutputDirectory, result: WorkerResult) -> SavedResult:
    """Write `result` into `output`. The report comes last, so that every file that it names exists."""
    report, previous_scores = result.graded.report, None
    with contextlib.suppress(FileNotFoundError, ValueError):
        replaced = output.read_report(report.student)
        previous_scores = replaced.score, replaced.pending
    for name, runs in ((STARTER, result.starter_runs), (report.student, result.evidence)):
        if runs is not None:
            write_atomically(output.get_evidence_path(name), runs)
    for name, content in result.graded.blobs.items():
        output.write_blob(name, content)
    return SavedResult(publish_student(output, report), previous_scores, result.new_runs)
