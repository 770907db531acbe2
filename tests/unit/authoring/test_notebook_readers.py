from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from autograder.authoring.importing.assignment import import_notebook
from autograder.authoring.importing.names import classify_names, find_obstacle
from autograder.authoring.importing.otter import read_otter_notebook
from autograder.model.errors import UsageError
from tests.support.peer_notebooks import make_doctest_cell, make_question, make_test_cell, write_notebook


def read_question(config, solution="x = 1", tests=()):
    return read_otter_notebook(make_question(config, solution, tests), Path())


@pytest.mark.parametrize(
    ("solution", "expected_starter"),
    [
        ("a, b = f(x=1) # SOLUTION", "a, b = ..."),
        ("d['k'] = 2 #SOLUTION", "d['k'] = ..."),
        ("def f():\n    return g(a=1) == 2 # SOLUTION", "def f():\n    ..."),
        ("if a:\n    # BEGIN SOLUTION\n    b\n    # END SOLUTION\nc", "if a:\n    ...\nc"),
        ('# BEGIN SOLUTION NO PROMPT\nb\n# END SOLUTION\n""" # BEGIN PROMPT\nc\n"""; # END PROMPT', "c"),
        ("seed(1) # SEED\nb # SOLUTION NO PROMPT\nc # IGNORE\nd", "d"),
    ],
)
def test_otter_solutions_are_removed(solution, expected_starter):
    assert read_question("name: q", solution).starter_cells[0].source == expected_starter


@pytest.mark.parametrize(
    ("total", "stated", "expected_points"),
    [
        ("null", ["null", "null"], [0.5, 0.5]),
        ("null", [2, "null"], [2, 0]),
        (5, [1, "null", "null"], [1, 2, 2]),
        ("[1, 3]", ["null", "null"], [1, 3]),
        ("{each: 2}", ["null", "null"], [2, 2]),
    ],
)
def test_otter_points_are_shared_out(total, stated, expected_points):
    header = '""" # BEGIN TEST CONFIG\npoints: {}\n""" # END TEST CONFIG\nx'
    tests = [make_doctest_cell(header.format(points)) for points in stated]
    (item,) = read_question(f"name: q\npoints: {total}", tests=tests).items
    assert ([test.points for _, test in item.tests], item.points) == (expected_points, sum(expected_points))


def test_otter_test_functions_are_called_with_the_globals():
    config = new_markdown_cell("```otter\n# ASSIGNMENT CONFIG\ntests: {ok_format: false}\n```")
    question = make_question("name: q", "x = 1", [make_doctest_cell("def t(x, env):\n    pass\nt(1, 2)")])
    (item,) = read_otter_notebook([config, *question], Path()).items
    assert item.tests[0][1].code == "def t(x, env):\n    pass\n\nt(x, globals())"


def test_names_that_the_solution_binds_are_the_students():
    names = classify_names(
        [
            (
                "locked",
                "%matplotlib inline\nimport numpy as np\nN = 3\nlog = []\ndef helper(): pass\ndef f(): pass",
            ),
            ("solution", "def f(): return abs(data)\nsum = 2"),
        ]
    )
    assert set(names.definitions) == {"np", "N", "helper"}
    assert {"data", "f", "log", "sum"} <= set(names.student_names) and "abs" not in names.student_names


@pytest.mark.parametrize("code", ["%timeit f()", "np.polyfit = None", "inspect.getsource(f)", "assert True"])
def test_tests_that_need_the_students_process_are_found(code):
    assert find_obstacle(code, {"np": "import numpy as np"})


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([new_code_cell("x = 1")], "neither"),
        ([make_test_cell("a", "f()"), make_test_cell("a", "g()")], "distinct ids"),
        ([make_test_cell("a", "### BEGIN HIDDEN TESTS\nf()")], "Cell 1 has BEGIN HIDDEN TESTS without"),
        ([new_raw_cell("# BEGIN QUESTION\nname: q")], "cell 1 has no END QUESTION"),
        ([new_raw_cell("# END TESTS")], "Cell 1 has END TESTS"),
    ],
)
def test_malformed_notebooks_are_refused(tmp_path, cells, message):
    with pytest.raises(UsageError, match=message):
        import_notebook(write_notebook(tmp_path / "hw.ipynb", cells), tmp_path / "hw", confined=True)
    assert not (tmp_path / "hw").exists()
