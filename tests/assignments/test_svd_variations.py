"""Unusual correct programs lose nothing, and each mistake costs its own item under its own name."""

import pytest

from tests.support.grading import ROOT, Grader, apply_replacements, copy_assignment

SUBSPACE = """\
import matplotlib.pyplot as plt
import numpy as np
X = np.loadtxt("sdata.csv", delimiter=",")
mean = X.mean(axis=0)
Xz = X - mean
U, s, VT = np.linalg.svd(Xz, full_matrices=False)
a = VT[0]
w1 = s[0] * U[:, 0]
b = mean
X1 = np.outer(w1, a) + b
a1, a2 = VT[0], VT[1]
w2 = s[1] * U[:, 1]
X2 = np.outer(w1, a1) + np.outer(w2, a2) + b
print("a =", a, "b =", b, "basis:", a1, a2)
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*Xz.T)
for v in (a1, a2): ax.quiver(0, 0, 0, *v)
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*X.T)
ax.scatter(*X2.T)
e1, e2 = s[1] ** 2 + s[2] ** 2, s[2] ** 2
print(f"Rank 1 error: {e1:.3f}")
print(f"Rank 2 error: {e2:.3f}")
"""
FACES = (ROOT / "assignments/svd/solution/faces.py").read_text()
PROBLEM_2 = ["q2.mean", "q2.direction", "q2.plane", "q2.weights", "q2.plots", "q2.errors"]
PROBLEM_3 = ["q3.svd", "q3.ridge"]

ARROWS = "for v in (a1, a2): ax.quiver(0, 0, 0, *v)"
ERRORS = "s[1] ** 2 + s[2] ** 2, s[2] ** 2"
RANK_TWO = "np.outer(w1, a1) + np.outer(w2, a2) + b"
BY_PRODUCT = RANK_TWO, "(U[:, :2] * s[:2]) @ VT[:2] + mean"
SHEET = "g, h = np.meshgrid([-5, 0, 5], [-2, 0, 2]); P = a1[:, None, None] * g + a2[:, None, None] * h\n"
PENDING = "needs_review"

