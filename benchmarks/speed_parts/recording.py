"""What recording costs a program that spends its time in Python's own loops."""

import re
import sys
from collections.abc import Iterator

from autograder.results.output_directory import OutputDirectory, write_atomically
from benchmarks.speed_parts.bench import BenchmarkContext, print_table, run_command, time_grading
from benchmarks.speed_parts.students import PROGRAM

REPEATS = 3
_PROGRAMS = {
    "Tight top-level loop": """
total = 0.0
for i in range(3_000_000):
    x = i * 1e-6
    total += x * x
""",
    "Many small function calls": """
def square(x):
    return x * x
def step(total, x):
    return total + square(x)
total = 0.0
for i in range(2_000_000):
    total = step(total, i * 1e-6)
""",
    "Nested loops in functions": """
def product(a, b):
    c = [[0.0] * len(b[0]) for _ in a]
    for i in range(len(a)):
        for j in range(len(b[0])):
            for k in range(len(b)):
                c[i][j] += a[i][k] * b[k][j]
    return c
a = [[1 / (1 + i + j) for j in range(60)] for i in range(60)]
for _ in range(25):
    total = product(a, a)[0][0]
""",
    "Comprehensions": """
t = [i / 1000 for i in range(1000)]
w = [0.5, 0.4, -0.3, 0.2]
for _ in range(300):
    rows = [[x**k for k in range(4)] for x in t]
    fitted = [sum(a * b for a, b in zip(row, w)) for row in rows]
    total = sum((y - x) ** 2 for x, y in zip(t, fitted))
""",
}
_TIMING_TEMPLATE = (
    "import time\nstart = time.process_time()\n{}\nprint('CPU seconds:', time.process_time() - start)\n"
)


def run_benchmark(context: BenchmarkContext) -> None:
    print_table(
        "Recording",
        ["Program", "Plain, CPU seconds", "Recorded, CPU seconds", "Ratio"],
        _measure_rows(context),
        f"Each program times itself, so start-up is left out. The best of {REPEATS} runs.",
    )


def _measure_rows(context: BenchmarkContext) -> Iterator[tuple[object, ...]]:
    rubric = context.copy_rubric()
    for name, body in _PROGRAMS.items():
        student = context.make_directory() / "s0001"
        write_atomically(student / PROGRAM, _TIMING_TEMPLATE.format(body).encode())
        uninstrumented, recorded = [], []
        for _ in range(REPEATS):
            uninstrumented.append(_parse_cpu_seconds(run_command(sys.executable, student / PROGRAM).output))
            output_directory = OutputDirectory(context.make_directory())
            time_grading(student, rubric, output_directory.root)
            (printed,) = (
                attachment
                for attachment in next(output_directory.read_reports()).attachments
                if attachment.kind == "output"
            )
            recorded.append(_parse_cpu_seconds(output_directory.get_blob_path(printed.blob).read_text()))
        yield name, min(uninstrumented), min(recorded), min(recorded) / min(uninstrumented)


def _parse_cpu_seconds(output: str) -> float:
    return float(re.findall(r"CPU seconds: (\S+)", output)[0])
