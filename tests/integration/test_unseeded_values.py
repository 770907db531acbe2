"""Only a program that draws without a seed gives evidence for `grade similarity`."""

import pytest

PROGRAM = "import numpy as np\nnp.savetxt('coeff.txt', np.random.default_rng({}).normal(size=3))\n"


@pytest.mark.parametrize(("seed", "expected"), [("", [0.5123456, -0.1298734]), (1, [])])
def test_report_has_the_saved_results_of_unseeded_code(grader, seed, expected):
    files = {"q3/regression.py": PROGRAM.format(seed), "q3/coeff.txt": "0.5123456\n-0.1298734\n0.25\n"}
    report = grader.graded(files).report
    assert (report.unseeded_values, report.uses_grader_stream) == (expected, bool(expected))
