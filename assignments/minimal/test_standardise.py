"""These tests run in the grader. `submission.call` runs the student's function in the sandbox."""

import numpy as np

from autograder.api import SubmissionUnderTest


def test_mean_and_variance(submission: SubmissionUnderTest) -> None:
    x = submission.rng.normal(5, 3, size=30)
    result = submission.call("standardise", x)
    if np.shape(result) != x.shape:
        submission.fail("standardise must return one number for each entry of x.")
    # The handout leaves open which variance is meant.
    assert any(np.allclose(result, (x - x.mean()) / x.std(ddof=ddof)) for ddof in (0, 1))


def test_constant_signal(submission: SubmissionUnderTest) -> None:
    if not submission.raises(ValueError, "standardise", np.full(8, 2.0)):
        submission.fail("standardise must raise ValueError for a constant signal.")
