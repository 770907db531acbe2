"""Errors of the rubric's code, and of the machine."""

import subprocess
import sys

import pytest

from tests.support.grading import GRADE, read_reports, run_grade, write_files
from tests.support.small_course import CORRECT, KEY, as_class, make_course, without_seccomp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

FAILS_ON_ONE_PROGRAM = """
_method = judge_method
def judge_method(case):
    if b"default_rng(541)" in case.submission.files["q3/regression.py"]:
        raise ZeroDivisionError("a bug in the key")
    return _method(case)
"""


@pytest.fixture
def arguments(tmp_path):
    submissions = write_files(tmp_path / "class", as_class(CORRECT))
    return [
        submissions,
        "--rubric",
        make_course(tmp_path / "course"),
        "--out",
        tmp_path / "out",
        "--jobs",
        "1",
    ]


def test_an_error_in_the_reference_marks_one_item_and_the_class_goes_on(arguments, tmp_path):
    with open(tmp_path / "course" / KEY / "__init__.py", "a") as module:
        module.write(FAILS_ON_ONE_PROGRAM)
    run_grade(*arguments)
    reports = read_reports(tmp_path / "out")
    affected, unaffected = ({item["id"]: item for item in reports[student]["items"]} for student in CORRECT)
    error = affected.pop("q3.method")
    assert (error["status"], error["score"]) == ("error", None)
    assert "a bug in the key" in error["staff"]["note"] and "bug" not in error["feedback"]
    assert unaffected.pop("q3.method")["status"] == affected["q3.coeff"]["status"] == "passed"
    assert [item["status"] for item in affected.values()] == [item["status"] for item in unaffected.values()]
    assert all(report["sandboxed"] for report in reports.values())


def test_a_machine_without_a_boundary_is_refused_unless_each_report_says_so(arguments, tmp_path):
    refused = subprocess.run(without_seccomp([*GRADE, *arguments]), capture_output=True, text=True)
    assert refused.returncode == 2
    assert all(words in refused.stderr for words in ("cannot be confined", "container image", "WSL2"))
    assert not (tmp_path / "out").exists()

    subprocess.run(without_seccomp([*GRADE, *arguments, "--no-sandbox"]), capture_output=True, check=True)
    reports = read_reports(tmp_path / "out")
    assert {student: report["sandboxed"] for student, report in reports.items()} == dict.fromkeys(
        CORRECT, False
    )
    assert all(report["score"] > 0 for report in reports.values())
