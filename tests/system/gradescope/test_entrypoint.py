"""The zip's own `run_autograder`, with the real sandbox."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from autograder.platforms.gradescope.container_sandbox import DEFAULT_CONTAINER_MB, read_container_mb
from autograder.platforms.gradescope.results import AWAITING
from tests.support.doc_examples import write_assignment
from tests.support.gradescope_container import Container, index_tests_by_id
from tests.support.grading import ROOT, SOLUTION, apply_replacements, read_reports, run_grade
from tests.support.remote_sandbox import wait_until
from tests.support.small_course import KEY, make_course, without_seccomp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

PROGRAM = "q3/regression.py"
INCORRECT_PROGRAM = apply_replacements(SOLUTION, ('"coeff.txt", best[0]', '"coeff.txt", best[0][::-1]'))


@pytest.fixture(scope="module")
def upload(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    run_grade("gradescope", "--rubric", make_course(directory, seconds=4, memory_mb=1024), cwd=directory)
    return directory / "autograder.zip"


@pytest.fixture(scope="module")
def incorrect_container(upload, tmp_path_factory):
    container = Container(
        upload, tmp_path_factory.mktemp("wrong"), {PROGRAM: INCORRECT_PROGRAM, "q1/q1.pdf": "a scan"}
    )
    container.run()
    return container


def is_awaiting(test):
    return test["name"].startswith(AWAITING) and test["status"] != "failed" and test["score"] == 0


def get_visible_results(results):
    return results["output"], [test for test in results["tests"] if test["visibility"] == "visible"]


def test_scores_equal_those_of_the_grade_command(upload, tmp_path):
    """One sample of each form. benchmarks/gradescope_rootfs.py compares the whole class."""
    samples = sorted((ROOT / "submissions").glob("s[0-9]*"), reverse=True)
    entries = {(entry.suffix, any(entry.rglob("*.ipynb"))): entry for entry in samples}.values()
    (tmp_path / "class").mkdir()
    for entry in entries:
        entry.copy_into(tmp_path / "class")
    rubric = upload.with_name("rubric.yaml")
    run_grade(tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "grades", "--jobs", "1")
    reports = read_reports(tmp_path / "grades")
    assert len(entries) == len(reports) >= 2
    for entry in entries:
        results = Container(upload, tmp_path / entry.stem, entry).run()
        report = reports[entry.stem]
        local_scores = {i["id"]: (i["status"], i["score"] or 0) for i in report["items"] if not i["manual"]}
        container_scores = {
            name: (test["extra_data"]["status"], test["score"])
            for name, test in index_tests_by_id(results).items()
        }
        assert (container_scores, results["score"]) == (local_scores, report["score"]), entry.name


def test_automatic_items_are_tests_and_pending_ones_await_a_ta(incorrect_container):
    tests = index_tests_by_id(incorrect_container.read_results())
    assert sum(test["max_score"] for test in tests.values()) == 69 and "q1.proof" not in tests
    assert (tests["q3.fit"]["status"], tests["q3.fit"]["score"]) == ("passed", 6)
    assert (tests["q3.coeff"]["status"], tests["q3.coeff"]["score"]) == ("failed", 6)
    assert is_awaiting(tests["q1.weight"]) and not is_awaiting(tests["q3.fit"])


def test_resubmitting_shows_nothing_of_the_answer(upload, incorrect_container, tmp_path):
    correct_results = Container(upload, tmp_path, {PROGRAM: SOLUTION, "q1/q1.pdf": "a scan"}).run()
    assert correct_results["score"] > incorrect_container.read_results()["score"]
    assert get_visible_results(correct_results) == get_visible_results(incorrect_container.read_results())
    later = {
        name
        for name, test in index_tests_by_id(correct_results).items()
        if test["visibility"] == "after_published"
    }
    assert index_tests_by_id(correct_results).keys() - later == {"files", "q3.runs"}


def test_expected_values_go_to_staff_alone(incorrect_container):
    (line,) = (line for line in incorrect_container.stdout.splitlines() if line.startswith("q3.coeff:"))
    expected = json.loads(line[line.index("{") :])["expected"]
    assert not any(
        f"{abs(weight):.9f}"[:5] in json.dumps(incorrect_container.read_results()) for weight in expected
    )
    assert incorrect_container.read_results()["stdout_visibility"] == "hidden"
    assert all(
        (incorrect_container.root / name).stat().st_mode & 0o077 == 0 for name in ("source", "results")
    )


def test_a_program_cannot_reach_the_container_and_its_text_is_inert(upload, tmp_path):
    program = rf"""
