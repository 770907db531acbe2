import re

import pytest

from autograder.authoring.bundled import copy_bundled
from tests.support.grading import apply_replacements, make_notebook, run_grade, write_files

SOLVED = "np.convolve(x, np.ones(width), 'valid') / width"


@pytest.fixture
def run_verify(tmp_path):
    copy_bundled("minimal", tmp_path)

    def edit_and_verify(*changes, status, seeds=1, options=("--mutants", 0)):
        for path, old, new in changes:
            (tmp_path / path).write_text(apply_replacements((tmp_path / path).read_text(), (old, new)))
        result = run_grade("verify", "--seeds", seeds, "--jobs", 1, *options, cwd=tmp_path, status=status)
        return result.stdout + result.stderr

    return edit_and_verify


def test_valid_rubric_passes_and_writes_no_files(run_verify, tmp_path):
    before = set(tmp_path.rglob("*"))
    assert [line.split()[0] for line in run_verify(status=0, seeds=3).splitlines()] == ["ok"] * 3
    assert set(tmp_path.rglob("*")) == before


def test_each_kind_of_failure_is_named(run_verify):
    flaky_function = "def standardise(x):\n    assert np.random.random() < 0.9"
    output = run_verify(
        ("solution/homework.py", "def standardise(x):", flaky_function),
        ("starter/homework.py", "def standardise", f"    return {SOLVED}\ndef standardise"),
        ("labels.yaml", "variance: divided-by-n, ", ""),
        ("labels.yaml", "s001: {}", "s001: {variance: pending, runs: any, standardise: wrong}"),
        ("labels.yaml", "variance: pasted", "variance: divided-by-n"),
        status=1,
        seeds=8,
    )
    assert "solution, standardise, under " in output
    assert "under 8 of 8" not in output
    assert "starter, moving_average: it earns 4 of 4 points." in output
    assert "s001, variance: labelled pending, but passed" in output
    assert "s001, standardise: labelled wrong, but passed" in output
    assert "s002, variance: labelled passed, but partial (divided-by-n)" in output
    assert "s003, variance: labelled divided-by-n, but failed (pasted)" in output
    assert output.count("FAILED") == 6


def test_loose_tolerances_get_a_warning(run_verify):
    output = run_verify(
        ("rubric.yaml", "var]", "var], rtol: 0.05"),
        ("rubric.yaml", "  samples: submissions\n  labels: labels.yaml\n", ""),
        ("key.py", "averages[:-1]", "averages + 1e-14"),
        status=0,
    )
    assert "warning variance: the tolerance cannot tell `divided-by-n`" in output
    assert "warning moving_average: the tolerance cannot tell `last-window-missing`" in output


def test_answer_unchanged_by_hidden_data_gets_a_warning(run_verify):
    shuffled = 'rng.permutation(inputs.data["signal.csv"])'
    output = run_verify(
        ("key.py", 'rng.normal(10, rng.uniform(3, 6), inputs.data["signal.csv"].shape)', shuffled),
        ("rubric.yaml", "  samples: submissions\n  labels: labels.yaml\n", ""),
        status=0,
    )
    assert "warning variance: the hidden runs do not change the answer" in output
    assert "warning" not in run_verify(("rubric.yaml", "var]", "var], hidden_runs: false"), status=0)


def test_invalid_labels_exit_with_status_2(run_verify):
    assert "line 4: `s02` is not a sample" in run_verify(("labels.yaml", "s002:", "s02:"), status=2)


def test_mutants_that_keep_their_points_get_a_warning(tmp_path):
    notebook = make_notebook(
        "x = 1.5",
        "print('first:', x / 7)",
        "print('second:', -x / 9)",
        "import time; print(time.perf_counter_ns())",
    )
    check = "{kind: scalar, answer: x / 7, labels: [first], hidden_runs: false}"
    item = f"{{id: first, title: T, points: 1, check: {check}}}"
    write_files(
        tmp_path, {"s.ipynb": notebook, "rubric.yaml": f"title: T\nsolution: s.ipynb\nitems: [{item}]"}
    )
    lines = run_grade("verify", "--seeds", 1, "--mutants", 6, "--jobs", 1, cwd=tmp_path).stdout.splitlines()
    assert lines[1].startswith(
        "warning s.ipynb, cell 1, line 1: `x = 1.5075` in place of `x = 1.5` changes the output of s.ipynb, "
        "cell 2, line 1, and is pending in first: "
    )
    survivors = [line for line in lines if line.endswith("and still gets full marks.")]
    assert [line.partition(":")[0] for line in survivors] == ["warning s.ipynb, cell 3, line 1"] * 2
    assert re.fullmatch(
        r"warning 6 mutants of the model solution: . lost points, .* 2 got full marks.", lines[-1]
    )


def test_mutants_do_not_start_after_the_timeout(run_verify):
    output = run_verify(status=0, options=("--mutants", 2, "--mutation-timeout", 0))
    assert "2 did not start within --mutation-timeout" in output
