"""Processor time of pytest's one start, and of a pytest item for each submission after it.

Run: python benchmarks/pytest_items.py
"""

import statistics
import tempfile
import time
from pathlib import Path

from autograder.execution.run_cache import RunCache
from autograder.grading.grader import SubmissionGrader
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.rubric.load import load_assignment
from autograder.sandbox import Sandbox
from autograder.trace.run import VISIBLE

SUBMISSION_COUNT = 2000
RUBRIC = """
title: Benchmark
reference: key.py
files: {program: {path: work.py, role: program}}
items: [{id: only, title: Only, points: 1, check: {kind: %s}}]
"""
TESTS = "def test_it(submission): assert submission.files['work.py'] == b'right'"


def main(directory: Path) -> None:
    (directory / "key.py").touch()
    (directory / "test_it.py").write_text(TESTS)
    for kind in ("runs", "pytest, path: test_it.py"):  # The first load pays for all that is not pytest.
        (directory / "rubric.yaml").write_text(RUBRIC % kind)
        start_time = time.process_time()
        assignment = load_assignment(directory / "rubric.yaml")
    print(f"start, with pytest's import: {(time.process_time() - start_time) * 1000:.0f} ms")
    cache = RunCache(Sandbox(), True, (), b"")
    for content in (b"right", b"wrong"):
        times = []
        for _ in range(SUBMISSION_COUNT):
            grader = SubmissionGrader(assignment, Submission("s001", Identity(), {"work.py": content}), cache)
            start_time = time.process_time()
            verdict = grader.get_verdict("only", VISIBLE)
            times.append(time.process_time() - start_time)
        first, last = (statistics.median(part) * 1000 for part in (times[:200], times[-200:]))
        print(f"{verdict.outcome}: median {first:.2f} ms over the first 200, {last:.2f} ms over the last 200")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
