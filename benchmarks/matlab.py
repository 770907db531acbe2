"""Compares each MATLAB sample with its labels and its Python equivalent, and times it beside `octave-cli`."""

import contextlib
import functools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil

from autograder.guest.octave.installation import find_octave
from autograder.guest.octave.plots import GRAPHICS_FUNCTIONS
from autograder.intake import resolve_files
from tests.support import matlab
from tests.support.grading import ROOT, Grader, copy_assignment, write_files

FALLBACKS = ROOT / "autograder/guest/octave/fallbacks"
EMPTY_FUNCTIONS = {
    f"empty/{name}.m": f"function varargout = {name}(varargin)\nvarargout = cell(1, nargout);\nend"
    for name in (*GRAPHICS_FUNCTIONS, "pause")
}
"""`octave-cli` may have no graphics toolkit, so its own runs draw nothing."""


def get_cpu_seconds() -> float:
    """Return the CPU time of this process and of all its descendants, ended or not."""
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def measure_cpu_seconds[T](function: Callable[[], T]) -> tuple[T, float]:
    start = get_cpu_seconds()
    return function(), get_cpu_seconds() - start


def run_unrecorded(grader: Grader, files: dict[str, bytes]) -> bool:
    """Run the scripts among `files` under `octave-cli` alone, and return whether it could run them all."""
    assignment = grader.worker.assignment
    scripts = resolve_files(files, assignment.file_specs)["program"].paths
    command = [str(find_octave()), "--norc", "--quiet", "--path", "empty", "--path", str(FALLBACKS)]
    with tempfile.TemporaryDirectory() as scratch:
        directory = write_files(Path(scratch), files | dict(assignment.data) | EMPTY_FUNCTIONS)
        return all(
            not subprocess.run([*command, script], cwd=directory, capture_output=True).returncode
            for script in scripts
        )


def grade_samples(grader: Grader, assignment: str) -> int:
    """Print a row for each sample of `assignment`, and return how many get an unexpected verdict."""
    labels, ratios, mismatch_count = matlab.read_sample_labels(assignment), [], 0
    grader.items(matlab.read_sample(assignment, next(iter(labels))))  # Starts the sandbox and the caches.
    for sample, expected in labels.items():
        files = matlab.read_sample(assignment, sample)
        items, seconds = measure_cpu_seconds(functools.partial(grader.items, files))
        python_items, python_seconds = measure_cpu_seconds(
            functools.partial(grader.items, matlab.read_python_equivalent(assignment, sample))
        )
        has_run, bare_seconds = measure_cpu_seconds(functools.partial(run_unrecorded, grader, files))
        is_equal = matlab.list_verdicts(items) == matlab.list_verdicts(python_items)
        is_expected = is_equal and matlab.list_failures(items) == expected
        mismatch_count += not is_expected
        ratios += [seconds / bare_seconds] if has_run else []
        print(
            f"{assignment} {sample:<32} graded {seconds:.2f} s, Python equivalent {python_seconds:.2f} s,",
            f"octave-cli {bare_seconds:.2f} s," if has_run else "octave-cli cannot run it,",
            "ok" if is_expected else [matlab.list_failures(results) for results in (items, python_items)],
            flush=True,
        )
    print(
        f"{assignment}: grading takes a median of {statistics.median(ratios):.1f} times octave-cli's CPU time"
    )
    return mismatch_count


def main() -> None:
    mismatch_count = 0
    for assignment in sys.argv[1:] or ("gp", "svd"):
        rubric = ROOT / "assignments" / assignment / "rubric.yaml"
        with (
            tempfile.TemporaryDirectory() as scratch,
            Grader(copy_assignment(rubric, Path(scratch))) as grader,
        ):
            mismatch_count += grade_samples(grader, assignment)
    sys.exit(bool(mismatch_count))


if __name__ == "__main__":
    main()
