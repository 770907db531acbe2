"""Which figures are drawn while grading."""

from pathlib import PurePosixPath

import pytest

from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.pipeline.worker import Worker
from autograder.rubric.load import load_assignment

RUBRIC = """
title: Figures
files: {program: {path: main.py, role: program}}
runs: {hidden: 0}
reference: key.py
items:
  - {id: runs, title: The program runs, points: 1, check: {kind: runs}}
  - {id: curve, title: The parabola, points: 1, check: {kind: plot, shows: line, answer: parabola}}
"""
KEY = """
import numpy as np

def parabola(inputs):
    x = np.arange(10.0)
    return np.column_stack([x, x**2])
"""
PROGRAM = """
import numpy as np, matplotlib.pyplot as plt
x = np.arange(10.0)
plt.plot(x, x**{power}); plt.show()
plt.plot(x, x**{power}); plt.title("$\\\\nonsense$"); plt.show()
"""


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    directory = tmp_path_factory.mktemp("figures")
    (directory / "rubric.yaml").write_text(RUBRIC)
    (directory / "key.py").write_text(KEY)
    worker = Worker(load_assignment(directory / "rubric.yaml"), confined=True)
    with worker.sandbox:
        yield worker


def grade_program(worker, policy, power, stored_runs=b""):
    worker.figure_policy = policy
    files = {"main.py": PROGRAM.format(power=power).encode()}
    return worker.grade(Submission("s", Identity(), files), stored_runs)


@pytest.mark.parametrize(
    ("policy", "power", "suffixes"),
    [
        ("needed", 2, [".figure", ".figure"]),
        ("needed", 3, [".png", ".txt"]),
        ("all", 2, [".png", ".txt"]),
        ("none", 3, [".figure", ".figure"]),
    ],
)
def test_the_policy_and_the_plot_item_decide_what_is_drawn(worker, policy, power, suffixes):
    report = grade_program(worker, policy, power).graded.report
    assert (report.items[1].status == "passed") == (power == 2)
    figures = [attachment for attachment in report.attachments if attachment.kind == "figure"]
    assert [PurePosixPath(figure.blob).suffix for figure in figures] == suffixes
    assert figures[1].name == ("Figure 2 cannot be drawn." if ".txt" in suffixes else "Figure 2")


def test_drawing_later_does_not_run_the_program_again(worker):
    first = grade_program(worker, "needed", 2)
    second = grade_program(worker, "all", 2, first.evidence)
    assert second.new_runs == 1
    assert grade_program(worker, "all", 2, second.evidence).new_runs == 0
