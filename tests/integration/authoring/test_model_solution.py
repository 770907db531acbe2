import re

import numpy as np
import pytest

from autograder.grading.answer_key import build_answer_key
from autograder.model.errors import UsageError
from autograder.rubric.contents import collect_assignment_files
from autograder.rubric.load import load_assignment
from tests.support.grading import Grader, apply_replacements, make_notebook, write_files

VALUES = np.array([1.37, 4.92, -0.58, 3.11, 2.64, 7.05])
SOLUTION = """\
import numpy as np
from helpers import square

GAIN = np.loadtxt("volts.csv").size / 2.4

def amplify(x):
    print("amplifying")
    return GAIN * x

def main():
    volts = amplify(np.loadtxt("volts.csv"))
    rms = np.sqrt(square(volts).mean())
    print("RMS:", rms, "peak:", volts.max())
    np.random.seed(3)
    noisy = rms + np.random.normal()
    print("noisy:", noisy)

if __name__ == "__main__":
    main()
"""
HELPERS = {"helpers.py": "def square(x):\n    return x * x\n"}
RUBRIC = """\
title: Test
solution: solution
data: [volts.csv]
items:
  - {id: rms, title: T, points: 1, check: {kind: scalar, answer: rms, labels: [rms]}}
  - {id: peak, title: T, points: 1, check: {kind: scalar, answer: volts.max(), labels: [peak]}}
  - {id: noisy, title: T, points: 1, check: {kind: scalar, answer: noisy, labels: [noisy]}}
  - {id: amplify, title: T, points: 1, check: {kind: call, function: amplify, arguments: rng.normal(size=4)}}
  - {id: square, title: T, points: 0, check: {kind: call, function: square, arguments: rng.normal()}}
"""
RMS = 2.5 * np.sqrt(np.mean(VALUES**2))


def write_assignment(directory, **edits):
    files = {
        "rubric.yaml": apply_replacements(RUBRIC, *edits.get("rubric", [])),
        "solution/work.py": apply_replacements(SOLUTION, *edits.get("solution", [])),
        "solution/helpers.py": HELPERS["helpers.py"],
        "volts.csv": "".join(f"{value}\n" for value in VALUES),
        ".numgrade/secret": "a secret for tests",
    }
    return write_files(directory, files | edits.get("files", {})) / "rubric.yaml"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Grader(write_assignment(tmp_path_factory.mktemp("keyless"))) as grader:
        yield grader


def grade_edited(grader, *replacements):
    return grader.items({"work.py": apply_replacements(SOLUTION, *replacements), **HELPERS})


def test_correct_program_in_another_style_passes_and_solution_prints_nothing(grader, capsys):
    items = grade_edited(
        grader, ("np.sqrt(square(volts).mean())", "np.linalg.norm(volts) / len(volts) ** 0.5")
    )
    assert {item.status for item in items.values()} == {"passed"}
    assert capsys.readouterr().out == ""


def test_hardcoded_result_fails_on_perturbed_data(grader):
    assert grade_edited(grader, ("np.sqrt(square(volts).mean())", f"{RMS:.4f}"))["rms"].mistake == "pasted"


def test_program_that_only_prints_the_result_fails(grader):
    assert grader.items({"work.py": f"print('RMS:', {RMS:.4f})"})["rms"].status == "failed"


def test_incorrect_value_and_function_lose_points(grader):
    items = grade_edited(grader, ("GAIN * x", "GAIN + x"))
    assert (items["rms"].status, items["amplify"].status) == ("failed", "failed")


def test_value_that_follows_from_an_incorrect_one_is_pending(grader):
    items = grade_edited(grader, ("square(volts).mean()", "square(volts).sum()"))
    assert [items[name].status for name in ("rms", "peak", "noisy")] == ["failed", "passed", "needs_review"]


def test_solution_imports_a_support_module(tmp_path):
    files = {"given/constants.py": "def get_divisor():\n    return 2.4\n"}
    solution = [
        ("/ 2.4", "/ get_divisor()"),
        ("from helpers", "from constants import get_divisor\nfrom helpers"),
    ]
    path = write_assignment(
        tmp_path, files=files, solution=solution, rubric=[("data:", "support: given\ndata:")]
    )
    assert build_answer_key(load_assignment(path))["items"]["rms"]["answer"] == pytest.approx(RMS)


