"""Runs one submission's programs on the inputs of a given run index."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Literal

from autograder.execution.redaction import redact_run
from autograder.execution.run_cache import Job, RunCache, RunJob
from autograder.execution.workspace import build_run_files
from autograder.guest.octave.data_files import read_mat_classes
from autograder.intake.programs import is_matlab
from autograder.model.limits import Limits
from autograder.model.submission import FileMatch, Submission
from autograder.rubric.assignment import Assignment
from autograder.rubric.jobs import build_recorder_job
from autograder.sandbox import SandboxResult
from autograder.trace.environment import EnvironmentIssue
from autograder.trace.parse import parse_errors, parse_runs
from autograder.trace.run import VISIBLE, Run

type CellOrder = Literal["document", "execution_count"]

RUN_ENTRY = "autograder.guest.recorder.session:run_program"
OCTAVE_RUN_ENTRY = "autograder.guest.octave.session:run_program"
_OCTAVE_EXIT_REASONS = ("cpu", "memory", "crashed")
"""Octave is slower than MATLAB on loops, and uses memory differently."""


class ProgramRunner:
    def __init__(
        self,
        assignment: Assignment,
        submission: Submission,
        file_matches: Mapping[str, FileMatch],
        cache: RunCache,
        cell_order: CellOrder = "document",
    ) -> None:
        self._assignment = assignment
        self._submission = submission
        self._file_matches = file_matches
        self._cache = cache
        self.cell_order = cell_order
        self.programs = assignment.rubric.get_submitted_paths("program", file_matches)
        unused = (
            path
            for name in assignment.rubric.get_file_names("program")
            for path in file_matches[name].unused_paths
        )
        self.matlab_programs = [path for path in self.programs if is_matlab(path, submission.files[path])]
        self.is_matlab = bool(self.matlab_programs)
        self._is_mixed = (
            len({is_matlab(path, submission.files[path]) for path in (*self.programs, *unused)}) > 1
        )

    def run_programs(self, run_index: int) -> Run:
        """Run all of the submission's programs on the inputs of `run_index`, and return their joint trace."""
        if not self.programs:
            return Run()
        files = self.build_files(run_index)
        python_programs = [path for path in self.programs if path not in self.matlab_programs]
        results = []
        for entry, programs in ((RUN_ENTRY, python_programs), (OCTAVE_RUN_ENTRY, self.matlab_programs)):
            if jobs := [self.build_job(program, files[program], run_index) for program in programs]:
                limits = _add_grace_period(self._assignment.rubric.limits.to_sandbox_limits(), jobs)
                results += self._cache.run_jobs(entry, jobs, files, limits, _run_in_dependency_order)
        run = parse_runs(results)
        if self._is_mixed:
            run.environment_issues.append(EnvironmentIssue("mixed_languages"))
        if self.is_matlab:
            errors = (error for error in run.problems if error.kind in _OCTAVE_EXIT_REASONS)
            run.environment_issues += [EnvironmentIssue("octave", error.summary) for error in errors]
        if self._assignment.has_private_data:
            redact_run(run, self._submission.files)
        return run

    def build_files(self, run_index: int) -> dict[str, bytes]:
        """Return the files that the programs start with in the run `run_index`."""
        return build_run_files(
            self._assignment, self._submission, self._file_matches, run_index, self._cache.run
        )

    def build_job(self, program: str, content: bytes, run_index: int) -> Job:
        """Return the recorder's configuration for the file `program`, which holds `content`."""
        assignment, rubric = self._assignment, self._assignment.rubric
        pictures: str
        if run_index == VISIBLE:
            pictures = "as_saved" if rubric.reads_images else rubric.runs.pictures
        else:
            pictures = "files_only" if rubric.reads_images else "none"
        job = build_recorder_job(
            rubric, program, content, assignment.data, assignment.derive_random_seeds(run_index)
        )
        if program in self.matlab_programs:
            job["mat_classes"] = read_mat_classes(assignment.data)
        return job | {"cell_order": self.cell_order, "pictures": pictures}


def _add_grace_period(limits: Limits, jobs: Sequence[Job]) -> Limits:
    """Return `limits` with the time that a notebook's later cells get after a cell is interrupted."""
    grace_seconds = max(job["grace_seconds"] if job["is_notebook"] else 0 for job in jobs)
    return dataclasses.replace(limits, cpu_seconds=limits.cpu_seconds + grace_seconds)


def _run_in_dependency_order(
    run_job: RunJob, jobs: Sequence[Job], files: Mapping[str, bytes]
) -> list[SandboxResult]:
    """Run each job with the files that earlier ones wrote. One that fails is retried once new files exist."""
    files, results = dict(files), dict[int, SandboxResult]()
    file_counts: dict[int, int] = {}
    pending = list(range(len(jobs)))
    for _ in jobs:
        for index in pending:
            results[index] = run_job(jobs[index], files)
            files |= results[index].written
            file_counts[index] = len(files)
        pending = [
            index for index in pending if file_counts[index] < len(files) and _has_failed(results[index])
        ]
    return list(results.values())


def _has_failed(result: SandboxResult) -> bool:
    run = parse_errors(result)
    return bool(run.problems or run.environment_issues) and result.exit_reason in ("finished", "crashed")
