"""Which files beside an nbgrader notebook reach students, and which packages its rubric lists."""

import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.authoring.importing.assignment import AssignmentWriter
from autograder.authoring.importing.nbgrader import read_nbgrader_notebook
from autograder.authoring.importing.support_files import collect_support_files
from tests.support.grading import write_files
from tests.support.peer_notebooks import make_test_cell


def make_hidden_test(code):
    return make_test_cell("q", f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS")


@pytest.mark.parametrize(
    ("name", "hidden_code", "public_cell", "is_public"),
    [
        ("solution.py", "from solution import f", new_markdown_cell("Write your solution here."), False),
        ("solution.py", "import solution", new_markdown_cell("It differs\nfrom solution 1."), False),
        ("sol.py", "import os, sol", new_code_cell("x = solve(a, b)"), False),
        ("data.csv", "load('data.csv')", new_code_cell("load('train_data.csv')"), False),
        ("data.csv", "load('data.csv')", new_markdown_cell("The points are in data.csv."), True),
        ("in/data.csv", "load('in/data.csv')", new_code_cell("load(join('in', 'data.csv'))"), True),
        ("helper.py", "f()", new_code_cell("import numpy as np, helper as h"), True),
        ("helper.py", "import helper", new_code_cell("try: from helper import f\nexcept: pass"), True),
    ],
)
def test_a_file_is_public_only_if_public_text_names_it(tmp_path, name, hidden_code, public_cell, is_public):
    write_files(tmp_path, {name: "1"})
    notebook = read_nbgrader_notebook([public_cell, make_hidden_test(hidden_code)])
    files = collect_support_files(notebook, tmp_path)
    assert files == (({name: b"1"}, {}) if is_public else ({}, {name: b"1"}))


def test_rubric_lists_the_installed_packages_of_tests_and_helpers(tmp_path):
    write_files(tmp_path, {"checks.py": "import pandas"})
    test = make_hidden_test("import checks, not_installed\nfrom sklearn.metrics import r2_score")
    AssignmentWriter(read_nbgrader_notebook([test]), tmp_path / "hw.ipynb", tmp_path / "hw").write_rubric()
    assert yaml.safe_load((tmp_path / "hw/rubric.yaml").read_text())["packages"] == ["pandas", "scikit-learn"]
