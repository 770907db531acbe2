"""`grade` beside the other ways to get through a class."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.results.output_directory import OutputDirectory
from benchmarks.speed_parts import other_graders
from benchmarks.speed_parts.bench import (
    CORE_COUNT,
    BenchmarkContext,
    print_table,
    require_condition,
    time_bare_loop,
    time_grading,
)
from benchmarks.speed_parts.other_graders import TESTS, VERSIONS, Scores
from benchmarks.speed_parts.students import add_pdfs, get_mistake, write_class


def run_benchmark(context: BenchmarkContext) -> None:
    other_graders.install_peers(context)
    submissions, rubric, output_directory = (
        write_class(context.make_directory(), context.class_size),
        context.copy_rubric(),
        context.make_directory(),
    )
    # Untimed: the font cache, and the peers' libraries read from disk.
    first = write_class(context.make_directory(), 1)
    for peer in (other_graders.time_nbgrader, other_graders.time_otter):
        peer(context, list(first.iterdir()))
    grade_seconds = time_grading(submissions, rubric, output_directory).seconds

    def measure_rows() -> Iterator[tuple[object, ...]]:
        yield "`grade`", context.class_size, grade_seconds, grade_seconds / context.class_size, 1.0
        for name, count, seconds in _time_peers(context, submissions, rubric):
            yield name, count, seconds, seconds / context.class_size, seconds / grade_seconds

    print_table(
        f"A class of {context.class_size}",
        ["Contender", "Submissions run", "Seconds for the class", "Seconds a submission", "Times `grade`"],
        measure_rows(),
        f"Each program saves three figures, and each contender has all {CORE_COUNT} cores. "
        "A sample's time is scaled to the class; nbgrader's start-up counts once. "
        "Only the row that says so has PDFs.",
    )
    print(f"\n{_summarize_verdicts(output_directory)}")


def _time_peers(
    context: BenchmarkContext, submissions: Path, rubric: Path
) -> Iterator[tuple[str, int, float]]:
    with_pdfs = context.copy_directory(submissions)
    for student in with_pdfs.iterdir():
        add_pdfs(student)
    yield (
        "`grade`, with three PDFs each",
        context.class_size,
        time_grading(with_pdfs, rubric, context.make_directory()).seconds,
    )
    yield (
        "Bare parallel loop, no grading",
        context.class_size,
        time_bare_loop(context.copy_directory(submissions)),
    )

    students = sorted(submissions.iterdir())
    sample = students[
        : CORE_COUNT * math.ceil(context.sample_size / CORE_COUNT)
    ]  # So that no core stands idle.
    for name, peer, peer_students in (
        ("pytest with xdist, starting each script", other_graders.time_pytest, students),
        (f"nbgrader {VERSIONS['nbgrader']}, `autograde`", other_graders.time_nbgrader, sample),
        (f"otter-grader {VERSIONS['otter-grader']}, `otter run`", other_graders.time_otter, sample),
    ):
        seconds, scores = peer(context, peer_students)
        _require_scores(name, scores, peer_students)
        yield name, len(peer_students), seconds


def _require_scores(peer: str, scores: Scores, students: list[Path]) -> None:
    """Only coefficients in descending order can fail a test. A program that did not run passes none."""
    for number, student in enumerate(students, 1):
        min_score = len(TESTS) - (get_mistake(number) == "descending-order")
        score = scores.get(student.name, 0)
        require_condition(score >= min_score, f"{peer} gave {student.name} {score} marks, not {min_score}.")


def _summarize_verdicts(output_directory: Path) -> str:
    """Count the verdicts in `output_directory`, to show that the timed run graded the class."""
    groups: dict[str, Counter[str]] = {"correct": Counter(), "wrong": Counter()}
    for number, report in enumerate(OutputDirectory(output_directory).read_reports(), 1):
        statuses = {item.status for item in report.items if item.id.startswith("q3.") and not item.manual}
        deductions = statuses & {"partial", "failed"}
        verdict = (
            "lost points" if deductions else "got full marks" if statuses == {"passed"} else "await a TA"
        )
        groups["wrong" if get_mistake(number) else "correct"][verdict] += 1
    return " ".join(
        f"Of the {kind} programs, {', '.join(f'{count} {verdict}' for verdict, count in counts.items())}."
        for kind, counts in groups.items()
        if counts
    )
