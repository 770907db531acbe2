"""Temporary directories, timed commands and table output for the parts of the speed benchmark."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from autograder.results.output_directory import OutputDirectory, write_atomically
from autograder.rubric.secret import get_secret_path

ROOT = Path(__file__).resolve().parents[2]
CORE_COUNT = len(os.sched_getaffinity(0))
GRADE = Path(sys.executable).with_name("grade")
MB = 1 << 20


@dataclass(frozen=True)
class BenchmarkContext:
    temporary_directory: Path
    class_size: int
    sample_size: int
    scale_sizes: Sequence[int]
    peers_env: Path

    def make_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.temporary_directory))

    def copy_directory(self, directory: Path) -> Path:
        return shutil.copytree(directory, self.make_directory() / directory.name)

    def copy_rubric(self, path: str = "rubric.yaml") -> Path:
        """Copy the rubric at `path` with a fixed secret, so that every benchmark makes the same hidden
        runs.
        """
        directory = self.make_directory()
        shutil.copy(ROOT / "rubric.yaml", directory)
        shutil.copytree(ROOT / "assignments", directory / "assignments", ignore=shutil.ignore_patterns(".*"))
        write_atomically(get_secret_path(directory / path), b"a secret for benchmarks")
        return directory / path


@dataclass(frozen=True)
class CommandResult:
    seconds: float
    output: str


def run_command(*command: object, cwd: Path | None = None) -> CommandResult:
    start = time.perf_counter()
    arguments = list(map(str, command))
    result = subprocess.run(arguments, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    require_condition(
        result.returncode == 0, f"{' '.join(arguments)} failed in {cwd}:\n{result.stdout}{result.stderr}"
    )
    return CommandResult(seconds, result.stdout)


def map_on_all_cores[T, R](function: Callable[[T], R], inputs: Iterable[T]) -> tuple[float, list[R]]:
    """Apply `function` to `inputs` in one thread per core, and return the seconds and the results."""
    start = time.perf_counter()
    with ThreadPoolExecutor(CORE_COUNT) as pool:
        results = list(pool.map(function, inputs))
    return time.perf_counter() - start, results


def time_bare_loop(submissions: Path) -> float:
    """Return the seconds taken to run each script of `submissions` in its directory, without grading."""

    def run_scripts(student: Path) -> None:
        for script in sorted(student.rglob("*.py")):
            run_command(sys.executable, script.name, cwd=script.parent)

    return map_on_all_cores(run_scripts, sorted(submissions.iterdir()))[0]


def time_grading(submissions: Path, rubric: Path, output_directory: Path) -> CommandResult:
    result = run_command(GRADE, submissions, "--rubric", rubric, "--out", output_directory)
    require_graded(output_directory)
    return result


def require_graded(output_directory: Path) -> None:
    """Exit if a report in `output_directory` has an error, since a failed grading is misleadingly fast."""
    for report in OutputDirectory(output_directory).read_reports():
        for item in report.items:
            require_condition(item.status != "error", f"{report.student}, {item.id}: {item.staff.note}")


def require_condition(condition: bool, message: str) -> None:
    if not condition:
        raise SystemExit(f"The benchmark is invalid. {message}")


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], note: str) -> None:
    """Print a Markdown table, flushing each of `rows` as soon as it is measured."""
    print(f"\n## {title}\n\n{note}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
