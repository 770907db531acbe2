"""MATLAB work under the rubrics written for Python. `benchmarks.matlab` grades all the samples."""

import pytest

from autograder.rubric.contents import read_directory_files
from tests.support.grading import ROOT, Grader, copy_assignment
from tests.support.matlab import (
    list_failures,
    list_verdicts,
    read_python_equivalent,
    read_sample,
    read_sample_labels,
    requires_octave,
)

pytestmark = requires_octave


@pytest.fixture(scope="module")
def graders(tmp_path_factory):
    gp, svd = (
        Grader(copy_assignment(ROOT / "assignments" / name / "rubric.yaml", tmp_path_factory.mktemp(name)))
        for name in ("gp", "svd")
    )
    with gp, svd:
        yield {"gp": gp, "svd": svd}


@pytest.mark.parametrize(
    ("assignment", "sample"),
    [("gp", "c06-live-script"), ("gp", "w03-wrong-kernel"), ("svd", "w01-not-squared")],
)
def test_sample_beside_the_python_starter_gets_the_verdicts_of_its_equivalent(graders, assignment, sample):
    starter = read_directory_files(ROOT / "assignments" / assignment / "starter")
    items = graders[assignment].items(starter | read_sample(assignment, sample))
    assert list_failures(items) == read_sample_labels(assignment)[sample]
    equivalent = graders[assignment].items(starter | read_python_equivalent(assignment, sample))
    assert list_verdicts(items) == list_verdicts(equivalent)


@pytest.mark.parametrize(
    ("sample", "failures"), [("c01-flat", {}), ("w02-variance-bars", {"gp.plot": "needs_review"})]
)
def test_work_in_both_languages_passes_or_is_pending(graders, sample, failures):
    matlab = read_sample("gp", sample)["hw3.m"].partition(b"% The department store")[0]
    solution = (ROOT / "assignments/gp/solution/gp.py").read_text()
    files = {"curve.m": matlab, "store.py": solution[solution.index("shape, rate") :]}
    assert list_failures(graders["gp"].items(files)) == failures


def test_result_that_is_only_an_intermediate_value_is_not_deducted(graders):
    items = graders["svd"].items({"hw.m": "P = csvread('sdata.csv'); Z = P - mean(P);"})
    assert items["q2.mean"].status in ("passed", "needs_review")
