"""One small program for each way in which work on the Gaussian-process assignment differs."""

import pytest

from tests.support.grading import ROOT, Grader, apply_replacements, copy_assignment, make_notebook

ASSIGNMENT_DIRECTORY = ROOT / "assignments/gp"
SOLUTION = (ASSIGNMENT_DIRECTORY / "solution/gp.py").read_text()
CURVE = SOLUTION[: SOLUTION.index("shape, rate")]
POSTERIOR = CURVE[: CURVE.index("plt.errorbar")]
STORE = ["store.bayes_1h", "store.map_1h", "store.bayes_2h", "store.map_2h"]
MATHEMATICAL_ITEMS = ["gp.mean", "gp.variance", "gp.plot", *STORE]
SHEET = "store.bayes_1h: {}\nstore.map_1h: {}\nstore.bayes_2h: {}\nstore.map_2h: {}\n"
CORRECT_SHEET = SHEET.format("44/3", 14.33, "88/3", 28)


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Grader(
        copy_assignment(ASSIGNMENT_DIRECTORY / "rubric.yaml", tmp_path_factory.mktemp("gp"))
    ) as instance:
        yield instance


def list_failures(grader, program, **other_files):
    """Return the mistake, or else the status, of each automatic item that did not pass."""
    items = grader.items({"hw.py": program, **other_files}).values()
    return {
        item.id.partition(".")[2] or item.id: item.mistake or item.status.replace("needs_review", "pending")
        for item in items
        if item.status != "passed" and not item.manual
    }


def edit_solution(old, new):
    return apply_replacements(SOLUTION, (old, new))


BARS = 'plt.errorbar(grid, mean, yerr=np.sqrt(variance), label="posterior mean")'
MEAN = "mean = covariance @ U @ C @ observed"
VARIANCE = "variance = np.diag(covariance)"
LINE = "plt.plot(grid, mean)\ns = variance**0.5\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("noise = 0.1", "noise = 0.3162**2"),
        ("U = np.eye", "prior += 1e-4 * np.eye(200)\nU = np.eye"),
        ("U = np.eye", "prior = prior.astype('float32')\nU = np.eye"),
        (VARIANCE, VARIANCE + " + noise"),
        (VARIANCE, "variance = np.array([covariance[i, i] for i in range(200)]).round(4)"),
        (BARS, "plt.errorbar(grid - 1, mean, variance**0.5, errorevery=10)"),
        (BARS, "plt.plot(mean)\nplt.errorbar(grid[::8], mean[::8], variance[::8] ** 0.5, fmt='none')"),
        (BARS, LINE + "for k in (2, 1):\n    plt.fill_between(grid, mean - k * s, mean + k * s)"),
        (BARS, LINE + "plt.plot(grid, np.c_[mean + s, mean - s], 'k--', label='mean ± std')"),
        (BARS, "plt.errorbar(grid, 0 * grid, 1, label='prior')\nplt.figure()\n" + BARS),
        (BARS, BARS + "\nplt.errorbar(pos, observed, noise**0.5)\nplt.figure()\nplt.plot(variance)"),
        (
            BARS,
            "import pandas\npandas.DataFrame({'m': mean, 's': variance**0.5}, grid).plot(y='m', yerr='s')",
        ),
    ],
)
def test_correct_curves(grader, old, new):
    assert list_failures(grader, edit_solution(old, new)) == {}


