"""The model solution with one change: valid ones cost nothing, and mistakes cost only their own items."""

import numpy as np
import pytest

from tests.assignments.regression.programs import MATHEMATICS, not_passed
from tests.support.grading import SOLUTION, apply_replacements

POINTS = "t = rng.uniform(0, 1, 1000)"
SIGNAL = "0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3"
NOISE = "rng.normal(0, np.sqrt(0.1), t.size)"
SOLVE = "np.linalg.solve(matrix, x[train].T @ y[train])"
DESIGN = "x = np.vander(t, degree + 1, increasing=True)"
TRAIN_MSE, TEST_MSE = (f"np.mean((y[{rows}] - x[{rows}] @ w) ** 2)" for rows in ("train", "test"))
SAVE = 'np.savetxt("coeff.txt", best[0])'
CHOICE = "min(ridge, key=lambda result: result[2])"
CONDITION = "np.linalg.cond(matrix)"
REPEATS = """
for degree in DEGREES:
    x, spread = np.vander(t[:SIZE], degree + 1, increasing=True), []
    for _ in range(100):
        again = f[:SIZE] + rng.normal(0, 0.3, SIZE)
        w = np.linalg.solve(x[:200].T @ x[:200], x[:200].T @ again[:200])
        spread.append(np.mean((x @ w - again) ** 2))
    print(f"degree {degree}: mean MSE {np.mean(spread):.5f}")
"""
MANY_DATA_SETS = f"""
for _ in range(200):
    y, x = f + {NOISE}, np.vander(t[train], 4, increasing=True)
    w = np.linalg.solve(x.T @ x, x.T @ y[train])
"""
OTHER_SEEDS = f"""
for seed in range(5):
    rng = np.random.default_rng(seed)
    {POINTS}
    y, x = {SIGNAL} + {NOISE}, np.vander(t[:700], 4, increasing=True)
    print(np.linalg.solve(x.T @ x, x.T @ y[:700]))
"""
APART = f"""
a, b = rng.uniform(0, 1, 700), rng.uniform(0, 1, 300)
clean = lambda t: {SIGNAL}
fa, fb = clean(a), clean(b)
ya, yb = fa + rng.normal(0, 0.1, 700), fb + rng.normal(0, 0.1, 300)
t, f, y = np.r_[a, b], np.r_[fa, fb], np.r_[ya, yb]
"""
ENTRY_BY_ENTRY = """model = Model(degree + 1)
    for i in range(degree + 1):
        model.coef[i] = np.linalg.inv(matrix)[i] @ (x[train].T @ y[train])
    w = model.coef"""
FROM_ONE = """
t, f, y = np.zeros(1001), np.zeros(1001), np.zeros(1001)
for i in range(1, 1001):
    t[i] = rng.random()
    f[i] = np.polyval([0.2, -0.3, 0.4, 0.5], t[i])
    y[i] = f[i] + rng.normal(0, 0.1)
"""
RECORDS = f"""
class Point:
    def __init__(self, t):
        self.t, self.f = t, {SIGNAL}
        self.y = self.f + rng.normal(0, 0.1)
data = [Point(rng.random()) for _ in range(1000)]
column = lambda name, rows: np.array([getattr(point, name) for point in data[rows]])
"""
FROM_RECORDS = [
    (DESIGN, "x = lambda rows: np.vander(column('t', rows), degree + 1, increasing=True)"),
    *((f"x[{rows}]", f"x({rows})") for rows in ("train", "test")),
    *((f"{name}[test]", f"column('{name}', test)") for name in "tfy"),
    ("y[train]", "column('y', train)"),
]

