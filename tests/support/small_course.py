"""A course of the test's own to damage, and a machine that offers no confinement."""

import re
import shutil
import sys

from autograder.rubric.secret import get_secret_path
from tests.support.grading import ROOT, SOLUTION, apply_replacements

KEY = "assignments/regression/key"
CORRECT = {"s001": SOLUTION, "s002": apply_replacements(SOLUTION, ("default_rng(541)", "default_rng(7)"))}

_WITHOUT_SECCOMP = """
import errno, os, sys, pyseccomp as seccomp
rules = seccomp.SyscallFilter(seccomp.ALLOW)
rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "seccomp")
rules.add_rule(seccomp.ERRNO(errno.EINVAL), "prctl", seccomp.Arg(0, seccomp.EQ, 22))  # PR_SET_SECCOMP
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""


def make_course(directory, secret="a secret for tests", **limits):
    """The default assignment, copied and not linked, so that nothing can reach the checkout through it."""
    shutil.copytree(
        ROOT / "assignments/regression", directory / "assignments/regression", ignore=_list_ignored_names
    )
    text = (ROOT / "rubric.yaml").read_text(encoding="utf-8")
    for name, value in limits.items():
        text, found = re.subn(rf"\b{name}: \d+", f"{name}: {value}", text)
        assert found == 1, name
    rubric = directory / "rubric.yaml"
    rubric.write_text(text, encoding="utf-8")
    get_secret_path(rubric).parent.mkdir()
    get_secret_path(rubric).write_text(secret)
    return rubric


def _list_ignored_names(_directory, _names):
    return ["samples", "__pycache__"]


def as_class(programs):
    return {f"{student}/q3/regression.py": program for student, program in programs.items()}


def without_seccomp(arguments):
    return [sys.executable, "-c", _WITHOUT_SECCOMP, *map(str, arguments)]
