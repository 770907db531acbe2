import pytest

from autograder.model.errors import UsageError
from autograder.rubric.load import load_assignment

RUBRIC = """\
title: Rates
reference: key.py
files:
  program: {path: rate.py, role: program}
runs: RUNS
items:
  - {id: rate, title: Rate, points: 1, check: {kind: proportion, answer: rate, resolution: 0.01}}
"""


def load_with_runs(directory, runs):
    (directory / "key.py").write_text("def rate(inputs):\n    return 0.25\n")
    (directory / "rubric.yaml").write_text(RUBRIC.replace("RUNS", runs))
    return load_assignment(directory / "rubric.yaml")


def test_rubric_that_allows_too_few_runs_for_a_proportion_is_rejected(tmp_path):
    with pytest.raises(UsageError, match=r"line 7.*up to 4 hidden runs, but `runs\.most_hidden` is 3"):
        load_with_runs(tmp_path, "{most_hidden: 3}")


@pytest.mark.parametrize("runs", ["{hidden: 0, most_hidden: 4}", "{hidden: 4, most_hidden: 0}"])
def test_either_setting_allows_the_runs_of_a_proportion(tmp_path, runs):
    assert load_with_runs(tmp_path, runs).rubric.runs.max_hidden_runs == 4
