"""Starts the processes that answer a test's calls, or replays them from the run cache."""

import dataclasses
import functools

from autograder.execution.program_runner import ProgramRunner
from autograder.execution.run_cache import RunCache
from autograder.execution.transcript import CachedProcess
from autograder.guest.recorder.notebook import Cell, parse_notebook
from autograder.intake.programs import is_notebook
from autograder.model.verdict import Verdict
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import read_support_files
from autograder.rubric.model import RECORDING_TIME_FACTOR, WALL_TIME_FACTOR
from autograder.sandbox import SandboxResult

CALL_ENTRY = "autograder.guest.recorder.calls:serve_requests"
OCTAVE_CALL_ENTRY = "autograder.guest.octave.calls:serve_requests"
_MAX_PROCESS_CPU_SECONDS = 86_400
"""For the kernel's limit, which cannot be raised later. The supervisor enforces the limit of each request."""
_ENCODING_SECONDS = 4
"""What a request may take beyond its limit, to transfer its arguments and its result."""


class CallProcess:
    """Gives each request to `process` its time limits. `run_seconds` is the CPU limit of a whole run."""

    time_factor = RECORDING_TIME_FACTOR

    def __init__(self, process: CachedProcess, run_seconds: float, run_wall_seconds: float) -> None:
        self._process = process
        self._run_seconds, self._run_wall_seconds = run_seconds, run_wall_seconds

    def exchange_message(self, message: bytes, cpu_seconds: float | None) -> bytes | None:
        if cpu_seconds is None:
            return self._process.exchange_message(message, None)
        hard_limit = cpu_seconds + _ENCODING_SECONDS if cpu_seconds else self._run_seconds
        return self._process.exchange_message(
            message, (hard_limit, self._run_wall_seconds + WALL_TIME_FACTOR * cpu_seconds)
        )

    def finish(self) -> SandboxResult:
        return self._process.finish()


class CallLauncher:
    """Starts the programs of `runner` on the inputs of `run_index`, under the limits of `assignment`."""

    def __init__(
        self, runner: ProgramRunner, cache: RunCache, assignment: Assignment, run_index: int
    ) -> None:
        self.failed_imports: dict[str, Verdict] = {}
        self._runner, self._cache, self._run_index = runner, cache, run_index
        self._assignment = assignment

    @functools.cached_property
    def _files(self) -> dict[str, bytes]:
        return self._runner.build_files(self._run_index)

    def list_programs(self, name: str) -> list[str]:
        programs = self._runner.programs
        return [path for path in programs if name.encode() in self._files[path]] or programs

    def read_course_files(self) -> dict[str, bytes]:
        return read_support_files(self._assignment) | dict(self._assignment.get_data_files(self._run_index))

    def read_cells(self) -> tuple[str, list[tuple[int, Cell]]] | None:
        for path in self._runner.programs:
            if is_notebook(path, self._files[path]):
                notebook = parse_notebook(self._files[path])
                indices = {cell: index for index, cell in enumerate(notebook.cells)}
                in_order = self._runner.cell_order == "document"
                cells = notebook.cells if in_order else notebook.sort_by_execution_count()
                return path, [(indices[cell], cell) for cell in cells]
        return None

    def start_process(self, program: str, label: str) -> CallProcess:
        job = self._runner.build_job(program, self._files[program], self._run_index)
        job |= {"pictures": "none", "largest_array": 1}
        limits = self._assignment.rubric.limits.to_sandbox_limits()
        run_seconds = limits.cpu_seconds + (job["grace_seconds"] if job["is_notebook"] else 0)
        # One more process holds the state after the import.
        process_limits = dataclasses.replace(
            limits, cpu_seconds=_MAX_PROCESS_CPU_SECONDS, processes=limits.processes + 1
        )
        entry = OCTAVE_CALL_ENTRY if program in self._runner.matlab_programs else CALL_ENTRY
        process = self._cache.open_process(entry, job, self._files, process_limits, label)
        return CallProcess(process, run_seconds, limits.wall_seconds)
