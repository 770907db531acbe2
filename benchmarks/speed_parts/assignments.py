"""Each assignment, as scripts and as notebooks, in a small class and a large one."""

import itertools
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.rubric.load import load_assignment
from autograder.trace.run import VISIBLE
from benchmarks.speed_parts.bench import BenchmarkContext, print_table, time_bare_loop, time_grading
from benchmarks.speed_parts.students import convert_to_notebook, write_class


def run_benchmark(context: BenchmarkContext) -> None:
    print_table(
        "Assignments",
        ["Assignment", "Submissions", "`grade`, seconds each", "Bare loop, seconds each", "Times `grade`"],
        _measure_rows(context),
        "The SVD and GP classes repeat their assignments' samples. The bare loop cannot run notebooks.",
    )


def _measure_rows(context: BenchmarkContext) -> Iterator[tuple[object, ...]]:
    sizes = sorted({context.sample_size, context.class_size})
    for size in sizes:
        submissions = write_class(context.make_directory(), size)
        for student in submissions.iterdir():
            convert_to_notebook(student)
        seconds = time_grading(submissions, context.copy_rubric(), context.make_directory()).seconds
        yield "Regression notebooks", size, seconds / size, "", ""
    for name in ("svd", "gp"):
        rubric = context.copy_rubric(f"assignments/{name}/rubric.yaml")
        samples = sorted((rubric.parent / "samples").iterdir())
        notebooks = [sample for sample in samples if any(sample.rglob("*.ipynb"))]
        scripts = [sample for sample in samples if sample not in notebooks]
        for size in sizes:
            submissions = _repeat_samples(scripts, size, context.make_directory())
            seconds = time_grading(submissions, rubric, context.make_directory()).seconds
            bare_seconds = time_bare_loop(_add_data_files(submissions, rubric))
            yield f"{name.upper()} scripts", size, seconds / size, bare_seconds / size, bare_seconds / seconds
        for size in sizes:
            seconds = time_grading(
                _repeat_samples(notebooks, size, context.make_directory()), rubric, context.make_directory()
            ).seconds
            yield f"{name.upper()} notebooks", size, seconds / size, "", ""


def _repeat_samples(samples: Sequence[Path], count: int, directory: Path) -> Path:
    for number, sample in zip(range(1, count + 1), itertools.cycle(samples)):
        shutil.copytree(sample, directory / f"s{number:04}")
    return directory


def _add_data_files(submissions: Path, rubric: Path) -> Path:
    data = load_assignment(rubric).get_data_files(VISIBLE)
    for directory in {script.parent for script in submissions.rglob("*.py")}:
        for name, content in data.items():
            (directory / name).write_bytes(content)
    return submissions
