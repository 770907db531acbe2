"""Grades in-memory runs against a key and a list of checks."""

import textwrap

import pytest
import yaml

from autograder.grading.code_items import judge_code
from autograder.grading.grader import SubmissionGrader
from autograder.grading.scoring import score_item
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.rubric.load import load_assignment
from autograder.trace.run import VISIBLE, Run
from tests.support.runs import PROGRAM

KEY_HEADER = "import numpy as np\nfrom autograder.api import Answer, right, step\n"


def make_grader(assignment, runs, starter=None):
    grader = SubmissionGrader(assignment, Submission("s001", Identity(), {PROGRAM: b"pass"}), None, starter)
    grader.runs.update(enumerate(runs))
    return grader


@pytest.fixture
def load_key(tmp_path):
    """Return a function that loads `key` with a 4-point item for each of `checks`."""

    def load(key, checks, **rubric_keys):
        credit = {"halved": 0.5, "biased": 0.75}
        rubric = {
            "title": "Test",
            "reference": "key.py",
            "files": {"program": {"path": PROGRAM, "role": "program"}},
            "runs": {"hidden": 0, "most_hidden": 0},
            "mistakes": {name: f"Hint for {name}." for name in (*credit, "other")},
            "items": [
                {"id": name, "title": "T", "points": 4, "check": check, "partial_credit": credit}
                for name, check in checks.items()
            ],
        }
        (tmp_path / "key.py").write_text(KEY_HEADER + textwrap.dedent(key))
        (tmp_path / "rubric.yaml").write_text(yaml.safe_dump(rubric | rubric_keys, sort_keys=False))
        return load_assignment(tmp_path / "rubric.yaml")

    return load


@pytest.fixture
def grade_runs():
    """Return a function that grades the visible run and any hidden ones, and returns the items by id."""

    def grade(assignment, *runs):
        grader = make_grader(assignment, runs, make_grader(assignment, [Run()]).get_case(VISIBLE))
        rubric = assignment.rubric
        return {item.id: score_item(item, judge_code(grader, item), rubric.mistakes) for item in rubric.items}

    return grade