import os
for path in ("results/results.json", "run_autograder", "source/assignment/.numgrade/secret"):
    for mode in (os.O_RDONLY, os.O_WRONLY):
        try:
            os.open("{tmp_path}/" + path, mode)
        except OSError:
            continue
        raise SystemExit("got in")
raise ValueError("<img src=x>\0\x1b[2J\ud800")
"""
    container = Container(upload, tmp_path, {PROGRAM: program})
    results = container.run()
    runs = index_tests_by_id(results)["q3.runs"]
    assert "ValueError: <img src=x>" in runs["output"] and runs["output"].isprintable()
    assert "\x1b" not in container.stdout
    assert {runs["output_format"], results["output_format"], results["test_name_format"]} == {"text"}


def test_the_deadline_keeps_what_was_finished(upload, tmp_path):
    container = Container(upload, tmp_path, {PROGRAM: "import time; time.sleep(60)"})

    def has_first_score():
        return (tmp_path / "results/results.json").exists() and container.read_results()["score"] > 0

    with subprocess.Popen(
        container.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as entrypoint:
        assert wait_until(has_first_score, timeout_seconds=120)
        (timeout_process,) = psutil.Process(entrypoint.pid).children()
        assert "540" in timeout_process.cmdline()
        timeout_process.send_signal(signal.SIGALRM)  # This is how `timeout` learns that its time is up.
    tests = index_tests_by_id(container.read_results())
    assert entrypoint.returncode == 0
    assert tests["files"]["score"] > 0
    assert is_awaiting(tests["q3.runs"]) and "stopped before" in tests["q3.runs"]["output"]


def test_a_program_too_large_for_the_container_is_stopped_and_loses_no_points(upload, tmp_path):
    if read_container_mb() > DEFAULT_CONTAINER_MB:
        pytest.skip("the tests run in a container that is larger than Gradescope's default")
    tests = index_tests_by_id(
        Container(upload, tmp_path, {PROGRAM: f"kept = b'x' * 600 * 2**20\n{SOLUTION}"}).run()
    )
    assert is_awaiting(tests["q3.runs"]) and "more memory than this container" in tests["q3.runs"]["output"]
    assert "failed" not in {test["status"] for name, test in tests.items() if name.startswith("q3.")}
    assert tests["files"]["status"] == "failed"


def test_program_error_is_not_attributed_to_the_container(upload, tmp_path):
    tests = index_tests_by_id(Container(upload, tmp_path, {PROGRAM: f"unless True: pass\n{SOLUTION}"}).run())
    assert not is_awaiting(tests["q3.runs"]) and not is_awaiting(tests["q3.fit"])
    assert "Error" in tests["q3.runs"]["output"]


@pytest.mark.parametrize("need", ["b'x' * 600 * 2**20", "bytes(2000 * 2**20)"])
def test_a_call_too_large_for_the_container_loses_no_points(need, tmp_path):
    if read_container_mb() > DEFAULT_CONTAINER_MB:
        pytest.skip("the tests run in a container that is larger than Gradescope's default")
    key = "def none(inputs, rng): return ()\ndef one(): return 1"
    check = "{kind: call, function: one, arguments: none, calls: 1}"
    rubric = write_assignment(tmp_path / "course", {"one": check}, {"key.py": key})
    rubric.write_text(apply_replacements(rubric.read_text(), ("seconds: 10", "seconds: 10, memory_mb: 4096")))
    run_grade("gradescope", cwd=rubric.parent)
    program = {"work.py": f"def one():\n    kept = {need}\n    return 1"}
    results = Container(rubric.with_name("autograder.zip"), tmp_path / "container", program).run()
    assert is_awaiting(index_tests_by_id(results)["one"])


def test_container_without_seccomp_runs_nothing_and_reports_it(upload, tmp_path):
    container = Container(upload, tmp_path, {PROGRAM: f"open('{tmp_path}/ran', 'w')"})
    results = container.run(without_seccomp(container.command))
    assert "cannot be confined" in results["output"]
    assert results["tests"] and all(map(is_awaiting, results["tests"]))
    assert not (tmp_path / "ran").exists()


def test_an_autograder_that_cannot_start_says_so(upload, tmp_path):
    container = Container(upload, tmp_path, {PROGRAM: SOLUTION})
    (tmp_path / "source/assignment" / KEY / "__init__.py").write_text("raise RuntimeError('a mistake')")
    results = container.run()
    assert "no fault of yours" in results["output"] and results["output_format"] == "text"
    assert "a mistake" in container.stdout and "a mistake" not in json.dumps(results)
