"""Grades mutants of the model solution, to find wrong results that a rubric does not penalize."""

import dataclasses
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from autograder.authoring.code_edits import apply_edits
from autograder.authoring.mutants import Mutant, select_mutants
from autograder.authoring.trials import copy_with_secret
from autograder.execution.run_cache import open_run_cache
from autograder.grading.grader import SubmissionGrader
from autograder.model.report import ItemResult
from autograder.model.submission import Submission
from autograder.pipeline.pool import run_tasks
from autograder.pipeline.worker import Worker
from autograder.trace.printed import PrintedLine, PrintedNumbers
from autograder.trace.run import VISIBLE, Array, Run

TIMEOUT_FACTOR = 3
MIN_TIMEOUT_SECONDS = 2
"""A mutant may loop forever, so it gets this much processor time, or a multiple of the solution's."""
CHANGE_RTOL = 1e-6
CHANGE_ATOL = 1e-9
_NUMERIC_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".npy")

type Output = Array | bytes
type MutantStatus = Literal["penalized", "crashed", "unchanged", "pending", "survived", "skipped"]


class MutationLimits(NamedTuple):
    mutant_count: int
    seconds: float
    """No mutant starts after this much wall-clock time."""


class MutantResult(NamedTuple):
    mutant_index: int
    status: MutantStatus
    changed_output: str = ""
    """The first reported result that differs from the solution's."""
    pending_items: Sequence[ItemResult] = ()


def grade_mutants(
    worker: Worker,
    solution: Submission,
    baseline: Sequence[ItemResult],
    secret: bytes,
    limits: MutationLimits,
    jobs: int | None,
) -> list[tuple[Mutant, MutantResult]]:
    """Grade mutants of `solution` under `secret`, for which `baseline` holds the solution's own items.

    The sandbox of `worker` must not have started. `jobs` is the number of processes.
    """
    mutants = select_mutants(solution.files, limits.mutant_count)
    if not mutants:
        return []
    worker.assignment = copy_with_secret(worker.assignment, secret)
    with worker.sandbox:
        start = time.monotonic()
        solution_run, _ = _run_visible(worker, solution)
        run_seconds = time.monotonic() - start
        # A printed timing, for example, changes without any edit.
        unstable_outputs = _list_changed_outputs(solution_run, _run_visible(worker, solution)[0])
    _lower_time_limit(worker, max(MIN_TIMEOUT_SECONDS, TIMEOUT_FACTOR * run_seconds))
    deadline = time.monotonic() + limits.seconds

    def grade_mutant(index: int) -> MutantResult:
        if time.monotonic() > deadline:
            return MutantResult(index, "skipped")
        submission = dataclasses.replace(solution, files=apply_edits(solution.files, [mutants[index].edit]))
        run, stored_runs = _run_visible(worker, submission)
        if len(run.problems) > len(solution_run.problems):
            return MutantResult(index, "crashed")
        items = worker.grade(submission, stored_runs).graded.report.items
        pairs = [(old.score, new) for old, new in zip(baseline, items, strict=True) if old.score is not None]
        if any(new.score is not None and new.score < old_score for old_score, new in pairs):
            return MutantResult(index, "penalized")
        pending_items = [new for _, new in pairs if new.score is None]
        changes = [name for name in _list_changed_outputs(solution_run, run) if name not in unstable_outputs]
        if not changes:
            return MutantResult(index, "unchanged")
        return MutantResult(index, "pending" if pending_items else "survived", changes[0], pending_items)

    with worker.sandbox:
        results = sorted(
            run_tasks(grade_mutant, len(mutants), jobs, lambda index: MutantResult(index, "crashed"))
        )
    return list(zip(mutants, results, strict=True))


def _lower_time_limit(worker: Worker, seconds: float) -> None:
    rubric = worker.assignment.rubric
    limits = rubric.limits.model_copy(update={"seconds": min(seconds, rubric.limits.seconds)})
    worker.assignment.rubric = rubric.model_copy(update={"limits": limits})


def _run_visible(worker: Worker, submission: Submission) -> tuple[Run, bytes]:
    """Return the visible run of `submission`, and its stored form for `Worker.grade`."""
    cache = open_run_cache(worker.assignment.rubric, worker.sandbox, worker.confined)
    return SubmissionGrader(worker.assignment, submission, cache).get_run(VISIBLE), cache.serialize() or b""


def _collect_outputs(run: Run) -> dict[str, Output]:
    """Return the printed, plotted and saved results of `run`, by a phrase that says where each is."""
    lines_by_location: dict[str, list[PrintedLine]] = {}
    for line in run.lines:
        lines_by_location.setdefault(run.format_location(line.file, line.line), []).append(line)
    outputs = {
        f"the output of {location}": PrintedNumbers(lines).values
        for location, lines in lines_by_location.items()
    }
    for number, axes in enumerate(run.panels, 1):
        name = f"plot {number} ({run.format_location(axes.file, axes.line)})"
        outputs[name] = np.concatenate([[], *(series.rows.ravel() for series in axes.series)])
    files = {path: x for path, x in run.files.items() if path.lower().endswith(_NUMERIC_SUFFIXES)}
    return {**outputs, **{f"the file {path}": content for path, content in files.items()}}


def _list_changed_outputs(original: Run, other: Run) -> list[str]:
    before, after = _collect_outputs(original), _collect_outputs(other)
    return [name for name in before | after if not _is_same_output(before.get(name), after.get(name))]


def _is_same_output(first: Output | None, second: Output | None) -> bool:
    if not isinstance(first, np.ndarray) or not isinstance(second, np.ndarray):
        return isinstance(first, bytes) and isinstance(second, bytes) and first == second
    return first.shape == second.shape and np.allclose(
        first, second, CHANGE_RTOL, CHANGE_ATOL, equal_nan=True
    )
