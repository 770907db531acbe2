import re

import pytest

from autograder.model.report import Identity
from autograder.model.submission import Submission
from tests.support.call_assignment import CHECK, KEY
from tests.support.doc_examples import write_assignment
from tests.support.grading import Grader, apply_replacements, encode_files, make_notebook


@pytest.fixture(scope="module")
def call_grader(tmp_path_factory):
    rubric = write_assignment(tmp_path_factory.mktemp("calls"), {"f": CHECK}, {"key.py": KEY})
    with Grader(rubric, timeout=1.5) as grader:
        yield grader


def grade_function(grader, body, after=""):
    source = f"import os, time, numpy as np\ndef scale(x, k):\n    {body}\n{after}"
    return grader.items({"work.py": source})["f"]


@pytest.mark.parametrize(
    ("body", "after"),
    [
        ("return k * x", ""),
        ("return -k * x", ""),
        ("return [k * value for value in x]", "print(scale([1], 2))"),
        ("return (k * value for value in x)", ""),
        ("return (k * x).astype(np.float32)", ""),
        ("import pandas; return pandas.Series(k * x)", "import pandas"),
        ("x *= k; return x", "input()"),
        ("return k * x", "if __name__ == '__main__':\n    while True: pass"),
        ("return k * x", "while time.process_time() < 0.5: pass"),
    ],
)
def test_correct_functions_pass(call_grader, body, after):
    assert grade_function(call_grader, body, after).score == 4


def test_a_function_in_a_notebook_is_called(call_grader):
    cells = make_notebook("%matplotlib inline", "def scale(x, k):\n    return k * x", "scale(1, 2)")
    assert call_grader.items({"work.ipynb": cells})["f"].score == 4


@pytest.mark.parametrize(
    ("body", "score", "mistake", "expected_feedback"),
    [
        ("return k * x / 2", 2, "halved", "Halved."),
        ("return k * x + (k == 7)", 0, "rare", "Rare."),
        ("return k * x / 2 + (k == 7)", 0, None, "a wrong result"),
        ("return k + x", 0, None, "a wrong result"),
        ("return x * np.nan", 0, None, "a wrong result"),
        ("return []", 0, None, "a wrong result"),
        ("return 'x'", 0, None, "a wrong result"),
        ("print(k * x)", 0, None, "returns nothing"),
        ("return 1 / 0", 0, None, "raised an error"),
        ("os._exit(0)", 0, None, "ended before"),
        ("while time.process_time() < 3: pass", 0, None, "time limit"),
        ("return (k * x)[:, None]", None, None, "nearly right"),
        ("return (k * x).round(3)", None, None, "nearly right"),
        ("return object()", None, None, "A TA will look"),
        ("return np.zeros(3_000_000)", None, None, "A TA will look"),
        ("import not_installed", None, None, "lacks a package"),
    ],
)
def test_incorrect_functions_get_expected_score_and_feedback(
    call_grader, body, score, mistake, expected_feedback
):
    item = grade_function(call_grader, body)
    assert (item.score, item.mistake) == (score, mistake)
    assert expected_feedback in item.feedback


def test_missing_function_feedback_includes_the_import_error(call_grader):
    item = call_grader.items({"work.py": "def scale(x, k:\n    return k * x"})["f"]
    assert item.score == 0
    assert "no function named scale" in item.feedback
    assert "SyntaxError" in item.feedback


@pytest.mark.parametrize(
    "body",
    [
        "raise ValueError(f'leak {x}')",
        "raise type(f'leak{k}', (Exception,), {})()",
        "return f'leak {x}'",
        "return type(f'leak{k}', (), {})()",
        "__import__(f'leak{k}')",
        "raise SystemExit(f'leak {x}')",
    ],
)
def test_arguments_are_visible_only_to_staff(call_grader, body):
    graded = call_grader.graded({"work.py": f"def scale(x, k):\n    {body}"})
    (item,) = graded.report.items
    assert "leak" in item.staff.model_dump_json()
    assert not re.search(r"leak|\d", item.feedback)
    assert not graded.report.missing_packages
    assert [attachment.kind for attachment in graded.report.attachments] == ["code"]


def test_regrade_reuses_cached_calls(call_grader):
    submission = Submission("s001", Identity(), encode_files({"work.py": "def scale(x, k): return k * x"}))
    first = call_grader.worker.grade(submission)
    again = call_grader.worker.grade(submission, first.evidence)
    assert (first.new_runs, again.new_runs) == (2, 0)
    assert again.graded.report == first.graded.report


def test_import_timeout_is_not_retried(tmp_path):
    checks = {"f": CHECK, "g": CHECK.replace("seconds: 0.2", "seconds: 0.3")}
    with Grader(write_assignment(tmp_path, checks, {"key.py": KEY}), timeout=0.2) as grader:
        work = grader.worker.grade(Submission("s001", Identity(), {"work.py": b"while True: pass"}))
    assert work.new_runs == 2  # One import, and the ordinary run that names the line.
    for item in work.graded.report.items:
        assert item.score == 0
        assert item.feedback.startswith("Importing the program passed its time limit.")


def test_the_function_may_be_in_any_of_several_programs(tmp_path):
    rubric = write_assignment(tmp_path, {"f": CHECK}, {"key.py": KEY})
    rubric.write_text(
        apply_replacements(
            rubric.read_text(), ("work.py, role: program", '"*", role: program, several: true')
        )
    )
    with Grader(rubric) as grader:
        files = {"a.py": "print('scale is in b')", "b.py": "def scale(x, k): return k * x\nprint(1)"}
        assert grader.items(files)["f"].score == 4
