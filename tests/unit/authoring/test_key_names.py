import re

import pytest

from autograder.model.errors import UsageError
from autograder.rubric.load import load_assignment
from tests.support.grading import apply_replacements, write_files

RUBRIC = """\
title: Test
reference: key.py
readings: {centred: The mean is removed., by-median: The median is removed.}
mistakes: {no-root: No root., no-gain: No gain., halved: Halved., doubled: Doubled., shifted: Shifted.}
items:
  - {id: rms, title: T, points: 1, check: {kind: scalar, answer: rms}}
  - id: peak
    title: T
    points: 1
    check: {kind: scalar, answer: peak, follows: {rms: [no-root, pasted]}, carried: carry_peak}
  - {id: file, title: T, points: 1, check: {kind: custom, function: judge_file}}
  - {id: total, title: T, points: 1, check: {kind: scalar, answer: total}}
  - {id: tests, title: T, points: 1, check: {kind: pytest, path: checks.py}}
"""
KEY = """\
from autograder.api import Answer, right, step, wrong

def rms(inputs):
    return Answer(1.5, readings={"centred": 1.2, "by-median": 1.1}, mistakes={"no-root": 2.25})

def peak(inputs):
    mistakes = dict.fromkeys(["halved"], 1.75)
    return Answer(3.5, mistakes=mistakes, variants=[("halved", 1.7)])

def carry_peak(inputs, own):
    return Answer(own["rms"][-1].values)

def judge_file(case):
    return right() if case.verdict("peak").outcome == "right" else make_failure()

def make_failure():
    return wrong(mistake="no-gain")

@step("total")
def compute_total():
    return 7.5

@compute_total.mistake("doubled")
def compute_twice():
    return 15.0

def judge_removed_item(case):
    return wrong(mistake="of-a-removed-item")
"""
TESTS = 'def test_one(submission):\n    submission.fail("No.", mistake="shifted")\n'


def load_edited(directory, path=None, *replacements):
    files = {"rubric.yaml": RUBRIC, "key.py": KEY, "checks.py": TESTS}
    if path:
        files[path] = apply_replacements(files[path], *replacements)
    return load_assignment(write_files(directory, files) / "rubric.yaml")


@pytest.mark.parametrize(
    ("path", "old", "new", "line", "suggestion"),
    [
        ("key.py", '"no-root"', '"no-rot"', 4, "no-root"),
        ("key.py", '"centred"', '"centered"', 4, "centred"),
        ("key.py", '"centred"', '"de-meaned"', 4, "centred"),
        ("key.py", '["halved"]', '["halfed"]', 7, "halved"),
        ("key.py", '("halved",', '("halvd",', 8, "halved"),
        ("key.py", 'own["rms"]', 'own["rsm"]', 11, "rms"),
        ("key.py", 'verdict("peak")', 'verdict("peek")', 14, "peak"),
        ("key.py", '"no-gain"', '"no_gain"', 17, "no-gain"),
        ("key.py", '"doubled"', '"double"', 23, "doubled"),
        ("checks.py", '"shifted"', '"shiftd"', 2, "shifted"),
        ("rubric.yaml", "[no-root,", "[noroot,", 10, "no-root"),
        ("rubric.yaml", "{rms: [", "{rmss: [", 10, "rms"),
    ],
)
def test_unknown_name_is_reported_with_location_and_suggestion(tmp_path, path, old, new, line, suggestion):
    with pytest.raises(UsageError, match=f"{re.escape(path)}, line {line}: .*{suggestion}"):
        load_edited(tmp_path, path, (old, new))


def test_unreachable_code_may_use_unknown_names(tmp_path):
    assert len(load_edited(tmp_path).rubric.items) == 5


def test_rubric_may_leave_out_a_reading(tmp_path):
    assignment = load_edited(tmp_path, "rubric.yaml", ("centred: The mean is removed., ", ""))
    assert assignment.get_inputs(0).get_correct_values("rms") == [(None, 1.5), ("by-median", 1.1)]


def test_reading_must_be_in_declared_readings(tmp_path):
    declaration = ("def rms", 'READINGS = ("centred", "by-median")\ndef rms')
    with pytest.raises(UsageError, match="`other` is not one of the module's `READINGS`"):
        load_edited(tmp_path, "key.py", declaration, ('"centred": 1.2', '"other": 1.2'))