SUBSPACE_CASES = {
    "plain": ({}, []),
    "thinned": ({}, [("*X2.T", "*X2[::5].T"), ("*X.T", "*X[::5].T"), ("*Xz.T", "*Xz[::4].T")]),
    "one scatter": ({}, [("ax.scatter(*X.T)\nax.scatter(*X2.T)", "ax.scatter(*np.vstack([X, X2]).T)")]),
    "with the normal": ({}, [("in (a1, a2)", "in VT")]),
    "a surface": ({}, [(ARROWS, SHEET + "ax.plot_surface(*P); ax.quiver(0, 0, 0, *VT[2])")]),
    "a wireframe": ({}, [(ARROWS, SHEET + "ax.plot_wireframe(*P)")]),
    "names used again": ({}, [(ARROWS, "for a in (a1, a2): b = 3 * a; ax.quiver(0, 0, 0, *b)")]),
    "weights in two steps": ({}, [("w1 = s[0] * U[:, 0]", "w1 = U[:, 0]\nw1 = w1 * s[0]")]),
    "weights by a loop": (
        {},
        [("w2 = s[1] * U[:, 1]", "w2 = np.zeros(1000)\nfor i in range(1000):\n    w2[i] = Xz[i] @ a2")],
    ),
    "residuals about the mean": (
        {},
        [
            ("\na = VT[0]", "\nu = VT[0]"),
            ("X1 = np.outer(w1, a) + b\n", ""),
            ('"a =", a, ', ""),
            (ERRORS, "[np.sum((X - Xz @ VT[:k].T @ VT[:k] - b) ** 2) for k in (1, 2)]"),
        ],
    ),
    "a only printed": (
        {"q2.direction": "wrong-singular-vector"},
        [("\na = VT[0]", ""), ("(w1, a) +", "(w1, VT[0]) +"), ('"a =", a,', '"a =", VT[:, 0].round(3),')],
    ),
    "b only printed": (
        {"q2.mean": "wrong-offset"},
        [("b = mean\n", ""), ("+ b", "+ mean"), ('=", b,', '=", Xz.mean(0),')],
    ),
    "weights only printed": (
        {"q2.weights": "singular-values-left-out"},
        [("e1, e2 =", "print('w2', U[:5, 1])\ne1, e2 =")],
    ),
    "one mean for all axes": (
        {"q2.mean": "wrong-offset"}
        | dict.fromkeys(["q2.direction", "q2.plane", "q2.errors"], "mean-not-removed"),
        [("X.mean(axis=0)", "X.mean()")],
    ),
    "a header expected": ({"q2.mean": "first-row-lost"}, [("delimiter", "skiprows=1, delimiter")]),
    "one vector twice": (
        {"q2.plane": "wrong-singular-vector", "q2.plots": "partial"},
        [("VT[0], VT[1]", "VT[0], VT[0]"), BY_PRODUCT],
    ),
    "weights from V": (
        {"q2.weights": "failed"},
        [("s[1] * U[:, 1]", "s[1] * VT[1]; print('w2', w2)"), BY_PRODUCT],
    ),
    "errors compared": (
        {},
        [('print(f"Rank 2', "print('The rank 1 error is larger by', e1 - e2)\nprint(f\"Rank 2")],
    ),
    "signs flipped": ({}, [("a = VT[0]", "U, VT = -U, -VT\na = VT[0]")]),
    "norms too": (
        {},
        [("{e1:.3f}", "{e1:.1f}, norm {e1**0.5:.2f}"), ("{e2:.3f}", "{e2:.1f}, norm {e2**0.5:.2f}")],
    ),
    "b of centred data": ({"q2.mean": "wrong-offset"}, [("b = mean", "b = Xz.mean(axis=0)")]),
    "b one number": ({"q2.mean": "wrong-offset"}, [("b = mean", "b = X.mean()"), BY_PRODUCT]),
    "b the first point": ({"q2.mean": "wrong-offset"}, [("b = mean", "b = X[0]")]),
    "a a column": ({"q2.direction": "wrong-singular-vector"}, [("a = VT[0]", "a = VT[:, 0]")]),
    "a too long": (
        {"q2.direction": PENDING},
        [("a = VT[0]", "a = s[0] * VT[0]"), ("(w1, a) +", "(w1, VT[0]) +")],
    ),
    "basis of columns": ({"q2.plane": "wrong-singular-vector"}, [("VT[0], VT[1]", "VT[:, 0], VT[:, 1]")]),
    "third vector": ({"q2.plane": "wrong-singular-vector"}, [("VT[0], VT[1]", "VT[0], VT[2]"), BY_PRODUCT]),
    "bare U": ({"q2.weights": "singular-values-left-out"}, [("s[1] * U[:, 1]", "U[:, 1]"), BY_PRODUCT]),
    "first value twice": ({"q2.weights": "failed"}, [("s[1] * U[:, 1]", "s[0] * U[:, 1]")]),
    "third weights": ({"q2.weights": "failed"}, [("s[1] * U[:, 1]", "s[2] * U[:, 2]")]),
    "raw projection": ({"q2.weights": "mean-not-removed"}, [("s[1] * U[:, 1]", "X @ a2")]),
    "one sign": ({"q2.weights": "signs-disagree"}, [("s[1] * U[:, 1]", "-s[1] * U[:, 1]")]),
    "no mean added": ({"q2.plots": "mean-not-added"}, [("(w2, a2) + b", "(w2, a2)")]),
    "mean subtracted": ({"q2.plots": "partial"}, [("(w2, a2) + b", "(w2, a2) - b")]),
    "rank one drawn": ({"q2.plots": "partial"}, [("*X2.T", "*X1.T")]),
    "a column twice": ({"q2.plots": "partial"}, [("*X2.T", "X2[:, 0], X2[:, 1], X2[:, 1]")]),
    "columns drawn": ({"q2.plots": "partial"}, [("in (a1, a2)", "in VT.T[:2]")]),
    "basis on raw data": ({"q2.plots": "partial"}, [("*Xz.T", "*X.T")]),
    "a wrong vector and no mean added": (
        {"q2.direction": "wrong-singular-vector", "q2.plots": "mean-not-added"},
        [("a = VT[0]", "a = VT[:, 0]"), ("(w2, a2) + b", "(w2, a2)")],
    ),
    "wrong weights and another approximation drawn": (
        {"q2.weights": "failed", "q2.plots": PENDING},
        [("s[1] * U[:, 1]", "s[0] * U[:, 1]"), ("*X2.T", "*(X2 + np.outer(w2, a2)).T")],
    ),
    "the approximation alone": ({"q2.plots": "partial"}, [("ax.scatter(*X.T)\n", "")]),
    "one value only": ({"q2.errors": "wrong-singular-values"}, [(ERRORS, "s[1] ** 2, s[2] ** 2")]),
    "values kept": ({"q2.errors": "wrong-singular-values"}, [(ERRORS, "s[0] ** 2, sum(s[:2] ** 2)")]),
    "counted from one": (
        {"q2.errors": PENDING},
        [(ERRORS, "sum(s[2:] ** 2), sum(s[3:] ** 2)")],
    ),
    "ranks exchanged": ({"q2.errors": "failed"}, [("e1, e2 =", "e2, e1 =")]),
    "a mean error": (
        {"q2.errors": "mean-for-sum"},
        [(ERRORS, "np.mean((X - X1) ** 2), np.mean((X - X2) ** 2)")],
    ),
    "an abandoned formula first": (
        {},
        [("e1, e2 =", "print('Rank 1 error by formula:', sum(s[1:]) ** 2)\ne1, e2 =")],
    ),
    "a conflicting formula last": (
        {"q2.errors": PENDING},
        [('{e2:.3f}")', '{e2:.3f}")\nprint("Rank 1 error by formula:", sum(s[1:]) ** 2)')],
    ),
    "no errors": ({"q2.errors": PENDING}, [(SUBSPACE[SUBSPACE.index("e1, e2") :], "print(s)")]),
}

