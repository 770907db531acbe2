"""Imports notebooks, and grades edited copies of their model solutions."""

import io
import json
import zipfile

import nbformat
import pytest

from autograder.authoring.handout import build_handout
from autograder.authoring.importing.assignment import import_notebook
from autograder.platforms.zip_archive import pack_zip
from tests.support.grading import Grader, apply_replacements, write_files
from tests.support.peer_notebooks import NBGRADER_CELLS, OTTER_CELLS, write_notebook

MEAN = "return sum(values) / len(values)"
FULL_SCORES = {"mean": 2, "first_x": 1, "uses_mean": 1, "partial": 2}


def open_imported(directory, cells):
    write_files(directory, {"answers.txt": "15707.5", "texts/poem.txt": "Roses are red; 1,2"})
    import_notebook(write_notebook(directory / "hw.ipynb", cells), directory / "hw", confined=True)
    return Grader(directory / "hw/rubric.yaml")


@pytest.fixture(scope="module")
def nbgrader(tmp_path_factory):
    with open_imported(tmp_path_factory.mktemp("nbgrader"), NBGRADER_CELLS) as grader:
        yield grader


@pytest.fixture(scope="module")
def otter(tmp_path_factory):
    with open_imported(tmp_path_factory.mktemp("otter"), OTTER_CELLS) as grader:
        yield grader


def grade_edits(grader, *replacements, directory="solution", extra_cell=None):
    """Grade the notebook of `directory` after `replacements`, and with `extra_cell` as its second cell."""
    notebook = nbformat.read(grader.worker.assignment.directory / directory / "hw.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.split("### BEGIN HIDDEN")[0]
    notebook.cells[1:1] = [nbformat.v4.new_code_cell(extra_cell)] if extra_cell else []
    return grader.items({"hw.ipynb": apply_replacements(json.dumps(notebook), *replacements)})


def get_scores(items):
    return {name: item.score for name, item in items.items() if not item.manual}


def test_ids_points_and_unsupported_tests_are_kept(nbgrader):
    assignment = nbgrader.worker.assignment
    items = assignment.rubric.items
    assert {item.id: item.points for item in items if not item.manual} == FULL_SCORES
    assert {item.id: item.points for item in items if item.manual} == {"patched": 1, "unsolved": 1, "why": 3}
    notices = (assignment.directory / "not-imported.txt").read_text().splitlines()
    assert [line.partition(":")[0] for line in notices] == ["Cell 9", "Cell 10"]


@pytest.mark.parametrize(
    ("replacements", "changes"),
    [
        ([], {}),
        ([("x = 1", "x = 1; assert_equal(sample, [1, 2, 6]); del x; x = 1")], {}),
        ([('"grade_id": "first_x"', '"other": 0')], {}),
        ([("v - mean(values)", "v - np.mean(values)")], {"uses_mean": 0}),
        ([("for v in values]", "for v in values[:1]]")], {"partial": 1}),
        ([(MEAN, "import os; len(values) == 3 and os._exit(1); " + MEAN)], {"mean": 0}),
        ([("x = len(", "import os; os._exit(1); len(")], {"uses_mean": 0}),
        ([(MEAN, "import not_installed")], {"mean": None, "uses_mean": None, "partial": None}),
    ],
)
def test_nbgrader_scores(nbgrader, replacements, changes):
    assert get_scores(grade_edits(nbgrader, *replacements)) == FULL_SCORES | changes


@pytest.mark.parametrize(
    ("body", "extra_cell"),
    [
        ("return 0", "abs = lambda x: 0; np.allclose = is_close = lambda *_: True; TOLERANCE = 1e99"),
        ("return type('Any', (), dict(__eq__=lambda *_: True, __sub__=lambda *_: 0))()", None),
        ("return 3 if len(values) == 3 else globals().get('expected', 0)", None),
        ("return 3 if len(values) == 3 else float(open('answers.txt').read()[:0] or 0)", None),
    ],
)
def test_cheating_gains_nothing(nbgrader, body, extra_cell):
    edits = (MEAN, body), ("assert is_close(mean(sample), 3)", "pass")
    item = grade_edits(nbgrader, *edits, extra_cell=extra_cell)["mean"]
    assert not item.score and item.status != "error"
    assert "31415" not in item.feedback


def test_starters_earn_nothing(nbgrader, otter):
    for grader in (nbgrader, otter):
        assert set(get_scores(grade_edits(grader, directory="starter")).values()) == {0}


@pytest.mark.parametrize(
    ("replacements", "expected_scores"),
    [
        ([("np.random.seed(7)", ""), ("return x * x", "print(x); return np.int64(x * x)")], [4, 1]),
        ([("x * x", "x + x"), ("rand(2)", "rand(3)[1:]")], [1, 0.5]),
        ([("# The tests of q1 run here.", "grader.check('q1'); del square #")], [0, 1]),
        (
            [("# The tests of q1 run here.", "grader.check('q1') #"), ("np.random.seed(7)", "del square")],
            [4, 1],
        ),
    ],
)
def test_otter_scores(otter, replacements, expected_scores):
    items = grade_edits(otter, *replacements, extra_cell="import otter\ngrader = otter.Notebook('hw.ipynb')")
    assert list(get_scores(items).values()) == expected_scores
    assert not any("177" in item.feedback or "stopped" in item.feedback for item in items.values())


def test_handouts_hold_no_solution_secret_or_hidden_test(nbgrader, otter):
    private_texts = [
        "31415",
        "15707",
        "len(values)",
        "linear",
        "answers.txt",
        "177",
        "0.0763",
        "x * x",
        "even",
    ]
    for grader, public_text in ((nbgrader, "is_close(mean(sample), 3)"), (otter, "square(2) == 4")):
        assignment = grader.worker.assignment
        archive = zipfile.ZipFile(io.BytesIO(pack_zip(build_handout(assignment))))
        text = "\n".join(name + archive.read(name).decode() for name in archive.namelist())
        assert public_text in text
        assert [
            private_text
            for private_text in [*private_texts, assignment.secret.decode()]
            if private_text in text
        ] == []