VALID = {
    "arange": [(POINTS, "t = np.arange(1000) / 1000")],
    "noise added in place": [(f"y = f + {NOISE}", f"y = f.copy()\ny += {NOISE}")],
    "signal written twice": [("y = f +", f"y = {SIGNAL} +")],
    "drawn apart": [(f"{POINTS}\nf = {SIGNAL}\ny = f + {NOISE}\n", APART)],
    "a record for each point": [(f"{POINTS}\nf = {SIGNAL}\ny = f + {NOISE}\n", RECORDS), *FROM_RECORDS],
    "index arrays": [("slice(0, 700), slice(700, None)", "np.split(rng.permutation(1000), [700])")],
    "mask": [("slice(0, 700), slice(700, None)", "np.arange(1000) < 700, np.arange(1000) >= 700")],
    "all degrees": [("[3, 5, 7, 9]", "list(range(1, 13))")],
    "alpha sweep": [("[0.1, 1.0, 10.0]", "np.logspace(-4, 2, 25)")],
    "alphas backwards": [("[0.1, 1.0, 10.0]", "[10, 1, 0.1, 0]")],
    "means": [(SOLVE, "np.linalg.solve(matrix / 700, x[train].T @ y[train] / 700)")],
    "two digits": [("{train_mse:.6f}", "{train_mse:.2f}"), ("{test_mse:.6f}", "{test_mse:.2f}")],
    "rmse as well": [("    return w,", "    print('  test RMSE', test_mse**0.5)\n    return w,")],
    "rounded file": [("best[0])", "best[0][None], fmt='%.4f', delimiter=',')")],
    "unclosed file": [(SAVE, "out = open('coeff.txt', 'w')\nout.write(str(best[0]))")],
    "fitted again": [(CHOICE, "fit(5, ALPHAS[np.argmin([result[2] for result in ridge])])")],
    "own condition number": [(CONDITION, "np.linalg.norm(matrix) * np.linalg.norm(np.linalg.inv(matrix))")],
    "squared condition of X": [("    return w,", "    print(np.linalg.cond(x[train]) ** 2)\n    return w,")],
    "simulation afterwards": [(SAVE, SAVE + REPEATS.replace("SIZE", "1000"))],
    "simulation first": [("# Part A", REPEATS.replace("SIZE", "700"))],
    "cross-check on all points": [("# Part B", "print(np.polyfit(t, y, 3), np.polyfit(t, f, 3))")],
    "seaborn bars": [
        ("import numpy", "import seaborn as sns\nimport numpy"),
        (
            'plt.plot(settings, [result[1] for result in results], "o-", ',
            "sns.barplot(x=settings, y=[r[1] for r in results], ",
        ),
    ],
    "data frames": [
        ("import numpy", "import pandas as pd\nimport numpy"),
        ("x[train].T @ x[train]", "pd.DataFrame(x[train]).T @ pd.DataFrame(x[train])"),
    ],
    "short curves": [
        ("np.sort(t[test])", "np.sort(t[test])[::20]"),
        ("argsort(t[test])]", "argsort(t[test])][::20]"),
    ],
    "named ticks": [("plt.plot(settings,", "plt.plot(list(map(str, settings)),")],
    "another noise level afterwards": [
        (SAVE, f"{SAVE}\ny = f + rng.normal(0, 0.1, 1000)\n[fit(d, 0) for d in DEGREES]")
    ],
    "many data sets first": [("# Part A", MANY_DATA_SETS)],
    "counted from 1": [
        (f"{POINTS}\nf = {SIGNAL}\ny = f + {NOISE}\n", FROM_ONE),
        ("slice(0, 700), slice(700, None)", "slice(1, 701), slice(701, None)"),
    ],
    "part B again on other data": [
        (SAVE, f"{SAVE}\nfor _ in range(5):\n    y = f + {NOISE}\n    [fit(5, a) for a in ALPHAS]")
    ],
    "a long table": [("# Part A", "long = np.tile(t, 4), np.tile(y, 4), np.tile(t[test], 4)")],
    "another signal afterwards": [
        (SAVE, f"{SAVE}\ny = np.sin(6 * t) + {NOISE}\n[fit(d, 0) for d in DEGREES]")
    ],
    "weights in an attribute": [
        ("def fit(", "class Model:\n    def __init__(self, n):\n        self.coef = np.zeros(n)\ndef fit("),
        (f"w = {SOLVE}", ENTRY_BY_ENTRY),
    ],
    "best of more ridge fits": [("min(ridge,", "min(ridge + [fit(d, a) for d in (3, 9) for a in ALPHAS],")],
    "single precision": [(DESIGN, DESIGN + ".astype('float32')")],
    "own sampler": [
        (NOISE, "np.sqrt(-0.2 * np.log(rng.random(1000))) * np.cos(2 * np.pi * rng.random(1000))")
    ],
    "rounded deviation": [(NOISE, "0.32 * rng.standard_normal(1000)")],
    "another shuffle in part B": [("# Part B", "train, test = np.split(rng.permutation(1000), [700])")],
    "one row of a noise matrix": [(NOISE, "rng.normal(0, 0.1, (20, 1000))[3]")],
    "other seeds first": [("rng = np", OTHER_SEEDS + "rng = np")],
    "fresh data": [("# Part B", f"{POINTS}\ny = {SIGNAL} + {NOISE}")],
    "fresh noise for each fit": [(f"    {DESIGN}", f"    y = f + {NOISE}\n    {DESIGN}")],
}

