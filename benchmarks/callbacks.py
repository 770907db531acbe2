"""The time of 100,000 scalar callbacks in one call, under the default limits.

Run: python benchmarks/callbacks.py
"""

import resource
import tempfile
import time
from pathlib import Path

from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.pipeline.worker import Worker
from autograder.rubric.load import load_assignment

RUBRIC = """
title: Benchmark
reference: key.py
items: [{id: only, title: Only, points: 1, check: {kind: call, function: add_up, arguments: draw, calls: 1}}]
"""
PROGRAM = "def add_up(f, count): return sum(f(k / count) for k in range(count))\n"
KEY = PROGRAM + "def draw(inputs, rng): return (lambda x: x * x), 100_000\n"


def read_child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def grade_once(rubric: Path, program: str, stored_runs: bytes = b"") -> tuple[bytes, list[float]]:
    """Return the stored runs, and the wall time, the grader's CPU time and the sandbox's CPU time."""
    worker = Worker(load_assignment(rubric), confined=True)
    start = time.monotonic(), time.process_time(), read_child_seconds()
    with worker.sandbox:
        result = worker.grade(Submission("s001", Identity(), {"work.py": program.encode()}), stored_runs)
    end = time.monotonic(), time.process_time(), read_child_seconds()
    assert result.graded.report.items[0].status == ("passed" if program == PROGRAM else "failed")
    return result.evidence or b"", [after - before for before, after in zip(start, end, strict=True)]


def main(directory: Path) -> None:
    (directory / "key.py").write_text(KEY)
    (rubric := directory / "rubric.yaml").write_text(RUBRIC)
    stored_runs, times = grade_once(rubric, PROGRAM)
    for name, seconds in (
        ("100,000 callbacks", times),
        ("no callback", grade_once(rubric, "def add_up(f, count): return 0")[1]),
        ("regrade of the callbacks", grade_once(rubric, PROGRAM, stored_runs)[1]),
    ):
        print("{}: wall {:.1f} s, CPU in the grader {:.1f} s, in the sandbox {:.1f} s".format(name, *seconds))
    print(f"stored: {len(stored_runs) / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
