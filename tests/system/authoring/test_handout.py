"""`grade handout`, and `grade check` in its unpacked zip."""

import os
import zipfile

import pytest

from autograder.authoring.handout import build_handout
from autograder.model.errors import UsageError
from autograder.rubric.load import load_assignment
from tests.support.doc_examples import write_assignment
from tests.support.grading import run_grade, write_files

CHECKS = {
    "shown": "{kind: pytest, path: public.py, public: true}",
    "concealed": "{kind: pytest, path: private.py}",
    "compared": "{kind: call, function: apply, arguments: draw}",
    "style": "{kind: source, function: apply, forbid: [loop], only_if: compared}",
}
FILES = {
    "key.py": "def draw(inputs, rng): return abs, -27182\ndef apply(f, x): return f(x)",
    "public.py": "def test_it(submission): assert submission.call('apply', abs, -2) == 2",
    "private.py": "def test_it(submission): assert submission.call('apply', abs, 31415) == 31415",
    "starter/work.py": "def apply(f, x): ...",
    "points.csv": "1.5,2.5\n3.5,4.5\n",
}
# This removes what Windows lacks, in `grade check` and in each process that it starts.
WITHOUT_UNIX = """
import os, signal, subprocess, sys
sys.modules.update(dict.fromkeys("fcntl resource pwd grp termios pyseccomp py_landlock".split()))
for module, names in ((os, "fork register_at_fork pread killpg"), (signal, "setitimer SIGPROF SIGVTALRM")):
    for name in names.split():
        delattr(module, name)
"""


def write_course(directory, checks=CHECKS, **files):
    rubric = write_assignment(directory, checks, FILES | files)
    rubric.write_text(rubric.read_text() + "starter: starter\ndata: [points.csv]\n")
    return rubric


def test_students_check_their_work_without_a_sandbox(tmp_path):
    run_grade("handout", cwd=write_course(tmp_path / "course").parent)
    with zipfile.ZipFile(tmp_path / "course/handout.zip") as archive:
        text = "\n".join(name + archive.read(name).decode() for name in archive.namelist())
        archive.extractall(work := tmp_path / "work")
    private_texts = ["27182", "31415", "a secret for tests", "key.py", "private", "concealed", "Halved"]
    assert [private_text for private_text in private_texts if private_text in text] == []

    site = write_files(tmp_path / "site", {"sitecustomize.py": WITHOUT_UNIX})
    options = {"cwd": work, "env": os.environ | {"PYTHONPATH": str(site)}}
    (work / "work.py").write_text("open('points.csv')\ndef apply(f, x): return f(x)")
    assert "4 of 4 checks pass" in run_grade("check", **options).stdout
    (work / "work.py").unlink()
    (work / "Work (1).py").write_text("def apply(f, x):\n    for _ in 'a': return x\n1 / 0")
    stdout = run_grade("check", status=1, **options).stdout
    for message in ("0 of 4", "handed in as", "ZeroDivisionError", "assert -2 == 2", "uses `loop`"):
        assert message in stdout


@pytest.mark.parametrize(
    ("checks", "files", "message"),
    [
        (CHECKS, {"starter/copy.py": FILES["key.py"]}, "copy of key.py"),
        (CHECKS, {"starter/notes.txt": "a secret for tests"}, "secret"),
        (CHECKS, {"starter/work.py": "### BEGIN SOLUTION"}, "holds a solution"),
        (CHECKS, {"public.py": "def test_it(submission): submission.reference"}, "reference module"),
        (CHECKS | {"concealed": "{kind: pytest, path: public.py}"}, {}, "move the hidden tests"),
    ],
)
def test_handout_that_would_leak_is_refused(tmp_path, checks, files, message):
    with pytest.raises(UsageError, match=message):
        build_handout(load_assignment(write_course(tmp_path, checks, **files)))