PENDING = "needs_review"
MISTAKEN = {
    "one wrong term": ([("0.2 * t**3", "0.2 * t**4")], {"q3.data": "wrong-signal"}),
    "uniform noise": ([(NOISE, "rng.uniform(-0.55, 0.55, 1000)")], {"q3.data": "wrong-noise"}),
    "noise with a mean": ([("normal(0,", "normal(0.1,")], {"q3.data": "wrong-noise"}),
    "one noise value": (
        [(NOISE, "rng.normal(0, 0.1)")],
        {"q3.data": "wrong-noise"},
    ),
    "noise scaled twice": ([(NOISE, "0.1 * rng.normal(0, 0.1, 1000)")], {"q3.data": "wrong-noise"}),
    "other interval": ([("uniform(0, 1,", "uniform(-1, 1,")], {"q3.data": "wrong-sampling"}),
    "normal points": ([("uniform(0, 1,", "normal(0, 0.3,")], {"q3.data": "wrong-sampling"}),
    "one point short": (
        [("slice(0, 700)", "slice(0, 699)")],
        {"q3.fit": "wrong-split"},
    ),
    "last points": (
        [("slice(0, 700), slice(700, None)", "slice(300, None), slice(300)")],
        {"q3.fit": "wrong-split"},
    ),
    "absolute error": (
        [
            (TRAIN_MSE, "np.abs(y[train] - x[train] @ w).mean()"),
            (TEST_MSE, "np.abs(y[test] - x[test] @ w).mean()"),
        ],
        {"q3.mse": "failed"},
    ),
    "test divided by 1000": (
        [(TEST_MSE, "np.sum((y[test] - x[test] @ w) ** 2) / 1000")],
        {"q3.mse": "sum-of-squares", "q3.ridge": "sum-of-squares"},
    ),
    "against the signal": (
        [(TEST_MSE, TEST_MSE.replace("y[", "f["))],
        {"q3.mse": PENDING, "q3.ridge": PENDING, "q3.coeff": PENDING},
    ),
    "labels swapped": (
        [("train MSE {train_mse:.6f}, test MSE", "test MSE {train_mse:.6f}, train MSE")],
        {"q3.mse": PENDING, "q3.ridge": PENDING},
    ),
    "root printed only": (
        [("{test_mse:.6f}", "{test_mse**0.5:.6f}")],
        {"q3.mse": PENDING, "q3.ridge": PENDING},
    ),
    "fitted to the signal": (
        [(SOLVE, SOLVE.replace("y[", "f["))],
        {"q3.fit": "failed", "q3.ridge": "failed"},
    ),
    "no constant term": (
        [
            (DESIGN, "x = t[:, None] ** np.arange(1, degree + 1)"),
            ("eye(degree + 1)", "eye(degree)"),
            ("w[::-1]", "[*w[::-1], 0]"),
        ],
        {"q3.fit": "failed", "q3.ridge": "failed"},
    ),
    "back-substitution alone": (
        [(SOLVE, "np.linalg.solve(matrix if alpha else np.triu(matrix), x[train].T @ y[train])")],
        {"q3.fit": "failed"},
    ),
    "qr of X": (
        [(SOLVE, f"{SOLVE} if alpha else np.linalg.lstsq(x[train], y[train])[0]")],
        {"q3.method": "library-fit"},
    ),
    "other alphas": ([("[0.1, 1.0, 10.0]", "[0.01, 0.1, 1.0]")], {"q3.ridge": "alpha-rescaled"}),
    "ridge of degree 9": ([("fit(5, alpha)", "fit(9, alpha)")], {"q3.ridge": "wrong-degree"}),
    "no conditioning": ([(CONDITION, "0")], {"q3.conditioning": "failed"}),
    "plain conditioning only": (
        [(CONDITION, "np.linalg.cond(x[train].T @ x[train])")],
        {"q3.conditioning": "partial"},
    ),
    "first model": ([("min(ridge,", "min(plain[:1],")], {"q3.coeff": "not-the-best-model"}),
    "no true signal": (
        [('plt.plot(points, f[test][np.argsort(t[test])], "k--", label="true signal")', "")],
        {"q3.plots": "partial"},
    ),
    "training curve twice": (
        [("[result[2] for result in results]", "[result[1] for result in results]")],
        {"q3.plots": "partial"},
    ),
    "legend swapped": (
        [('label="test"', 'label="train"'), ('label="training"', 'label="test"')],
        {"q3.plots": "partial"},
    ),
    "points sorted alone": ([("train, test =", "t.sort()\ntrain, test =")], {"q3.data": "wrong-sampling"}),
    "conditioning of X": (
        [(CONDITION, "np.linalg.cond(x[train])")],
        {"q3.conditioning": "conditioning-of-x"},
    ),
    "signal overwritten": (
        [(f"y = f + {NOISE}", f"y = f\ny += {NOISE}\nprint(len(f))")],
        {"q3.plots": "partial"},
    ),
    "a faulty solver throughout": (
        [
            (SOLVE, "np.linalg.solve(np.triu(matrix), x[train].T @ y[train])"),
            (SIGNAL, "np.array([0.5, 0.4, -0.3, 0.2]) @ [t**0, t, t**2, t**3]"),
        ],
        {"q3.fit": "failed"},
    ),
    "sorted noise": ([(NOISE, f"np.sort({NOISE})")], {"q3.data": "wrong-noise"}),
    "root of the condition number": ([(CONDITION, f"{CONDITION} ** 0.5")], {"q3.conditioning": PENDING}),
    "legend backwards": ([("zip(DEGREES, plain", "zip(DEGREES[::-1], plain")], {"q3.plots": "partial"}),
    "best by the gap": (
        [("result: result[2])", "result: abs(result[2] - result[1]))")],
        {"q3.coeff": "not-the-best-model"},
    ),
    "rescaled points": ([("np.vander(t,", "np.vander(2 * t - 1,")], dict.fromkeys(MATHEMATICS[1:], PENDING)),
    "determinant": ([(CONDITION, "np.linalg.det(matrix)")], {"q3.conditioning": PENDING}),
    "errors against their index": ([("plt.plot(settings, ", "plt.plot(")], {"q3.plots": PENDING}),
    "curves over the training points": (
        [
            (POINTS, "t = np.linspace(0, 1, 1000)"),
            ("sort(t[test])", "sort(t[train])"),
            ("f[test][", "f[train]["),
        ],
        {"q3.plots": "partial"},
    ),
    "alpha over seven": ([("alpha * np.eye", "alpha / 7 * np.eye")], {"q3.ridge": "alpha-rescaled"}),
    "curves backwards": ([("w[::-1]", "w")], {"q3.plots": PENDING}),
}


