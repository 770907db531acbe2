"""Several programs, the run cache, cell order and private data, in the real sandbox."""

import json

import pytest

from autograder.execution.redaction import redact_run
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.rubric.contents import collect_assignment_files
from autograder.rubric.load import load_assignment
from autograder.trace.run import Run
from tests.support.grading import Grader, encode_files, make_notebook, write_files

ASSIGNMENT = {
    "rubric.yaml": """\
title: Mean
reference: key.py
data: [x.csv]
files:
  program: {path: "*", role: program, several: true}
  result: {path: result.txt, role: output}
items:
  - {id: runs, title: T, points: 1, check: {kind: runs}}
  - {id: mean, title: T, points: 1, check: {kind: scalar, answer: mean, labels: [mean]}}
  - {id: result, title: T, points: 1, check: {kind: file, file: result, answer: mean}}
""",
    "key.py": """\
def mean(inputs): return inputs.data["x.csv"].mean()
def hidden_data(inputs, rng): return {"x.csv": rng.normal(3, 1, 3)}
""",
    "x.csv": "1.37\n4.92\n2.64\n",
    "private/x.csv": "7.3101\n4.9255\n2.6412\n",
    ".numgrade/secret": "a secret for tests",
}
LOAD = "import numpy as np\nx = np.loadtxt('x.csv')\n"
REPORT = "print('mean:', x.mean())\nnp.savetxt('result.txt', [x.mean()])\n"
ALL_PASSED = dict.fromkeys(["runs", "mean", "result"], "passed")


@pytest.fixture(scope="module")
def rubric(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("mean"), ASSIGNMENT) / "rubric.yaml"


@pytest.fixture(scope="module")
def grader(rubric):
    with Grader(rubric) as instance:
        yield instance


def get_statuses(grader, files):
    return {item_id: item.status for item_id, item in grader.items(files).items()}


@pytest.mark.parametrize(("writer", "reader"), [("a.py", "b.py"), ("b.py", "a.py")])
def test_large_and_empty_files_pass_between_programs(grader, writer, reader):
    files = {
        writer: LOAD + "np.save('tiled', np.tile(x, 200_000))\nopen('done', 'w').close()",
        reader: "import numpy as np\nopen('done').close()\nx = np.load('tiled.npy')\n" + REPORT,
    }
    assert get_statuses(grader, files) == ALL_PASSED


def test_comment_naming_an_import_error_is_cached(grader):
    files = encode_files({"a.py": "# ModuleNotFoundError\n" + LOAD + REPORT})
    submission = Submission("s001", Identity(), files)
    assert grader.worker.grade(submission, grader.worker.grade(submission).evidence).new_runs == 0


def make_counted_notebook(*cells):
    notebook = json.loads(make_notebook(*(source for _, source in cells)))
    for cell, (count, _) in zip(notebook["cells"], cells, strict=True):
        cell["execution_count"] = count
    return {"a.ipynb": json.dumps(notebook)}


@pytest.mark.parametrize(
    ("cells", "runs"),
    [
        ([(2, REPORT), (1, LOAD)], "failed"),
        ([(1, LOAD + "x = x + 1"), (3, REPORT), (2, LOAD)], "failed"),
        ([(9, LOAD), (2, REPORT)], "passed"),
    ],
    ids=["error-in-document-order", "stale-value-in-document-order", "document-order-works"],
)
def test_cell_order_costs_only_the_runs_item(grader, cells, runs):
    assert get_statuses(grader, make_counted_notebook(*cells)) == ALL_PASSED | {"runs": runs}


@pytest.mark.parametrize(
    ("code", "visible_text"),
    [
        ("raise ValueError(x)", "a.py, line 3: ValueError"),
        ("raise type(f'E{x[0]}', (KeyError,), {})()", "KeyError"),
        ("__import__(f'm{x[0]}'.replace('.', '_'))", "lacks a package"),
        ("open('result.txt', 'w').write(f'a{x[0]}b')", "cannot be read"),
    ],
)
def test_private_data_stays_out_of_feedback(rubric, code, visible_text):
    with Grader(rubric, data_directory=rubric.parent / "private") as private_grader:
        feedback = " ".join(item.feedback for item in private_grader.items({"a.py": LOAD + code}).values())
    assert visible_text in feedback
    assert "3101" not in feedback


def test_location_does_not_name_a_generated_file():
    run = Run()
    redact_run(run, {"a.py": b""})
    assert [run.format_location(file, 3) for file in ("a.py", "m3101.py")] == [
        "a.py, line 3",
        "a generated file",
    ]


def test_copied_assignment_keeps_its_data_private(rubric, tmp_path):
    assert not load_assignment(rubric).has_private_data
    write_files(tmp_path, collect_assignment_files(load_assignment(rubric, rubric.parent / "private")))
    assert load_assignment(tmp_path / "rubric.yaml").has_private_data
