"""Small nbgrader and otter source notebooks."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell


def make_graded_cell(source, grade_id, make_cell=new_code_cell, **flags):
    return make_cell(source, metadata={"nbgrader": {"grade_id": grade_id, "schema_version": 3, **flags}})


def make_test_cell(grade_id, source, points=1):
    return make_graded_cell(source, grade_id, grade=True, points=points)


def make_doctest_cell(source, output=""):
    outputs = [new_output("execute_result", {"text/plain": output}, execution_count=1)] if output else []
    return new_code_cell(source, outputs=outputs)


def make_question(config, solution, tests=(), make_cell=new_code_cell):
    cells = [new_raw_cell(f"# BEGIN QUESTION\n{config}"), new_raw_cell("# BEGIN SOLUTION")]
    cells += [make_cell(solution), new_raw_cell("# END SOLUTION")]
    cells += [new_raw_cell("# BEGIN TESTS"), *tests, new_raw_cell("# END TESTS")] if tests else []
    return [*cells, new_raw_cell("# END QUESTION")]


def write_notebook(path, cells):
    path.write_text(nbformat.writes(new_notebook(cells=cells)))
    return path


NBGRADER_CELLS = [
    make_graded_cell(
        "import numpy as np\nTOLERANCE = 1e-6\ndef is_close(a, b): return abs(a - b) < TOLERANCE",
        "setup",
        locked=True,
    ),
    make_graded_cell(
        "def mean(values):\n    ### BEGIN SOLUTION\n"
        "    return sum(values) / len(values)\n    ### END SOLUTION",
        "mean_answer",
        solution=True,
    ),
    make_test_cell(
        "mean",
        "from nose.tools import assert_equal\nsample = [1, 2, 6]\nassert is_close(mean(sample), 3)\n"
        "### BEGIN HIDDEN TESTS\nexpected = np.loadtxt('answers.txt')\n"
        "assert np.allclose(mean([31415, 0]), expected)\n### END HIDDEN TESTS",
        points=2,
    ),
    make_graded_cell(
        "def center(values): return [v - mean(values) for v in values]\nx = 1", "x", solution=True
    ),
    make_test_cell("first_x", "assert_equal(x, 1)"),
    new_code_cell("x = len(open('texts/poem.txt').read().split(';'))"),
    make_test_cell(
        "uses_mean",
        "assert x == open('texts/poem.txt').read().count(';') + 1\n"
        "center([1])\noriginal = mean\ndel mean\ntry:\n    center([1])\nexcept NameError:\n"
        "    pass\nelse:\n    raise AssertionError\nfinally:\n    mean = original",
    ),
    make_test_cell("partial", "sum(value == 0 for value in center([4, 4]))", points=2),
    make_test_cell("patched", "from unittest.mock import patch\nwith patch('numpy.mean'):\n    mean([1])"),
    make_test_cell("unsolved", "assert mean([1]) == 27182"),
    make_graded_cell("Because it is linear.", "why", new_markdown_cell, grade=True, solution=True, points=3),
]
OTTER_CELLS = [
    new_raw_cell("# ASSIGNMENT CONFIG\nname: Waves\ngenerate: {seed: 7}"),
    new_code_cell("import numpy as np\nimport pandas as pd"),
    *make_question(
        "name: q1\npoints: 4",
        "def square(x):\n    return x * x # SOLUTION",
        [
            make_doctest_cell("square(2) == 4", "True"),
            make_doctest_cell(
                '""" # BEGIN TEST CONFIG\npoints: 3\nhidden: true\n""" # END TEST CONFIG\nsquare(177)',
                "31329",
            ),
        ],
    ),
    *make_question(
        "name: q2",
        "np.random.seed(7) # SEED\ndraws = pd.Series(np.random.rand(2), ['a', 'b']) # SOLUTION",
        [
            make_doctest_cell("assert type(draws) == pd.Series"),
            make_doctest_cell("# HIDDEN\nfloat(round(draws['a'], 4))", "0.0763"),
        ],
    ),
    *make_question("name: q3\nmanual: true\npoints: 2", "It is even.", make_cell=new_markdown_cell),
]