@pytest.mark.parametrize("name", VALID)
def test_valid(grader, name):
    assert not_passed(grader.items(apply_replacements(SOLUTION, *VALID[name]))) == {}


@pytest.mark.parametrize("name", MISTAKEN)
def test_mistaken(grader, name):
    edits, expected = MISTAKEN[name]
    assert not_passed(grader.items(apply_replacements(SOLUTION, *edits))) == expected


FEEDBACK = {
    "broadcasting": ("q3.mse", (TRAIN_MSE, "np.mean((y[train, None] - x[train] @ w) ** 2)")),
    "whole numbers": ("q3.fit", (SOLVE, f"np.trunc({SOLVE})")),
    "degree 7": (
        "q3.plots",
        ("zip(DEGREES, plain, strict=True)", "[(d, r) for d, r in zip(DEGREES, plain) if d != 7]"),
    ),
    "another order": ("q3.plots", ("w[::-1], points)", "w[::-1], t[test])")),
}


@pytest.mark.parametrize("phrase", FEEDBACK)
def test_feedback_names_the_error(grader, phrase):
    item_id, edit = FEEDBACK[phrase]
    item = grader.grade_item(item_id, {"q3/regression.py": apply_replacements(SOLUTION, edit)})
    assert item.status in ("partial", "failed")
    assert phrase in item.feedback


def test_an_unseeded_program_may_hand_in_a_best_model_of_another_degree(grader):
    program = apply_replacements(
        SOLUTION, ("default_rng(541)", "default_rng()"), ("min(ridge", "min(ridge + plain[:1]")
    )
    for coefficients in ("0.5 0.4 -0.3 0.2", "0.51 0.24 0.04 0.01 0 0"):
        items = grader.items({"q3/regression.py": program, "q3/coeff.txt": coefficients})
        assert items["q3.interface"].status == "passed"


def test_data_from_a_file_of_the_students_own_goes_to_a_ta(grader):
    program = apply_replacements(
        SOLUTION, (POINTS, "t = np.linspace(0, 1, 1000)"), (NOISE, "np.loadtxt('noise.txt')")
    )
    noise = "\n".join(map(str, np.random.default_rng(0).normal(0, 0.1, 1000)))
    items = grader.items({"q3/regression.py": program, "q3/noise.txt": noise})
    assert not_passed(items) == dict.fromkeys(MATHEMATICS, PENDING)
