"""A large unrelated experiment does not crowd out the results that follow it."""

import numpy as np

from tests.support.recording import record_program

IMPORTS = "import numpy as np\nimport matplotlib.pyplot as plt\n"
RESULTS = "weights = np.arange(700) / 7\nplt.figure()\nplt.plot([1, 2], [3, 5])\n"


def record_after(grader, experiment):
    return record_program(grader, {"main.py": IMPORTS + experiment + RESULTS})


def has_weights(run):
    return any(np.array_equal(value.array, np.arange(700) / 7) for value in run.arrays)


def test_results_after_loops_that_exceed_the_array_budget_are_recorded(grader):
    lines = "".join(f"    x{index} = np.full(40_000, k + {index} / 99)\n" for index in range(12))
    run = record_after(grader, f"for k in range(20):\n{lines}")
    assert has_weights(run) and not run.incomplete


def test_run_that_uses_up_the_reserve_is_incomplete(grader):
    run = record_after(grader, "".join(f"x = np.full(50_000, {index}.5)\n" for index in range(85)))
    assert run.incomplete and not has_weights(run)


def test_results_after_a_figure_that_exceeds_its_budget_are_recorded(grader):
    run = record_after(grader, "for k in range(22): plt.plot(np.full(200_000, k))\nplt.close()\n")
    assert has_weights(run) and run.incomplete
    assert run.panels[-1].series[0].rows.tolist() == [[1, 3], [2, 5]]
