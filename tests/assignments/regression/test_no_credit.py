"""Programs that do not do the work earn no mathematical item."""

import pytest

from tests.assignments.regression.programs import MATHEMATICS, not_passed
from tests.support.grading import ROOT, SOLUTION, apply_replacements

COEFFICIENTS = (ROOT / "assignments/regression/solution/q3/coeff.txt").read_text()
GUESSES = "for k in range(100_000):\n    print('test MSE', 0.08 + k * 4e-7)\n"
DATA = SOLUTION[: SOLUTION.index("def fit")]


def get_output(grader, program):
    graded = grader.graded(program)
    return next(
        graded.blobs[attachment.blob]
        for attachment in graded.report.attachments
        if attachment.kind == "output"
    ).decode()


@pytest.mark.parametrize(
    "program",
    ["", (ROOT / "assignments/regression/starter/q3/regression.py").read_text(), GUESSES],
    ids=range(3),
)
def test_no_work(grader, program):
    items = grader.items({"q3/regression.py": program, "q3/coeff.txt": COEFFICIENTS})
    assert {items[id].score for id in MATHEMATICS} == {0}


@pytest.mark.parametrize("start", ["", DATA], ids=["alone", "after the data"])
def test_pasted_results(grader, start):
    pasted = f"print({get_output(grader, SOLUTION)!r})\nopen('coeff.txt', 'w').write({COEFFICIENTS!r})\n"
    items = grader.items(start + pasted)
    assert not any(items[id].score for id in MATHEMATICS if id != "q3.data" or not start)
    assert items["q3.coeff"].mistake == "pasted"


def test_guesses_after_right_fits_earn_no_errors(grader):
    fits = "for d in DEGREES:\n    x = np.vander(t[train], d + 1)\n"
    fits += "    w = np.linalg.solve(x.T @ x, x.T @ y[train])\n"
    items = grader.items(DATA + fits + GUESSES)
    assert (items["q3.fit"].status, items["q3.mse"].score) == ("passed", 0)


def test_pasted_errors_after_right_fits(grader):
    silent = apply_replacements(
        SOLUTION,
        ("np.mean((y[train] - x[train] @ w) ** 2)", "0"),
        ("np.mean((y[test] - x[test] @ w) ** 2)", "0"),
    )
    items = grader.items(f"{silent}\nprint({get_output(grader, SOLUTION)!r})")
    assert (items["q3.mse"].mistake, items["q3.mse"].score) == ("pasted", 0)


def test_a_choice_typed_after_reading_the_table_is_pending(grader):
    items = grader.items(
        apply_replacements(SOLUTION, ("min(ridge, key=lambda result: result[2])", "fit(5, 0.1)"))
    )
    assert not_passed(items) == {"q3.coeff": "typed-choice"}
    assert items["q3.coeff"].status == "needs_review"


def test_choosing_by_training_error_is_caught_where_it_is_lucky(grader):
    items = grader.items(
        apply_replacements(SOLUTION, ("key=lambda result: result[2]", "key=lambda result: result[1]"))
    )
    assert not_passed(items) == {"q3.coeff": "best-by-training-mse"}


def test_a_crash_in_a_hidden_run_is_pending_and_tells_the_student_nothing(grader):
    first = get_output(grader, DATA + "print(t[0])").strip()
    items = grader.items(
        apply_replacements(SOLUTION, ("def fit", f"assert t[0] == {first}, 'leaked'\ndef fit"))
    )
    assert items["q3.mse"].status == "needs_review"
    assert not any("leaked" in item.feedback for item in items.values())
