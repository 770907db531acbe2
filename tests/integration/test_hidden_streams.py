"""The first hidden run gets a stream on which the program's choice differs from the visible run's."""

import pytest

from autograder.model.report import Identity
from autograder.model.submission import Submission
from tests.support.grading import Grader, write_files

KEY = """
from autograder.api import right, step, wrong

def is_high(x):
    return bool(x[0] > 1)

@step("x", choose=is_high)
def draw_sample(draws):
    return draws.normal(0, 1, 50)

def judge_choice(case):
    expected = str(is_high(case.binding.get_value("x")))
    is_printed = case.run.lines[-1].text == expected
    return right(untested=frozenset([f"always {expected}"])) if is_printed else wrong(mistake="constant")
"""
RUBRIC = """
title: Choice
reference: key.py
files: {program: {path: work.py, role: program}}
runs: {hidden: 1, most_hidden: 40}
mistakes: {constant: The choice does not follow the data.}
items: [{id: choice, title: T, points: 1, check: {kind: custom, function: judge_choice, steps: [x]}}]
"""


@pytest.fixture(scope="module")
def grade_program(tmp_path_factory):
    """Return a function that gives the result of the only item, and the number of runs."""
    files = {"key.py": KEY, "rubric.yaml": RUBRIC, ".numgrade/secret": "a secret for tests"}
    with Grader(write_files(tmp_path_factory.mktemp("choice"), files) / "rubric.yaml") as grader:

        def grade(sample, choice="x[0] > 1"):
            program = f"import numpy as np\n{sample}\nprint({choice})\n"
            result = grader.worker.grade(Submission("s001", Identity(), {"work.py": program.encode()}))
            return result.graded.report.items[0], result.new_runs

        yield grade


@pytest.mark.parametrize(
    "sample",
    [
        "x = np.random.default_rng(7).normal(size=50)",
        "x = np.random.default_rng().standard_normal(50)",
        "seed = 3\nnp.random.seed(seed)\nx = np.random.randn(50)",
        "x = np.array([np.random.normal() for _ in range(50)])",
    ],
)
def test_predictable_program_takes_two_runs(grade_program, sample):
    item, run_count = grade_program(sample)
    assert (item.status, run_count) == ("passed", 2)


def test_constant_choice_fails_on_the_second_run(grade_program):
    item, run_count = grade_program("x = np.random.default_rng(7).normal(size=50)", "False")
    assert (item.mistake, run_count) == ("constant", 2)


def test_unpredictable_program_is_run_until_its_choice_changes(grade_program):
    sample = "x = np.random.default_rng(3 + 5).normal(size=50)"
    item, run_count = grade_program(sample)
    assert item.status == "passed"
    assert run_count > 2
    assert grade_program(sample, "False")[0].mistake == "constant"
