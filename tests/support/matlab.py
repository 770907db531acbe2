"""Grades the MATLAB samples of the bundled assignments, and their Python equivalents."""

import pytest
import yaml

from autograder.guest.octave.installation import OCTAVE_PACKAGE, find_octave
from autograder.rubric.contents import read_directory_files
from tests.support.grading import ROOT, apply_replacements

requires_octave = pytest.mark.skipif(not find_octave(), reason=f"needs {OCTAVE_PACKAGE}")

# For the mistakes that no Python sample makes: a file of the model solution, and its edits.
SOLUTION_EDITS = {
    "mean-for-sum": ("subspace.py", [("** 2):.4f", "** 2) / X.size:.4f")]),
    "wrong-divisor": ("faces.py", [("np.mean(rates)", "sum(rates) / 64")]),
    "worst-parameter-chosen": ("faces.py", [("argmin", "argmax")]),
}


def read_sample_labels(assignment):
    """Return the expected mistake by sample and item id."""
    return yaml.safe_load((ROOT / "assignments" / assignment / "matlab-labels.yaml").read_text())


def read_sample(assignment, sample):
    return read_directory_files(ROOT / "assignments" / assignment / "matlab-samples" / sample)


def read_python_equivalent(assignment, sample):
    """Return the files of a Python submission with the same mistake as the MATLAB `sample`, or with none."""
    directory, mistake = ROOT / "assignments" / assignment, sample.partition("-")[2]
    if sample.startswith("c"):
        return read_directory_files(directory / "samples/c01-flat")
    if mistake not in SOLUTION_EDITS:
        return read_directory_files(min((directory / "samples").glob(f"w??-{mistake}")))
    files, (path, edits) = read_directory_files(directory / "solution"), SOLUTION_EDITS[mistake]
    return files | {path: apply_replacements(files[path].decode(), *edits).encode()}


def list_verdicts(items):
    """Return the status, score and mistake of each of `items`, by item id."""
    return {item.id: (item.status, item.score, item.mistake) for item in items.values()}


def list_failures(items):
    """Return the mistake or status of each automatic item in `items` that did not pass."""
    return {i.id: i.mistake or i.status for i in items.values() if i.status != "passed" and not i.manual}
