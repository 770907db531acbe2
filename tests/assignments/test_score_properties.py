"""A seeded subset of `python -m benchmarks.score_properties`."""

import pytest

from autograder.authoring.verify import load_samples
from tests.support.grading import ROOT, Grader, copy_assignment
from tests.support.score_properties import check_properties


@pytest.mark.parametrize(
    ("rubric_path", "sample_name"),
    [
        ("rubric.yaml", "w07-fit-on-all-points"),
        ("assignments/gp/rubric.yaml", "w03-variance-bars"),
        ("assignments/minimal/rubric.yaml", "s002"),
    ],
)
def test_generated_edits_keep_the_score_properties(rubric_path, sample_name, tmp_path):
    with Grader(copy_assignment(ROOT / rubric_path, tmp_path)) as grader:
        samples, _ = load_samples(grader.worker.assignment)
        [sample] = [sample for sample in samples if sample.student == sample_name]
        for result in check_properties(grader.worker, sample, seed=0):
            assert result.files != sample.files
            assert result.violations == [], result.description
