"""The grader's own memory limit. The arrays are never written to, so they use no memory even without it."""

import resource
import sys

import pytest

from autograder.sandbox import Sandbox
from tests.support.doc_examples import write_assignment
from tests.support.grading import Grader, apply_replacements

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limit needs Linux")

PROGRAM = """
import resource
def get_size(): return 3 << 30
def get_limits(): return resource.getrlimit(resource.RLIMIT_DATA)
"""
TESTS = """
import numpy as np

def test_large(submission):
    assert np.empty(submission.call("get_size"), np.uint8).size

def test_run_limit(submission):
    soft_limit, hard_limit = submission.call("get_limits")
    assert soft_limit == hard_limit
"""


def grade_program(directory, memory_mb):
    check = "{{kind: pytest, path: checks.py, test: test_{}, hidden_runs: false}}"
    checks = {name: check.format(name) for name in ("large", "run_limit")}
    rubric = write_assignment(directory, checks, {"checks.py": TESTS})
    rubric.write_text(apply_replacements(rubric.read_text(), ("seconds: 10", f"memory_mb: {memory_mb}")))
    with Grader(rubric) as grader:
        grader.worker.sandbox = Sandbox()  # Its server starts under the limit.
        return grader.items({"work.py": PROGRAM})


def test_item_that_exceeds_the_limit_is_an_error_and_affects_nothing_else(tmp_path):
    previous_limits = resource.getrlimit(resource.RLIMIT_DATA)
    items = grade_program(tmp_path, 1024)
    assert (items["large"].status, items["large"].score) == ("error", None)
    assert "Unable to allocate" in items["large"].staff.note
    assert items["run_limit"].status == "passed"
    assert resource.getrlimit(resource.RLIMIT_DATA) == previous_limits


def test_limit_grows_with_that_of_a_run(tmp_path):
    assert grade_program(tmp_path, 2048)["large"].status == "passed"
