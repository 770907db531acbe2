"""The real command, cut short while it runs a student's program."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from tests.support.doc_examples import write_assignment
from tests.support.grading import GRADE, read_reports, run_grade, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

TAG = "slow-student"
SLOW = f"""
import ctypes, os, time
os.fork()
ctypes.CDLL(None).prctl(15, b"{TAG}")  # PR_SET_NAME
time.sleep(0.7)
"""
FILES = {"s001/work.py": "print('root:', 2**0.5)", "s002/work.py": SLOW, "s003/work.py": "print(0.5)"}
CHECKS = {"runs": "{kind: runs, hidden_runs: false}", "root": "{kind: scalar, answer: root, labels: [root]}"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("faults")
    submissions = write_files(directory / "class", FILES)
    rubric = write_assignment(directory / "course", CHECKS, {"key.py": "def root(inputs): return 2**0.5"})
    arguments = [submissions, "--rubric", rubric, "--jobs", "1"]
    run_grade(*arguments, "--out", directory / "undisturbed")
    assert read_reports(directory / "undisturbed")["s001"]["score"] == 8
    return SimpleNamespace(arguments=arguments, undisturbed=directory / "undisturbed")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("only root can mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@contextlib.contextmanager
def start_grader(course, out):
    arguments = [*GRADE, *course.arguments, "--out", out]
    with subprocess.Popen(
        arguments,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # A shell that starts the tests in the background has them ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        try:
            yield grader
        finally:
            grader.kill()


def wait_for_slow_student(grader):
    """The processes below the grader, from its worker down, once the slow student's two have started."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and grader.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            processes = psutil.Process(grader.pid).children(recursive=True)
            if sum(process.name() == TAG for process in processes) == 2:
                return processes
        time.sleep(0.02)
    pytest.fail("the slow student's program never ran")


def find_surviving_processes(processes):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != "zombie"

    deadline = time.monotonic() + 10
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return list(filter(is_alive, processes))


def fill_disk(disk):
    with contextlib.suppress(OSError):
        (disk / "filler").write_bytes(bytes(9 << 20))


def assert_complete(course, out):
    assert read_reports(out) == read_reports(course.undisturbed)
    assert (out / "grades.csv").read_bytes() == (course.undisturbed / "grades.csv").read_bytes()
    assert list(out.rglob(".draft-*")) == []


def assert_stopped_cleanly_and_carries_on(course, out):
    assert read_reports(out) == {"s001": read_reports(course.undisturbed)["s001"]}
    evidence = out / "evidence/s001.msgpack"
    stored = evidence.stat().st_mtime_ns
    run_grade(*course.arguments, "--out", out)
    assert evidence.stat().st_mtime_ns == stored, "the finished submission ran again"
    assert_complete(course, out)


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 1), (os.kill, signal.SIGKILL, -9), (os.killpg, signal.SIGKILL, -9)],
    ids=["ctrl-c", "grader-killed", "grader-and-workers-killed"],
)
def test_an_ended_grader_leaves_whole_reports_and_no_process(course, tmp_path, send, number, status):
    with start_grader(course, tmp_path) as grader:
        processes = wait_for_slow_student(grader)
        send(grader.pid, number)
        assert "Traceback" not in grader.communicate(timeout=60)[0]
    assert grader.returncode == status
    assert find_surviving_processes(processes) == []
    assert_stopped_cleanly_and_carries_on(course, tmp_path)


def test_a_killed_worker_costs_nobody_a_report(course, tmp_path):
    with start_grader(course, tmp_path) as grader:
        processes = wait_for_slow_student(grader)
        processes[0].kill()
        output = grader.communicate(timeout=60)[0]
    assert grader.returncode == 0, output
    assert find_surviving_processes(processes) == []
    assert_complete(course, tmp_path)


def test_a_full_output_disk_stops_the_class(course, small_disk):
    with start_grader(course, small_disk / "out") as grader:
        processes = wait_for_slow_student(grader)
        fill_disk(small_disk)
        output = grader.communicate(timeout=60)[0]
    assert grader.returncode == 1
    assert "No space left" in output and "Traceback" not in output
    assert find_surviving_processes(processes) == []
    (small_disk / "filler").unlink()
    assert_stopped_cleanly_and_carries_on(course, small_disk / "out")


def test_a_full_workspace_disk_costs_no_points(course, small_disk, tmp_path):
    (small_disk / "filler").write_bytes(bytes((8 << 20) - (64 << 10)))
    run_grade(*course.arguments, "--out", tmp_path / "out", env=os.environ | {"TMPDIR": str(small_disk)})
    expected = read_reports(course.undisturbed)["s001"]["items"]
    for item, undisturbed in zip(read_reports(tmp_path / "out")["s001"]["items"], expected, strict=True):
        assert item["status"] in ("error", undisturbed["status"])
    run_grade(*course.arguments, "--out", tmp_path / "out")
    assert_complete(course, tmp_path / "out")


def test_two_graders_can_share_an_output_directory(course, tmp_path):
    with start_grader(course, tmp_path) as first, start_grader(course, tmp_path) as second:
        while first.poll() is None and second.poll() is None:
            read_reports(tmp_path)  # A reader never meets half a report.
            time.sleep(0.01)
        outputs = [grader.communicate(timeout=60)[0] for grader in (first, second)]
    assert (first.returncode, second.returncode) == (0, 0), outputs
    assert_complete(course, tmp_path)