BOTH = ("mean", "variance")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("/ noise", "/ noise**0.5", dict.fromkeys(BOTH, "noise-std-for-variance")),
        ("np.linalg.inv(C)", "C", dict.fromkeys(BOTH, "c-inverted")),
        ("prior - prior", "prior + prior", dict.fromkeys(BOTH, "woodbury-sign")),
        ("-0.001", "-0.003", dict.fromkeys(BOTH, "failed")),
        ("np.linalg.inv(C) + ", "1e-6 * np.eye(10) + ", dict.fromkeys(BOTH, "failed")),
        ("@ C @ observed", "@ observed", {"mean": "precision-left-out"}),
        ("pos - 1]", "np.sort(pos) - 1]", {"mean": "failed"}),
        (MEAN, "m = prior @ U @ C @ observed\nmean = m", {"mean": "failed"}),
        (MEAN, MEAN + " + 1", {"mean": "pending", "plot": "pending"}),
        (VARIANCE, "variance = abs(covariance[0])", {"variance": "failed"}),
        (VARIANCE, "variance = np.diag(prior)", {"variance": "failed"}),
        (VARIANCE, "variance = np.sqrt(np.diag(covariance))", {"variance": "std-for-variance"}),
        (VARIANCE, "variance = np.diag(covariance) ** 2", {"variance": "failed"}),
        (
            f"{VARIANCE}\n\n{BARS}",
            "plt.errorbar(grid, mean, abs(covariance[0]))",
            {"variance": "failed", "plot": "pending"},
        ),
        (
            f"{VARIANCE}\n\n{BARS}",
            "plt.errorbar(grid, mean, [2 * row[i] ** 0.5 for i, row in enumerate(covariance)])",
            {"plot": "wrong-multiple"},
        ),
        ("np.sqrt(variance)", "1.96 * np.sqrt(variance)", {"plot": "wrong-multiple"}),
        (
            f"{MEAN}\n{VARIANCE}\n\n{BARS}",
            f"mean = covariance @ U @ observed\n{VARIANCE}\nplt.errorbar(grid, mean[::-1], variance**0.5)",
            {"mean": "precision-left-out", "plot": "failed"},
        ),
        ("np.sqrt(variance)", "np.sqrt(noise)", {"plot": "failed"}),
        ("np.sqrt(variance)", "np.sqrt(variance)[::-1]", {"plot": "failed"}),
        (BARS, BARS + "\nprint('variance:', variance**0.5)", {"variance": "pending"}),
        (
            VARIANCE,
            "variance = np.diag(covariance) ** 0.5\nprint('variance', variance)",
            {"variance": "std-for-variance"},
        ),
        ("yerr=", "xerr=", {"plot": "failed"}),
        (BARS, "plt.plot(grid, mean)", {"plot": "failed"}),
        (BARS, LINE + "plt.fill_between(grid, -s, s)", {"plot": "failed"}),
        (BARS, LINE + "plt.fill_between(grid, mean, mean + s)", {"plot": "failed"}),
        (BARS, LINE + "plt.errorbar(pos, mean[pos - 1], s[pos - 1])", {"plot": "pending"}),
    ],
)
def test_incorrect_curves(grader, old, new, expected):
    assert list_failures(grader, edit_solution(old, new)) == expected


def list_store_failures(grader, *lines, **other_files):
    """Return the store's part of `list_failures` for a program that only prints `lines`, which runs once."""
    failures = list_failures(grader, "".join(f"print({line!r})\n" for line in lines), **other_files)
    return {name: outcome for name, outcome in failures.items() if f"store.{name}" in STORE}


