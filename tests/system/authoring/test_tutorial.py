import os
import re
import shlex
import subprocess
import zipfile

import numpy as np
import pytest

from tests.support.doc_examples import PAGES
from tests.support.gradescope_container import Container, index_tests_by_id
from tests.support.grading import GRADE, Grader, apply_replacements, read_reports, run_grade, write_files

BLOCK = re.compile(r"(?ms)^```(console|yaml|python|text) *(\S*)\n(.*?)^```")


def run_commands(console, directory):
    """Return the actual and the documented output of the commands in `console`."""
    prompt = re.compile(r"(?m)^\$ (.*)\n")
    script = "\n".join([f'grade() {{ {shlex.join(GRADE)} "$@"; }}', *prompt.findall(console)])
    options = {"cwd": directory, "env": os.environ | {"COLUMNS": "80"}, "timeout": 900}
    result = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout, prompt.sub("", console)


def follow_tutorial(page, directory):
    """Write the files and run the commands of `page` in order. Return the outputs of each console block."""
    write_files(directory, {".numgrade/secret": "a secret for tests"})
    outputs = []
    for language, path, text in BLOCK.findall((PAGES / page).read_text()):
        if language == "console":
            outputs.append(run_commands(text, directory))
        else:
            write_files(directory, {path: text})
    return outputs


def assert_documented_outputs(outputs):
    assert outputs
    for actual_output, documented_output in outputs:
        assert actual_output.split() == documented_output.split()


@pytest.fixture(scope="module")
def completed_tutorial(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tutorial")
    return directory, follow_tutorial("tutorial.md", directory)


def test_the_commands_print_what_the_page_shows(completed_tutorial):
    assert_documented_outputs(completed_tutorial[1])


def test_random_data_tutorial_prints_what_the_page_shows_within_100_lines(tmp_path):
    assert_documented_outputs(follow_tutorial("random-data.md", tmp_path))
    assert sum((tmp_path / name).read_text().count("\n") for name in ("rubric.yaml", "key.py")) <= 100


def test_correct_solution_gets_full_score_and_mistake_is_identified(completed_tutorial):
    directory, _ = completed_tutorial
    correct_report, incorrect_report = read_reports(directory / "grades").values()
    assert correct_report["score"] == correct_report["max_score"]
    mistakes = {item["id"]: item["mistake"] for item in incorrect_report["items"] if item["mistake"]}
    assert mistakes == {"state": "sigma-for-variance"}


def test_zip_contains_the_documented_rubric(completed_tutorial):
    directory, _ = completed_tutorial
    with zipfile.ZipFile(directory / "autograder.zip") as upload:
        assert upload.read("assignment/rubric.yaml") == (directory / "rubric.yaml").read_bytes()
        assert upload.read("assignment/solution.py") == (directory / "solution.py").read_bytes()


def test_rubric_without_a_key_grades_on_gradescope(tmp_path):
    files = {path: text for _, path, text in reversed(BLOCK.findall((PAGES / "tutorial.md").read_text()))}
    course = write_files(
        tmp_path / "course", {x: files[x] for x in ("rubric.yaml", "solution.py", "track.csv")}
    )
    run_grade("gradescope", cwd=course)
    container = Container(
        course / "autograder.zip", tmp_path / "container", {"work.py": files["solution.py"]}
    )
    assert index_tests_by_id(container.run())["state"]["score"] == 3


@pytest.fixture(scope="module")
def grade_edited_solution(completed_tutorial):
    """The items of the page's solution, with some (old, new) changes."""
    with Grader(completed_tutorial[0] / "rubric.yaml") as grader:
        solution = (completed_tutorial[0] / "solution.py").read_text()
        yield lambda *changes: grader.items({"any_name.py": apply_replacements(solution, *changes)})


def test_a_column_vector_is_accepted(grade_edited_solution):
    items = grade_edited_solution(("F @ x,", "F @ x.reshape(2, 1),"), ("append(x)", "append(x.ravel())"))
    assert {name for name, item in items.items() if item.status != "passed"} == {"discussion"}


def test_hardcoded_covariance_earns_nothing(grade_edited_solution):
    items = grade_edited_solution(
        ("x, P = kalman_step(x, P, measured, dt, q=0.3, r=0.8**2)", "x = np.array([measured, 0])"),
        ('"covariance:", P,', '"covariance:", [[0.374265, 0.233568], [0.233568, 0.379418]],'),
    )
    assert items["covariance"].status == "failed"


def test_incorrect_curve_with_initial_point_fails_and_is_reported(grade_edited_solution):
    items = grade_edited_solution(
        ("plot(t, states,", "plot([0, *t], np.array([[0, 0], *states]) * [1.2, 1],")
    )
    position = items["position"]
    assert (position.status, items["velocity"].status) == ("failed", "passed")
    assert position.staff.found[-1] == pytest.approx(np.multiply(position.staff.expected[-1], [1, 1.2]))
