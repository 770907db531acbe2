"""Grades programs in the real sandbox, through the command or through one warm worker."""

import atexit
import functools
import json
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
lazy import nbformat

from autograder.execution.run_cache import open_run_cache
from autograder.grading.code_items import judge_code
from autograder.grading.grader import SubmissionGrader, make_starter_case
from autograder.grading.scoring import score_item
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.pipeline.worker import Worker
from autograder.rubric.load import load_assignment
from autograder.rubric.secret import get_secret_path
from autograder.sandbox import Sandbox
from tests.support.forked_command import run_forked_command

ROOT = Path(__file__).parents[2]
SOLUTION = (ROOT / "assignments/regression/solution/q3/regression.py").read_text()
GRADE = [sys.executable, "-m", "autograder"]
COMMAND_TIMEOUT_SECONDS = 900


def copy_assignment(rubric, directory, secret="a secret for tests"):
    """A copy of a rubric that still finds its files, so that no test makes or needs a real secret."""
    directory.mkdir(parents=True, exist_ok=True)
    for entry in rubric.parent.iterdir():
        if not entry.name.startswith(".") and entry != rubric and entry.name != "grades":
            (directory / entry.name).symlink_to(entry)
    copy = directory / rubric.name
    copy.write_bytes(rubric.read_bytes())
    get_secret_path(copy).parent.mkdir()
    get_secret_path(copy).write_text(secret)
    return copy


def apply_replacements(text, *replacements):
    """`text` with each (old, new) applied. An `old` that is not there is an error in the test."""
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new)
    return text


def make_notebook(*cells):
    return nbformat.writes(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    )


def encode_files(files):
    return {
        path: content if isinstance(content, bytes) else content.encode() for path, content in files.items()
    }


def write_files(directory, files):
    for path, content in encode_files(files).items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(content)
    return directory


def run_grade(*arguments, status=0, cwd=None, env=None):
    """Run `grade` in a process of its own, and assert its exit `status`. With `env`, start an interpreter."""
    arguments = list(map(str, arguments))
    if env is None:
        result = run_forked_command(arguments, cwd, COMMAND_TIMEOUT_SECONDS)
    else:
        options = {"capture_output": True, "text": True, "timeout": COMMAND_TIMEOUT_SECONDS}
        result = subprocess.run([*GRADE, *arguments], cwd=cwd, env=env, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def read_reports(out):
    return {path.stem: json.loads(path.read_text()) for path in sorted((out / "reports").glob("*.json"))}


@functools.cache
def get_shared_sandbox():
    """Return the sandbox that this process's tests share: a fork server takes most of a second to start."""
    sandbox = Sandbox()
    atexit.register(sandbox.close)
    return sandbox


class Grader:
    """In the main thread it grades in the shared sandbox. Any other `worker.sandbox` is closed on exit."""

    def __init__(self, rubric, **options):
        self.worker = Worker(load_assignment(rubric, **options), confined=True)
        if threading.current_thread() is threading.main_thread():
            self.worker.sandbox = get_shared_sandbox()
        self._starter = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.worker.sandbox is not get_shared_sandbox():
            self.worker.sandbox.close()

    def graded(self, files):
        """`files` may be the text of the regression program alone."""
        files = {"q3/regression.py": files} if isinstance(files, str) else files
        return self.worker.grade(Submission("s001", Identity(), encode_files(files))).graded

    def grade_item(self, item_id, files):
        """Grade one item alone, with only the runs that it needs."""
        assignment = self.worker.assignment
        cache = open_run_cache(assignment.rubric, self.worker.sandbox, confined=True)
        self._starter = self._starter or make_starter_case(assignment, cache)
        submission = Submission("s001", Identity(), encode_files(files))
        item = next(item for item in assignment.rubric.items if item.id == item_id)
        with np.errstate(all="ignore"):
            verdict = judge_code(SubmissionGrader(assignment, submission, cache, self._starter), item)
        return score_item(item, verdict, assignment.rubric.mistakes)

    def items(self, files):
        return {item.id: item for item in self.graded(files).report.items}
