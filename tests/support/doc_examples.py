"""Assignments for tests: the examples in the author docs, and small generated ones."""

import re
import textwrap

from autograder.rubric.secret import get_secret_path
from tests.support.grading import ROOT, write_files

PAGES = ROOT / "docs/author"
_RUBRIC_HEADER = """\
title: Test
reference: key.py
files:
  program: {path: work.py, role: program}
limits: {seconds: 10}
mistakes: {halved: Halved., shifted: Shifted., rare: Rare.}
items:
"""


def read_doc_examples(page):
    """Return the text of each file that the code blocks of `page` define, by path."""
    files = {}
    for path, text in re.findall(
        r"(?ms)^```(?:yaml|python|text) *(\S*)\n(.*?)^```", (PAGES / page).read_text()
    ):
        assert path, f"This example names no file:\n{text}"
        files[path] = files.get(path, "") + text
    return files


def write_assignment(directory, checks, files):
    """Write `files` and a rubric with a 4-point item for each of `checks`, and return its path."""
    items = [
        f"  - {{id: {name}, title: T, points: 4, check: {check}, partial_credit: {{halved: 0.5}}}}\n"
        for name, check in checks.items()
    ]
    files = {"key.py": "", "rubric.yaml": _RUBRIC_HEADER + "".join(items)} | files
    write_files(directory, {path: textwrap.dedent(text) for path, text in files.items()})
    get_secret_path(directory / "rubric.yaml").parent.mkdir()
    get_secret_path(directory / "rubric.yaml").write_text("a secret for tests")
    return directory / "rubric.yaml"
