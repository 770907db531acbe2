"""A path is listed as a class or as one submission, or is rejected as ambiguous."""

import pytest

from autograder.intake import FileSpec, list_submissions
from autograder.model.errors import UsageError
from tests.support.downloads import FILE_SPECS
from tests.support.grading import write_files

ANY_NAME = {"program": FileSpec("*", code=True, several=True), "report": FileSpec("report.pdf")}
ONE_NAME = {"program": FileSpec("homework.py", code=True)}


def list_students(root, title, paths, file_specs, kind=None):
    """`paths` is separated by spaces. A path that ends in `:module` imports that module."""
    files = {}
    for path, _, module in (word.partition(":") for word in paths.split()):
        files[path] = f"import {module or 'numpy'}\nprint(1)"
    listing = list_submissions(write_files(root / title, files), file_specs, kind=kind)
    return " ".join(entry.student.partition("~")[0] for entry in listing.entries)


@pytest.mark.parametrize(
    ("title", "paths", "file_specs", "expected"),
    [
        ("hw3", "p01/gp.py p02/gp.py p03/gp.py", ANY_NAME, "p01 p02 p03"),
        ("submissions", "p1/a.py p2/b.py", ANY_NAME, "p1 p2"),
        ("hw3", "p1/q3/a.py p2/q3/b.py", FILE_SPECS, "p1 p2"),
        ("hw3", "ann/gp.py bo/gp.py", ANY_NAME, "ann bo"),
        ("hw3", "ann/a.py bo/b.py", ONE_NAME, "ann bo"),
        ("hw3", "ann.ipynb bo.py.txt", ONE_NAME, "ann bo"),
        ("hw3", "s001.py s002.pdf", ANY_NAME, "s001 s002"),
        ("hw3", "ann/svd/a.py ann/ridge/b.py bo/svd/a.py bo/ridge/b.py", ONE_NAME, "ann bo"),
        ("class", "ann_q1.py ann_q2.py bo_q1.py bo_q2.py", ANY_NAME, "ann bo"),
        ("class", "s001/svd.py s001/ridge.py", ANY_NAME, "s001"),
        ("class", "s001/fit.py s001/show.py", ONE_NAME, "s001"),
        ("hw3", "section1/ann/gp.py section1/bo/gp.py section2/cy/gp.py", ANY_NAME, "ann bo cy"),
        ("hw3", "lab1/ann/gp.py lab1/bo/gp.py lab2/ann/gp.py lab2/cy/gp.py", ANY_NAME, "ann ann bo cy"),
        ("class", "sec-a/ann.py sec-a/bo.py sec-b/cy.py", ANY_NAME, "ann bo cy"),
        ("hw3", "s001/gp.py s002/gp.py late/s003/gp.py", ANY_NAME, "s001 s002 s003"),
    ],
)
def test_class_is_listed_by_student(tmp_path, title, paths, file_specs, expected):
    assert list_students(tmp_path, title, paths, file_specs) == expected


@pytest.mark.parametrize(
    ("paths", "file_specs"),
    [
        ("q1/main.py q2/main.py", ANY_NAME),
        ("ex1.ipynb ex2.ipynb", ANY_NAME),
        ("gp_part1.py gp_part2.py", ANY_NAME),
        ("svd.py ridge.py report.pdf", ANY_NAME),
        ("p1.py p2.py report.pdf", ANY_NAME),
        ("fit.py:kernels kernels.py", ONE_NAME),
        ("fit.py:kernels kernels/rbf.py", ANY_NAME),
        ("homework.py explore.py", ONE_NAME),
        ("draft.py final.py", ONE_NAME),
        ("gp.py writeup.pdf figures/a.png", ANY_NAME),
        ("q3/regression.py scratch/a.py notes.pdf", FILE_SPECS),
    ],
)
def test_submission_is_not_split(tmp_path, paths, file_specs):
    assert list_students(tmp_path, "ann", paths, file_specs) == "ann"


def test_id_directory_inside_a_class_is_one_submission(tmp_path):
    assert list_students(tmp_path, "submissions/s004", "curve.py store.py", ANY_NAME) == "s004"


@pytest.mark.parametrize(
    ("paths", "file_specs", "expected"),
    [
        ("ann.py bo.py cy.py", ANY_NAME, "ann bo cy"),
        ("ann.ipynb bo.ipynb", ANY_NAME, "ann bo"),
        ("hw3/ann.py hw3/bo.py", ANY_NAME, "ann bo"),
        ("p01.py p02.py", ANY_NAME, "p01 p02"),
        ("p01/a.py p02/b.py", ANY_NAME, "p01 p02"),
        ("p1/gp.py p2/gp.py", ANY_NAME, "p1 p2"),
        ("ex1/homework.py ex2/homework.py", ONE_NAME, "ex1 ex2"),
        ("ex1/gp.py ex2/gp.py", ANY_NAME, "ex1 ex2"),
        ("ridge/a.py svd/b.py", ANY_NAME, "ridge svd"),
        ("ridge/main.py svd/main.py", ANY_NAME, "ridge svd"),
        ("1/a.py 2/b.py", ONE_NAME, "1 2"),
        ("hw01.py hw02.py", ANY_NAME, "hw01 hw02"),
        ("ann.py bo.py homework.py", ONE_NAME, "ann bo homework"),
        ("section1/ann.py section1/bo.py section2/cy.py", ANY_NAME, "ann bo cy"),
        ("hw3/q3/regression.py old/q3/regression.py", FILE_SPECS, "hw3 old"),
        ("am/ann/gp.py am/bo/gp.py pm/cy/gp.py", ANY_NAME, "am pm"),
    ],
)
def test_ambiguous_path_needs_the_as_option(tmp_path, paths, file_specs, expected):
    with pytest.raises(UsageError, match="--as class"):
        list_students(tmp_path, "work", paths, file_specs)
    assert list_students(tmp_path, "work", paths, file_specs, "class") == expected
    assert list_students(tmp_path, "work", paths, file_specs, "submission") == "work"
