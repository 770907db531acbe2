import pytest

from autograder.intake import resolve_files
from tests.support.downloads import FILE_SPECS
from tests.support.grading import (
    encode_files,
    make_notebook,
)

CODE, OTHER = "print(1)", "print(2)"


def match_file(files, key):
    return resolve_files(encode_files(files), FILE_SPECS)[key]


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("EE541_HW3/q3/HW3Q3.ipynb", "program"),
        ("regression (1).py", "program"),
        ("Q3/Regression.PY", "program"),
        ("regression-2.py", "program"),
        ("Hw3q1.pdf", "q1"),
        ("Problem 01.PDF", "q1"),
        ("q1/scan.pdf", "q1"),
        ("Q1/homework 3.pdf", "q1"),
        ("Coeff (2).txt", "coeff"),
        ("q3/coeffs.txt", "coeff"),
        ("coeff.txt.txt", "coeff"),
    ],
)
def test_near_names_are_found_but_are_not_exact(path, key):
    files = {path: make_notebook(CODE) if path.endswith("nb") else CODE, "q2.pdf": "", "test_it.py": OTHER}
    assert (match_file(files, key).paths, match_file(files, key).exact) == ((path,), False)


@pytest.mark.parametrize(
    ("files", "program"),
    [
        ({"q3/regression.py": CODE, "old/regression.py": OTHER}, "q3/regression.py"),
        ({"q3/regression.py": "import numpy\n# TODO\n", "mine.ipynb": make_notebook(CODE)}, "mine.ipynb"),
        ({"main.py": "import tools\ntools.go()", "tools.py": "def go(): print(1)"}, "main.py"),
        ({"a.py": CODE, "copy/a.py": CODE}, "a.py"),
    ],
)
def test_starters_modules_and_copies_are_not_ambiguous(files, program):
    assert match_file(files, "program").paths == (program,)


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({"first.py": CODE, "second.py": OTHER}, "program"),
        ({"regression (1).py": CODE, "regression (2).py": OTHER}, "program"),
        ({"a/q1.pdf": "1", "b/q1.pdf": "2"}, "q1"),
        ({"q1/page1.pdf": "1", "q1/page2.pdf": "2"}, "q1"),
        ({"everything.pdf": "1"}, "q1"),
        ({"q1/figure.pdf": "1", "report.docx": "2"}, "q1"),
        ({"q1_q2.pdf": "1"}, "q1"),
        ({"q1.jpg": "1"}, "q1"),
    ],
)
def test_ambiguous_files_are_listed_and_not_matched(files, key):
    assert (match_file(files, key).paths, set(match_file(files, key).ambiguous_paths)) == ((), set(files))


def test_one_question_is_not_taken_for_another():
    assert not match_file({"q10.pdf": "1", "q2.pdf": "2"}, "q1").paths
