"""The Gaussian-process assignment as it ships."""

import runpy

import numpy as np
import pytest

from autograder.rubric.data import serialize_data
from tests.support.bundled import grade_class
from tests.support.grading import ROOT, Grader, copy_assignment, run_grade, write_files

ASSIGNMENT_DIRECTORY = ROOT / "assignments/gp"
NO_PRIOR = {f"store.{name}": "prior-left-out" for name in ("bayes_1h", "map_1h", "bayes_2h", "map_2h")}
EXPECTED_FAILURES = {
    "s001": {},
    "s002": {},
    "s003": dict.fromkeys(["gp.mean", "gp.variance"], "shifted-positions"),
    "s004": {"gp.plot": "variance-bars"},
    "s005": dict.fromkeys(["gp.mean", "gp.variance"], "noise-std-for-variance") | NO_PRIOR,
    "s006": dict.fromkeys(["runs", "gp.mean", "gp.variance", "gp.plot"], "failed")
    | dict.fromkeys(["store.bayes_2h", "store.map_2h"], "needs_review"),
}


@pytest.fixture(scope="module")
def rubric(tmp_path_factory):
    return copy_assignment(ASSIGNMENT_DIRECTORY / "rubric.yaml", tmp_path_factory.mktemp("gp"))


def test_the_rubric_and_its_samples_verify(rubric):
    stdout = run_grade("verify", "--rubric", rubric, "--seeds", 2, "--mutants", 0, "--jobs", 1).stdout
    assert [line.split()[0] for line in stdout.splitlines()] == ["ok"] * 3


@pytest.mark.parametrize("other_data", [False, True])
def test_the_sample_class_on_any_data(rubric, tmp_path, other_data):
    data_directory = None
    if other_data:
        # As MATLAB saves small whole numbers.
        content = {
            "pos": np.uint8([[5, 60, 61, 130, 190]]),
            "observed": np.array([[0.3, -1, -0.7, 1.2, 0.1]]),
        }
        files = {"gp_data.mat": serialize_data("gp_data.mat", content)}
        data_directory = write_files(tmp_path / "data", files)
    with Grader(rubric, data_directory=data_directory) as grader:
        reports = grade_class(grader, ASSIGNMENT_DIRECTORY / "submissions")
    assert {report.max_score for report in reports.values()} == {100}
    assert {
        student: {
            item.id: item.mistake or item.status
            for item in report.items
            if item.status != "passed" and not item.manual
        }
        for student, report in reports.items()
    } == EXPECTED_FAILURES


def test_the_data_is_what_its_script_generates():
    files = runpy.run_path(ASSIGNMENT_DIRECTORY / "data/generate.py")["generate_files"]()
    assert files == {name: (ASSIGNMENT_DIRECTORY / "data" / name).read_bytes() for name in files}
