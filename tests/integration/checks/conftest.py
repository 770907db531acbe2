"""The assignment of docs/author/checks.md, with a few more items."""

import pytest

from tests.support.doc_examples import read_doc_examples
from tests.support.grading import Grader, apply_replacements, write_files

OUTPUTS = "".join(
    f"  {suffix}: {{path: out.{suffix}, role: output}}\n" for suffix in ("txt", "npy", "mat", "png")
)
MORE = {
    "sorted": "{kind: array, answer: centre, any_order: true}",
    "extremes": "{kind: numbers, answer: lengths, labels: [length, shortest, longest]}",
    "along": "{kind: direction, answer: axis, any_length: true}",
    "repeated": "{kind: eigenpairs, answer: repeated}",
    "frame": "{kind: subspace, answer: plane, orthonormal: true, labels: [frame]}",
    "ascending": "{kind: polynomial, answer: parabola, interval: [-5, 5], order: ascending, labels: [w]}",
    "unproven": "{kind: band, answer: resampled, false_rejection: 0.001, labels: [resampled]}",
    "txt": "{kind: file, file: txt, answer: spread}",
    "npy": "{kind: file, file: npy, answer: centre}",
    "mat": "{kind: file, file: mat, answer: centre, variable: m}",
    "png": "{kind: file, file: png, answer: size, hidden_runs: false}",
    "spectrum": "{kind: array, answer: spectrum, labels: [dft]}",
    "spectrum_txt": "{kind: file, file: txt, answer: spectrum}",
    "spectrum_npy": "{kind: file, file: npy, answer: spectrum}",
    "untested": "{kind: scalar, answer: spread, labels: [spread], hidden_runs: false}",
    "constant": "{kind: scalar, answer: constant}",
}
KEY = """
def repeated(inputs):
    return np.linalg.eigh(np.eye(3) + np.outer(axis(inputs), axis(inputs)))

def constant(inputs):
    return np.log(7)

def size(inputs):
    return [30, 20]

def spectrum(inputs):
    return np.fft.fft(cloud(inputs)[:, 0])
"""
START = """\
import matplotlib.pyplot as plt
import numpy as np

P = np.loadtxt("cloud.csv", delimiter=",")
x, y, z = P.T
"""


@pytest.fixture(scope="module")
def verdict(tmp_path_factory):
    """An item's mistake, or else its status, for a program that starts by loading the points."""
    files = read_doc_examples("checks.md")
    files["rubric.yaml"] = apply_replacements(files["rubric.yaml"], ("files:\n", f"files:\n{OUTPUTS}"))
    files["rubric.yaml"] += "".join(
        f"  - {{id: {name}, title: T, points: 2, check: {check}}}\n" for name, check in MORE.items()
    )
    files["key.py"] += KEY
    files[".numgrade/secret"] = "a secret for tests"
    rubric = write_files(tmp_path_factory.mktemp("checks"), files) / "rubric.yaml"
    with Grader(rubric) as grader:

        def get_outcome(item_id, code, **others):
            item = grader.grade_item(item_id, {"cloud.py": START + code} | others)
            return item.mistake or item.status.replace("needs_review", "pending")

        yield get_outcome
