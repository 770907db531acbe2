"""Grades submissions under chosen secrets on every core, and stores nothing."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from autograder.model.report import ItemResult
from autograder.model.submission import Submission
from autograder.pipeline.pool import run_tasks
from autograder.pipeline.worker import Worker
from autograder.rubric.assignment import Assignment


class Trial(NamedTuple):
    submission: Submission
    secret: bytes


def copy_with_secret(assignment: Assignment, secret: bytes) -> Assignment:
    """Return a copy of `assignment` whose hidden inputs derive from `secret`."""
    copy = dataclasses.replace(assignment)
    copy.secret = secret
    return copy


def grade_trials(worker: Worker, trials: Sequence[Trial], jobs: int | None) -> list[list[ItemResult]]:
    """Return the items of each of `trials`. The sandbox of `worker` must not have started."""
    assignments = {secret: copy_with_secret(worker.assignment, secret) for _, secret in trials}

    def grade_trial(index: int) -> tuple[int, list[ItemResult]]:
        worker.assignment = assignments[trials[index].secret]
        return index, worker.grade(trials[index].submission).graded.report.items

    def report_death(index: int) -> tuple[int, list[ItemResult]]:
        return index, worker.report_error(
            trials[index].submission, "The process died twice."
        ).graded.report.items

    with worker.sandbox:
        items = dict(run_tasks(grade_trial, len(trials), jobs, report_death))
    return [items[index] for index in range(len(trials))]
