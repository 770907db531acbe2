"""One submission, with no process running beforehand."""

import json
import shutil
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.platforms.gradescope.layout import ContainerLayout
from benchmarks.speed_parts.bench import (
    GRADE,
    BenchmarkContext,
    print_table,
    require_condition,
    run_command,
    time_grading,
)
from benchmarks.speed_parts.students import add_pdfs, write_class


def run_benchmark(context: BenchmarkContext) -> None:
    rubric, container = context.copy_rubric(), ContainerLayout(context.make_directory())
    upload = context.make_directory() / "autograder.zip"
    run_command(GRADE, "gradescope", "--rubric", rubric, "--out", upload)
    shutil.unpack_archive(upload, container.root / "source")
    run_command(sys.executable, "-I", "-m", "autograder.platforms.gradescope.prepare", container.root)

    def copy_with_pdfs(student: Path) -> Path:
        add_pdfs(copy := context.copy_directory(student))
        return copy

    timers: dict[str, Callable[[Path], float]] = {
        "`python regression.py`": lambda student: (
            run_command(sys.executable, "regression.py", cwd=context.copy_directory(student / "q3")).seconds
        ),
        "`grade`": lambda student: time_grading(student, rubric, context.make_directory()).seconds,
        "`grade`, with three PDFs": lambda student: (
            time_grading(copy_with_pdfs(student), rubric, context.make_directory()).seconds
        ),
        "Gradescope entrypoint": lambda student: _time_gradescope(container, student),
        "Gradescope entrypoint, with three PDFs": lambda student: _time_gradescope(
            container, copy_with_pdfs(student)
        ),
        "`grade --help`": lambda _: run_command(GRADE, "--help").seconds,
    }
    students = sorted(write_class(context.make_directory(), context.sample_size).iterdir())
    times = [[timer(student) for timer in timers.values()] for student in students]
    rows = []
    for index, name in enumerate(timers):
        ratios = [student_times[index] / student_times[0] for student_times in times]
        rows.append(
            (
                name,
                statistics.median(student_times[index] for student_times in times),
                statistics.median(ratios),
                max(ratios),
            )
        )
    print_table(
        "One submission, from cold",
        ["Command", "Median seconds", "Times the script, median", "Times the script, worst"],
        rows,
        f"{context.sample_size} submissions, one at a time. "
        "The entrypoint is the Python command of `run_autograder`, on this machine and not in a container.",
    )


def _time_gradescope(container: ContainerLayout, student: Path) -> float:
    shutil.rmtree(container.submission, ignore_errors=True)
    shutil.copytree(student, container.submission)
    result = run_command(sys.executable, "-I", "-m", "autograder.platforms.gradescope", container.root)
    tests = json.loads(container.results.read_text())["tests"]
    require_condition(
        sum(test.get("score", 0) for test in tests) > 20, f"The entrypoint graded little:\n{result.output}"
    )
    return result.seconds
