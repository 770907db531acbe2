import re

import pytest

from autograder.model.errors import UsageError
from autograder.rubric.load import load_assignment
from tests.support.call_assignment import CHECK, KEY
from tests.support.doc_examples import write_assignment
from tests.support.grading import apply_replacements


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def draw", "def drew", "Did you mean `drew`?"),
        ("def scale", "def scaled", "Did you mean `scaled`?"),
        (", int(rng.integers(2, 30))", "", "must return a tuple"),
        ("Answer(x,", "Answer({1, 2},", "it holds a set"),
    ],
)
def test_invalid_call_reference_is_rejected_on_load(tmp_path, old, new, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        load_assignment(
            write_assignment(tmp_path, {"f": CHECK}, {"key.py": apply_replacements(KEY, (old, new))})
        )


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("def test_on(): pass", "Did you mean `test_on`?"),
        ("def check(): pass", "holds no test"),
        ("def test_one(:", "SyntaxError"),
        ("import work", "No module named 'work' (checks.py, line 1)"),
        ("import pytest\n@pytest.mark.parametrize('x', [1])\ndef test_one(): pass", "uses no argument 'x'"),
    ],
)
def test_invalid_pytest_file_is_rejected_on_load(tmp_path, tests, message):
    checks = {"test_one": "{kind: pytest, path: checks.py, test: test_one}"}
    with pytest.raises(UsageError, match=f"line 8: .*{re.escape(message)}"):
        load_assignment(write_assignment(tmp_path, checks, {"checks.py": tests}))