@pytest.mark.parametrize(
    ("answer", "result", "expected"),
    [
        ("x.std()", f"{VALUES.std()} + 0 * x.sum()", "failed"),
        (f"{VALUES.std()}", "x.std()", "passed"),
        ("x.std() * [1][int(x[0, 0] != 1.37)]", "x.std()", "passed"),
    ],
)
def test_key_without_hidden_data_gets_perturbed_data(tmp_path, answer, result, expected):
    rubric = RUBRIC.replace("solution: solution", "reference: key.py").partition("  - {id: peak")[0]
    key = f"def rms(inputs):\n    x = inputs.data['volts.csv']\n    return {answer}"
    program = f"import numpy as np\nx = np.loadtxt('volts.csv')\nprint('rms', {result})"
    with Grader(write_assignment(tmp_path, files={"key.py": key, "rubric.yaml": rubric})) as grader:
        assert grader.items({"work.py": program})["rms"].status == expected


def test_student_code_cannot_read_the_solution(grader):
    path = grader.worker.assignment.directory / "solution/work.py"
    program = f"import os\ntry:\n    os.open({str(path)!r}, os.O_RDONLY)\nexcept OSError:\n{{}}"
    indented = "".join(f"    {line}\n" for line in SOLUTION.splitlines())
    assert grader.items({"work.py": program.format(indented), **HELPERS})["rms"].status == "passed"


def test_collected_files_give_the_same_answer_key(grader, tmp_path):
    write_files(tmp_path, collect_assignment_files(grader.worker.assignment))
    key = build_answer_key(load_assignment(tmp_path / "rubric.yaml"))
    assert key["items"]["rms"]["answer"] == pytest.approx(RMS)
    assert not (tmp_path / ".numgrade").exists()


def test_notebook_solution_supplies_variables_and_functions_to_a_key(tmp_path):
    notebook = make_notebook(
        "%matplotlib inline\nimport numpy as np",
        "scale = lambda x, gain=2.5: gain * x",
        "peak = scale(np.loadtxt('volts.csv')).max()",
    )
    key = "from solution import scale\ndef low(inputs): return scale(inputs.data['volts.csv']).min()"
    items = "".join(
        f"  - {{id: {x}, title: T, points: 1, check: {{kind: scalar, answer: {x}}}}}\n"
        for x in ("peak", "low")
    )
    rubric = f"title: T\nsolution: s.ipynb\nreference: key.py\ndata: [volts.csv]\nitems:\n{items}"
    path = write_assignment(tmp_path, files={"s.ipynb": notebook, "key.py": key, "rubric.yaml": rubric})
    answers = [item["answer"] for item in build_answer_key(load_assignment(path))["items"].values()]
    assert answers == pytest.approx([2.5 * VALUES.max(), 2.5 * VALUES.min()])


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        (
            {"rubric": [("answer: rms", "answer: rsm")]},
            "line 5: `rsm` is not defined by the model solution. Did you mean `rms`?",
        ),
        ({"rubric": [("function: amplify", "function: amplfy")]}, "Did you mean `amplify`?"),
        ({"rubric": [("volts.max()", "volts.max(")]}, "line 6: `volts.max(` is not a Python expression"),
        ({"rubric": [("solution: solution", "solution: .")]}, "not the rubric's"),
        ({"rubric": [("solution: solution\n", "")]}, "the rubric has no `solution` or `reference`"),
        (
            {"solution": [("GAIN * x", "GAIN * y")]},
            "line 2: the model solution fails: work.py, line 8: NameError",
        ),
        ({"solution": [("np.random.seed(3)", "pass")]}, "line 7: `noisy` depends on unseeded random numbers"),
        (
            {"solution": [("    main()", "    main(); main()")]},
            "line 5: `rms` has no value in the model solution",
        ),
    ],
)
def test_unusable_solution_is_rejected_on_load(tmp_path, edits, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        load_assignment(write_assignment(tmp_path, **edits))