CHOICE = "np.argmin([error_rate(w, folds[validation]) for w in candidates])"
TIED = "np.flatnonzero((e := np.array([error_rate(w, folds[validation]) for w in candidates])) == e.min())"


def map_to_both_rates(outcome):
    return dict.fromkeys(PROBLEM_3, outcome)


FACES_CASES = {
    "random ties": ({}, [(CHOICE, f"np.random.choice({TIED})")]),
    "shuffled": ({}, [("np.arange(len(y))", "np.random.permutation(len(y))")]),
    "strided": ({}, [("reshape(8, -1)", "reshape(-1, 8).T")]),
    "short percentages": ({}, [(":.4f", ":.0%")]),
    "accuracy too": (
        {},
        [("{ridge:.4f}", "{ridge:.4f}, accuracy {1 - ridge:.4f}, {896 * ridge:.0f} mistakes")],
    ),
    "accuracy as error": ({"q3.ridge": PENDING}, [("{ridge:.4f}", "{1 - ridge:.4f}")]),
    "methods exchanged": (
        map_to_both_rates(PENDING),
        [("{ridge:", "{truncated :"), ("{truncated:", "{ridge:"), (" :.4f", ":.4f")],
    ),
    "a later rate under the same label": (
        {"q3.ridge": PENDING},
        [('{ridge:.4f}")', '{ridge:.4f}")\nprint(f"Ridge error rate: {ridge / 3:.4f}")')],
    ),
    "one label for both methods": (
        {"q3.ridge": "failed"},
        [
            ("Truncated SVD error", "Error"),
            ("Ridge error", "Error"),
            ("[s / (s**2", "[np.cos(s) + s / (s**2"),
        ],
    ),
    "one label, and another rate than the one computed": (
        {"q3.ridge": PENDING},
        [("Truncated SVD error", "Error"), ("Ridge error", "Error"), ("{ridge:", "{ridge + 0.3:")],
    ),
    "eight ranks": ({"q3.svd": "parameter-left-out"}, [("range(1, 10)", "range(9)")]),
    "penalty squared": ({"q3.ridge": "wrong-formula"}, [("+ penalty)", "+ penalty**2)")]),
    "not inverted": ({"q3.svd": "wrong-formula"}, [("< r) / s", "< r) * s")]),
    "half the splits": (map_to_both_rates("splits-left-out"), [("permutations", "combinations")]),
    "over 64": (
        map_to_both_rates("wrong-divisor"),
        [("return np.mean(rates)", "print(16 * sum(rates))\n    return sum(rates) / 64")],
    ),
    "not over 16": (map_to_both_rates("wrong-divisor"), [("np.mean(np.sign", "np.sum(np.sign")]),
    "one list for both": (
        {"q3.ridge": "total-not-reset"},
        [("    rates = []\n", ""), ("def cross_validate", "rates = []\ndef cross_validate")],
    ),
    "the worst": (map_to_both_rates("worst-parameter-chosen"), [("argmin", "argmax")]),
    "by training": (
        map_to_both_rates("chosen-on-training-folds"),
        [("(w, folds[validation])", "(w, train)")],
    ),
    "by test": (
        map_to_both_rates("validation-error-reported"),
        [("(w, folds[validation])", "(w, folds[test])")],
    ),
    "ties by test": (
        map_to_both_rates("chosen-on-test-fold"),
        [(CHOICE, f"min({TIED}, key=lambda k: error_rate(candidates[k], folds[test]))")],
    ),
    "seven folds": (map_to_both_rates("validation-fold-in-training"), [("[validation, test]", "[test]")]),
    "last weights": (
        map_to_both_rates("one-parameter-for-all-splits"),
        [("candidates[best]", "candidates[-1]")],
    ),
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Grader(
        copy_assignment(ROOT / "assignments/svd/rubric.yaml", tmp_path_factory.mktemp("svd"))
    ) as instance:
        yield instance


def list_failures(grader, program, item_ids):
    """Return the mistake, or else the status, of `runs` and of each of `item_ids` that did not pass."""
    items = map(grader.items({"hw.py": program}).get, ["runs", *item_ids])
    return {item.id: item.mistake or item.status for item in items if item.status != "passed"}


@pytest.mark.parametrize("name", SUBSPACE_CASES)
def test_subspaces(grader, name):
    expected, edits = SUBSPACE_CASES[name]
    assert list_failures(grader, apply_replacements(SUBSPACE, *edits), PROBLEM_2) == expected


@pytest.mark.parametrize("name", FACES_CASES)
def test_error_rates(grader, name):
    expected, edits = FACES_CASES[name]
    assert list_failures(grader, apply_replacements(FACES, *edits), PROBLEM_3) == expected
