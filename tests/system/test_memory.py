"""The grader lets go of each submission before it takes the next."""

import os
import subprocess

from tests.support.doc_examples import write_assignment
from tests.support.grading import GRADE, read_reports, write_files


def measure_peak_mb(rubric, directory, students):
    files = {"work.py": "print(1)", "scan.bin": bytes(10 << 20)}
    for number in range(students):
        write_files(directory / f"class/s{number:03}", files)
    command = [*GRADE, directory / "class", "--rubric", rubric, "--out", directory / "grades", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        usage = os.wait4(process.pid, 0)[2]
    assert len(read_reports(directory / "grades")) == students
    return usage.ru_maxrss >> 10


def test_memory_does_not_grow_with_the_class(tmp_path):
    rubric = write_assignment(tmp_path / "course", {"runs": "{kind: runs, hidden_runs: false}"}, {})
    assert (
        measure_peak_mb(rubric, tmp_path / "large", 20) < measure_peak_mb(rubric, tmp_path / "small", 4) + 80
    )
