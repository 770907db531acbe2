"""A real scheduler and two workers, on loopback."""

import json
import subprocess
import sys

import pytest

from tests.support.grading import GRADE, ROOT, read_reports, run_grade, write_files
from tests.support.remote_sandbox import wait_until
from tests.support.small_course import as_class

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SAMPLES = ("s003", "s004")  # A script with an answer sheet, and a notebook.


@pytest.fixture
def cluster(tmp_path):
    def start_dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    processes, file = [], tmp_path / "scheduler.json"
    try:
        start_dask("scheduler", "--port", "0", "--scheduler-file", file)
        assert wait_until(lambda: file.exists() and file.read_text().endswith("}"), 120)
        address = json.loads(file.read_text())["address"]
        for name in "ab":
            start_dask(
                "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path / name
            )
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_reports_equal_the_local_ones_even_when_a_worker_is_killed(rubric, cluster, tmp_path):
    address, workers = cluster
    submissions = write_files(tmp_path / "class", as_class({f"t{n}": f"print({n})" for n in range(8)}))
    for student in SAMPLES:
        (ROOT / "submissions" / student).copy_into(submissions)
    arguments = [submissions, "--rubric", rubric, "--out"]
    run_grade(*arguments, tmp_path / "local", "--jobs", 1)
    grading = subprocess.Popen([*GRADE, *arguments, tmp_path / "remote", "--scheduler", address])
    try:
        assert wait_until(lambda: any((tmp_path / "remote/reports").glob("*.json")) or grading.poll(), 120)
        workers[0].kill()
        assert grading.wait(300) == 0
    finally:
        grading.kill()
    assert read_reports(tmp_path / "remote") == read_reports(tmp_path / "local")
    assert not list((tmp_path / "b").rglob("secret"))
    assert "ran 0 of" in run_grade(*arguments, tmp_path / "remote", "--scheduler", address).stdout
