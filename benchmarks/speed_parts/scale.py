"""Time, memory and disk for large classes, and the exports that follow."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from benchmarks.speed_parts.bench import GRADE, MB, BenchmarkContext, print_table, require_graded, run_command
from benchmarks.speed_parts.students import write_student

PLOTTING_PERIOD = 10
SAMPLE_SECONDS = 0.5
_KINDS = ("grader", "fork servers", "runs")


def run_benchmark(context: BenchmarkContext) -> None:
    rubric, output_directories = (
        context.copy_rubric(),
        {size: context.make_directory() for size in context.scale_sizes},
    )
    print_table(
        "Large classes",
        [
            *("Submissions", "Seconds", "Seconds a submission"),
            *(f"Peak MB, {kind}" for kind in _KINDS),
            *("Evidence, MB", "Output folder, MB", "index.html, MB"),
        ],
        (
            _measure_grading(context, rubric, size, output_directory)
            for size, output_directory in output_directories.items()
        ),
        f"These programs are cheap: one in {PLOTTING_PERIOD} draws figures, and there are no PDFs. "
        f"Memory is proportional set size, summed over processes every {SAMPLE_SECONDS} s.",
    )
    print_table(
        "Exports",
        ["Submissions", "Canvas, seconds", "Moodle, seconds", "Feedback, seconds"],
        (
            (size, *_time_exports(context, size, output_directory))
            for size, output_directory in output_directories.items()
        ),
        "`grade export` on the classes above.",
    )


def _measure_grading(
    context: BenchmarkContext, rubric: Path, size: int, output_directory: Path
) -> tuple[object, ...]:
    submissions = context.make_directory()
    for number in range(1, size + 1):
        student = write_student(submissions, number, draws_figures=number % PLOTTING_PERIOD == 1)
        # Named as Moodle does, so that the exports have an id to match.
        student.rename(submissions / f"Student {number}_{number}_assignsubmission_file")
    peaks: Counter[str] = Counter()
    with ThreadPoolExecutor(1) as pool:
        grading = pool.submit(run_command, GRADE, submissions, "--rubric", rubric, "--out", output_directory)
        while wait([grading], SAMPLE_SECONDS).not_done:
            peaks |= _measure_memory()
    seconds = grading.result().seconds
    require_graded(output_directory)
    disk = (
        _get_size_mb(output_directory / "evidence"),
        _get_size_mb(output_directory),
        (output_directory / "index.html").stat().st_size / MB,
    )
    return size, seconds, f"{seconds / size:.3f}", *(peaks[kind] // MB for kind in _KINDS), *disk


def _measure_memory() -> Counter[str]:
    """Bytes now in use by each kind of process that the benchmark has started."""
    bytes_by_kind: Counter[str] = Counter()
    pending_processes = [(process, "grader") for process in psutil.Process().children()]
    while pending_processes:
        process, parent_kind = pending_processes.pop()
        with contextlib.suppress(psutil.Error):
            kind = "runs"
            if parent_kind == "grader":
                kind = "fork servers" if "guest.server" in " ".join(process.cmdline()) else "grader"
            pending_processes += [(child, kind) for child in process.children()]
            bytes_by_kind[kind] += process.memory_full_info().pss
    return bytes_by_kind


def _get_size_mb(directory: Path) -> float:
    return sum(path.stat().st_size for path in directory.rglob("*") if path.is_file()) / MB


def _time_exports(context: BenchmarkContext, size: int, output_directory: Path) -> Iterator[float]:
    directory, numbers = context.make_directory(), range(1, size + 1)
    sheets = {
        "canvas": [
            "Student,ID,Section,Homework 3 (1)",
            "    Points Possible,,,100.00",
            *(f"Student {number},{number},1," for number in numbers),
        ],
        "moodle": [
            "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments",
            *(f"Participant {number},Student {number},,100.00,-," for number in numbers),
        ],
    }
    for platform, lines in sheets.items():
        (directory / f"{platform}.csv").write_text("\n".join(lines) + "\n")
        yield run_command(
            GRADE, "export", platform, f"{platform}.csv", "--out", output_directory, cwd=directory
        ).seconds
    yield run_command(GRADE, "export", "feedback", "--out", output_directory, cwd=directory).seconds
