"""A first grading against the gradings that follow it."""

import re
from collections.abc import Iterator

from benchmarks.speed_parts.bench import (
    BenchmarkContext,
    print_table,
    require_condition,
    time_bare_loop,
    time_grading,
)
from benchmarks.speed_parts.students import write_class, write_student

# A pattern in rubric.yaml, and what replaces its first match.
_EDITS = {
    "Points edited": (r"(id: q3\.mse\n.*\n +points:) \d+", r"\1 7"),
    "Feedback edited": (r"(?m)^  rmse: .*", "  rmse: Leave out the square root."),
    "A tolerance edited": (r"(?m)^( +coefficients:) \S+", r"\1 1e-4"),
}


def run_benchmark(context: BenchmarkContext) -> None:
    print_table(
        f"Regrading a class of {context.class_size}",
        ["Grading", "Seconds", "Times as fast as the loop", "Submissions run", "Scores changed"],
        _measure_rows(context),
        "Each grading uses the output directory of the one before it. There are no PDFs.",
    )


def _measure_rows(context: BenchmarkContext) -> Iterator[tuple[object, ...]]:
    submissions, rubric, output_directory = (
        write_class(context.make_directory(), context.class_size),
        context.copy_rubric(),
        context.make_directory(),
    )
    first = time_grading(submissions, rubric, output_directory).seconds
    loop = time_bare_loop(context.copy_directory(submissions))
    yield "Bare parallel loop, no grading", loop, 1.0, context.class_size, ""
    yield "First", first, loop / first, context.class_size, ""

    def time_regrade(name: str) -> tuple[object, ...]:
        result = time_grading(submissions, rubric, output_directory)
        ran, changed = re.findall(r"Regrade: ran (\d+) .* changed: (\d+)", result.output)[0]
        return name, result.seconds, loop / result.seconds, ran, changed

    for name, (pattern, replacement) in _EDITS.items():
        edited = re.sub(pattern, replacement, rubric.read_text(), count=1)
        require_condition(edited != rubric.read_text(), f"rubric.yaml has no match for {pattern}")
        rubric.write_text(edited)
        yield time_regrade(name)
    write_student(submissions, context.class_size + 1)
    yield time_regrade("One late submission")