@pytest.mark.parametrize(
    "lines",
    [
        ["14.666666666666666 14.333333333333334", "29.333333333333332 28.666666666666668"],
        ["a) 14.67", "b) 14", "c) 29.33", "d) 28"],
        ["Bayes: 44/3", "MAP: 43/3", "Bayes: 88/3", "MAP: 86/3"],
        ["Bayes 1h 14.7, MAP 1h 14.3, Bayes 2h 29.3, MAP 2h 28.7"],
        ["Bayes 1h 14.667", "MAP 1h 14", "Bayes 2h 29.333", "MAP 2h 28"],
        ["MAP and Bayes", "Bayes 1h 14.667", "MAP 1h 14.333", "Bayes 2h 29.333", "MAP 2h 28.667"],
        [
            "MAP",
            "hour 3: 14.333",
            "hours 3-4: 28.667",
            "Posterior mean",
            "hour 3: 14.667",
            "hours 3-4: 29.333",
        ],
        [
            "| period | Bayes | MAP |",
            "|---|---|---|",
            "| hour 3 | 14.667 | 14 |",
            "| hours 3-4 | 29.333 | 28 |",
        ],
        ["hours  bayes  map", "1  14.667  14", "2  29.333  28"],
        ["        1h      2h", "Bayes  14.667  29.333", "MAP    14.333  28.667"],
        ["(a) Bayes, hour 3: 14.667", "(b) Bayes, two hours: 29.333", "(c) MAP: 14.333", "(d) MAP: 28.667"],
        [
            "After 2 hours: Gamma(44, 3), MLE = 21.0",
            "Bayesian estimate for the third hour: 14.667, so about 15 customers",
            "MAP estimate for the third hour: 14.333, so about 14 customers",
            "Bayesian estimate for hours 3 and 4: 2 * 14.667 = 29.333",
            "MAP estimate for hours 3 and 4: 2 * 14.333 = 28.667",
            "The Bayesian predictive for hours 3-4 is NB(r=44, p=0.60)",
        ],
    ],
)
def test_correct_printed_estimates(grader, lines):
    assert list_store_failures(grader, *lines) == {}


QUESTIONS = ["Bayesian, hour 3: {}", "MAP, hour 3: {}", "Bayesian, hours 3-4: {}", "MAP, hours 3-4: {}"]
INTERMEDIATE_LINES = ["posterior mean 14.6667, posterior mode 14.3333"]
SWAPPED = "bayes-and-map-confused"
INCORRECT_ESTIMATES = [
    ((14.333, 14.667, 28.667, 29.333), [SWAPPED] * 4),
    ((14.667, 14.667, 29.333, 29.333), [None, SWAPPED, None, SWAPPED]),
    ((21.0, 20.5, 42.0, 41.0), ["prior-left-out"] * 4),
    ((11.25, 10.75, 22.5, 21.5), ["failed", "failed", "pending", "pending"]),
    ((14.667, 14.333, 14.667, 14.333), [None, None, "failed", "failed"]),
    ((14.667, 14.333, 29.333, 26.5), [None, None, None, "failed"]),
]


def map_to_store_items(verdicts):
    return {item.partition(".")[2]: verdict for item, verdict in zip(STORE, verdicts, strict=True) if verdict}


@pytest.mark.parametrize(("values", "expected"), INCORRECT_ESTIMATES)
def test_incorrect_estimates_printed_or_typed(grader, values, expected):
    assert list_store_failures(
        grader, *map(str.format, QUESTIONS, values, strict=False)
    ) == map_to_store_items(expected)
    assert list_store_failures(grader, **{"answers.yaml": SHEET.format(*values)}) == map_to_store_items(
        expected
    )


def test_labelled_answer_outweighs_correct_intermediate_value(grader):
    values, expected = INCORRECT_ESTIMATES[1]
    assert list_store_failures(
        grader, *INTERMEDIATE_LINES, *map(str.format, QUESTIONS, values, strict=False)
    ) == map_to_store_items(expected)


@pytest.mark.parametrize(
    "layout",
    [
        "Problem 2\na) {}\nb) {}\nc) {}\nd) {}",
        "hours Bayes MAP\n1 {} {}\n2 {} {}",
        "           Bayesian     MAP\nhour 3       {}  {}\nhours 3+4    {}  {}",
        "Third hour\n  Bayes: {}\n  MAP: {}\nTwo hours\n  Bayes: {}\n  MAP: {}",
    ],
    ids=["letters", "columns", "data frame", "paragraphs"],
)
def test_headings_identify_swapped_estimates(grader, layout):
    values, expected = INCORRECT_ESTIMATES[0]
    assert list_store_failures(grader, layout.format(*values)) == map_to_store_items(expected)


def test_unlabelled_values_after_swapped_ones_are_pending(grader):
    program = (
        "bayes, mode = 43 / 3, 44 / 3\nfor value in (bayes, mode, 2 * bayes, 2 * mode):\n    print(value)"
    )
    assert list_failures(grader, CURVE + program) == map_to_store_items(["pending"] * 4)


