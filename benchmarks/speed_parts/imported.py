"""An imported nbgrader assignment under `grade`, beside nbgrader and otter-grader with the same tests."""

import sys
from collections.abc import Iterator

from autograder.results.output_directory import OutputDirectory, write_atomically
from benchmarks.speed_parts import other_graders
from benchmarks.speed_parts.bench import (
    BenchmarkContext,
    print_table,
    require_condition,
    run_command,
    time_grading,
)
from benchmarks.speed_parts.students import PROGRAM

SOLUTION = """\
import numpy as np

def trapezoid(f, a, b, n):
    ### BEGIN SOLUTION
    y = f(np.linspace(a, b, n + 1))
    return (b - a) / n * (y.sum() - (y[0] + y[-1]) / 2)
    ### END SOLUTION
"""
TESTS = {
    "constant": "assert abs(trapezoid(lambda x: 0 * x + 2, 0, 3, 10) - 6) < 1e-9",
    "square": "assert abs(trapezoid(lambda x: x**2, 0, 1, 1000) - 1 / 3) < 1e-6",
    "sine": "import numpy as np\nassert abs(trapezoid(np.sin, 0, np.pi, 1000) - 2) < 1e-5",
}


def run_benchmark(context: BenchmarkContext) -> None:
    other_graders.install_peers(context)
    print_table(
        f"An imported assignment, in a class of {context.class_size}",
        ["Contender", "Seconds for the class", "Times `grade`"],
        _measure_rows(context),
        f"One solution in three is incorrect. The peers grade {context.sample_size}, scaled to the class.",
    )


def _measure_rows(context: BenchmarkContext) -> Iterator[tuple[object, ...]]:
    course, notebooks, scripts, output = (context.make_directory() for _ in range(4))
    write_atomically(course / "hw.ipynb", other_graders.make_nbgrader_notebook(SOLUTION, TESTS))
    run_command(sys.executable, "-m", "autograder", "import", course / "hw.ipynb", course / "imported")
    for number in range(context.class_size):
        program = SOLUTION.replace("###", f"# {number}").replace("/ 2)", "/ 2)" if number % 3 else "/ 3)")
        write_atomically(scripts / f"s{number:04}" / PROGRAM, program.encode())
        notebook = other_graders.make_nbgrader_notebook(program, TESTS)
        write_atomically(notebooks / f"s{number:04}" / "hw.ipynb", notebook)
    grade_seconds = time_grading(notebooks, course / "imported/rubric.yaml", output).seconds
    yield "`grade`", grade_seconds, 1.0

    sample = sorted(scripts.iterdir())[: context.sample_size]
    expected = {student.name: OutputDirectory(output).read_report(student.name).score for student in sample}
    peers = {
        "nbgrader": other_graders.time_nbgrader(context, sample, TESTS),
        "otter-grader": other_graders.time_otter(context, sample, TESTS, "trapezoid"),
    }
    for name, (seconds, scores) in peers.items():
        require_condition(scores == expected, f"{name} gave {scores}, and `grade` gave {expected}.")
        yield name, seconds, seconds / grade_seconds