@pytest.mark.parametrize("order", [(1, 0, 3, 2), (0, 2, 1, 3), (3, 2, 1, 0), (2, 3, 0, 1)])
def test_unlabelled_estimates_do_not_pass_in_another_order(grader, order):
    values = ("14.6667", "14.3333", "29.3333", "28.6667")
    failures = list_store_failures(grader, *(values[index] for index in order))
    assert failures.keys() >= map_to_store_items([index != other for index, other in enumerate(order)]).keys()


def test_ambiguous_last_value_is_pending(grader):
    assert list_store_failures(grader, "mode 14.333", "MAP estimate: 10.5")["map_1h"] == "pending"
    assert (
        list_failures(grader, CURVE + "bayes, other = 43 / 3, 44 / 3\nprint(bayes, other)")["bayes_1h"]
        == "pending"
    )


@pytest.mark.parametrize("points", [200, 201])
def test_a_grid_from_zero(grader, points):
    cross = f"grid = np.linspace(0, 200, {points})\nk = np.exp(-0.001 * (grid[:, None] - pos) ** 2)\n"
    cross += "gain = k @ np.linalg.inv(V @ prior @ U + noise * np.eye(10))\n"
    cross += "mean, variance = gain @ observed, 1 - (gain * k).sum(axis=1)"
    assert list_failures(grader, edit_solution(f"{MEAN}\n{VARIANCE}", cross)) == {}


def test_typed_and_boxed_estimates(grader):
    verbose_program = CURVE + "for i in (0, 20, 40):\n    print('at', i + 1, 'posterior mean:', mean[i])"
    assert list_failures(grader, verbose_program, **{"answers.yaml": CORRECT_SHEET}) == {}
    assert (
        list_failures(grader, CURVE, **{"report.pdf": (ROOT / "tests/fixtures/pdfs/store.pdf").read_bytes()})
        == {}
    )


def test_a_sheet_that_disagrees_with_the_program_is_pending(grader):
    assert list_failures(
        grader, SOLUTION, **{"answers.yaml": apply_replacements(CORRECT_SHEET, ("44/3", "21"))}
    ) == {"bayes_1h": "pending"}


def test_estimates_in_a_comment_are_pending(grader):
    items = grader.items({"hw.ipynb": make_notebook(CURVE, "# Bayes: 44/3, MAP: 43/3, then twice as many")})
    assert {items[item].status for item in STORE} == {"needs_review"}


GUESSES = "for k in range(700):\n    print({!r}, round(14 + k * 1e-3, 3))\n"


@pytest.mark.parametrize(
    "program",
    [
        "",
        (ASSIGNMENT_DIRECTORY / "starter/gp.py").read_text(),
        *map(GUESSES.format, ["", "mean", "Bayes, MAP, 1 h, 2 h:"]),
    ],
    ids=range(5),
)
def test_no_work_earns_nothing(grader, program):
    items = grader.items(
        {"gp.py": program, "answers.yaml": (ASSIGNMENT_DIRECTORY / "starter/answers.yaml").read_text()}
    )
    assert not any(items[item].score for item in MATHEMATICAL_ITEMS)


@pytest.mark.parametrize(("error", "mistakes"), [(0, ["pasted"] * 3), (0.2, [None, None, "pasted"])])
def test_hardcoded_results_earn_nothing(grader, monkeypatch, error, mistakes):
    monkeypatch.chdir(ASSIGNMENT_DIRECTORY / "data")
    exec(POSTERIOR.replace("import matplotlib.pyplot as plt", ""), results := {})
    literals = "".join(f"{name} = np.array({(results[name] + error).tolist()})\n" for name in BOTH)
    items = grader.items({"gp.py": apply_replacements(CURVE, (f"{MEAN}\n{VARIANCE}\n", literals))})
    assert [(items[item].score, items[item].mistake) for item in MATHEMATICAL_ITEMS[:3]] == [
        (0, m) for m in mistakes
    ]
