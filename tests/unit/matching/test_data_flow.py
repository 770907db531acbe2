"""The rules of evidence that need data flow, on programs that are recorded in this process."""

from dataclasses import replace

import numpy as np
import pytest

from autograder.checks.array import ArrayCheck
from autograder.matching.bands import resolve_band
from autograder.matching.evidence import RunEvidence
from autograder.matching.labels import Keywords
from autograder.matching.query import QuestionScope, RubricAnswer
from autograder.matching.resolve import resolve_value
from autograder.trace.run import PlotAxes, RunError, Series
from tests.support.runs import PROGRAM, make_run, record_source

X = np.c_[np.ones(5), [0.31, 1.72, 2.93, 4.14, 5.55]]
Y = np.array([1.23, 2.91, 4.47, 5.19, 7.83])
COST, WEIGHTS = np.mean(Y**2) / 2, np.linalg.lstsq(X, Y)[0]
CHECK = ArrayCheck(kind="scalar", answer="cost", labels=("cost",))
OTHER_ANSWERS = [
    RubricAnswer(Keywords(("weights",)), [WEIGHTS], 1e-6),
    RubricAnswer(Keywords(("mean",)), [Y.mean()], 1e-6),
]
START = "def get_cost(w):\n    return np.mean((X @ w - y) ** 2) / 2\nzero = np.zeros(2)\n"
TRAIN = "w = np.linalg.lstsq(X, y)[0]\nprint('weights:', w)\n"


def record_program(source):
    return record_source(START + source, X=X, y=Y)


def judge_run(run, starter=None, has_private_data=False, **question):
    run = record_program(run) if isinstance(run, str) else run
    answers = [RubricAnswer(CHECK.keywords, [COST], 1e-6), *OTHER_ANSWERS]
    starter_evidence = RunEvidence(starter or make_run(), list, None)
    evidence = RunEvidence(run, list, starter_evidence, lambda: answers, has_private_data, [Y])
    query = CHECK.build_query(
        QuestionScope(CHECK.keywords, list_other_answers=lambda: OTHER_ANSWERS, **question)
    )
    correct = [(None, COST)]
    return resolve_value(query, evidence, correct, [("no-half", 2 * COST)], correct, False)


PROGRAMS = {
    "quoted value beside a right one": ("print('cost:', get_cost(zero))\nprint('cost: 17.25')", "right"),
    "quoted value beside a wrong one": (
        f"print('cost:', get_cost(zero + 0.1))\nprint('cost: {COST:.4f}')",
        "wrong",
    ),
    "literal passed to a self-test": (
        f"def check(a, b):\n    np.isclose(a, b)\ncost = get_cost(zero + 0.1)\ncheck(cost, {COST})",
        "wrong",
    ),
    "computed value equals the self-test": (
        f"cost = get_cost(zero)\nassert np.isclose(cost, {COST})",
        "right",
    ),
    "before and after training": (
        "w = zero\nprint('cost:', get_cost(w))\nw = w + 0.1\nprint('cost:', get_cost(w))",
        "right",
    ),
    "second attempt": ("print('cost:', get_cost(zero))\nprint('cost:', np.var(y))", "doubt"),
    "abandoned attempt": ("cost = get_cost(zero)\ncost = np.var(y)", "doubt"),
    "corrected attempt": ("print('cost:', np.var(y))\nprint('cost:', get_cost(zero))", "right"),
    "right side check": ("print('cost:', np.mean(y**2) / 3)\nprint('library:', get_cost(zero))", "doubt"),
    "mistaken side check": ("print('cost:', np.var(y))\nprint('library:', np.mean(y**2))", "wrong"),
    "only a derived value is printed": ("j = get_cost(zero)\nprint('At the start:', j + 1)", "doubt"),
    "unrelated value is printed": ("j = get_cost(zero)\nprint('Range:', np.ptp(y))", "right"),
    "list of candidates": ("print('cost:', [float(sum(y**2) / n) for n in (9, 10, 11)])", "doubt"),
    "first step of an iteration": ("for step in range(20):\n    j = get_cost(zero + step / 9)", "right"),
    "middle of an iteration": ("for step in range(-9, 9):\n    j = get_cost(zero + step / 9)", "doubt"),
    "one print serves a later experiment": (
        "def show(s):\n    print(get_cost(zero + s))\n"
        "for s in [5, 0, 5, 6, 7, 8, 0.01, 0.02, 0.03]:\n    show(s)",
        "right",
    ),
    "two bare cell results": ("print(repr(get_cost(zero)))\nprint(repr(np.var(y)))", "right"),
    "bare print of another item's variable": ("weights = y[:2] / 3\nprint(weights)", "wrong"),
    "table formatted by a library": (TRAIN + "report = str(np.outer(y, y) / 3)\nprint(report)", "wrong"),
    "exchanged labels": ("print('cost:', y.mean())\nprint('mean:', get_cost(zero))", "wrong"),
    "last step of an iteration": (
        TRAIN + "def run(w):\n    cost = get_cost(w)\n[run(w + k) for k in range(9)]",
        "wrong",
    ),
    "other items and the input data": (TRAIN + "print(f'{y[2]:.6f}')", "wrong"),
    "only other items": (TRAIN, "wrong"),
    "other items, a count and a table": (TRAIN + "print(len(y), np.outer(y, y) / 3)", "wrong"),
    "other items and an unidentified value": (TRAIN + "print(np.var(y))", "doubt"),
    "label of an earlier result": ("print('cost:', y.mean(), 'largest value:', y.max())", "doubt"),
    "uncertainty": ("print(f'cost: {get_cost(zero):.4f} +- {np.var(y):.4f}')", "right"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_outcome(name):
    source, expected = PROGRAMS[name]
    verdict = judge_run(source)
    assert (verdict.outcome, verdict.mistake) == (expected, None)
    assert verdict.outcome != "doubt" or verdict.found is not None


@pytest.mark.parametrize(("value", "expected"), [("y.min() / 2", "wrong"), ("np.var(y) * 2", "doubt")])
def test_work_that_the_source_never_names_is_absent_unless_a_value_is_near(value, expected):
    assert judge_run(record_source(f"{TRAIN}print({value})", X=X, y=Y)).outcome == expected


def test_few_digits_confirm_a_hidden_run_at_the_print_of_the_visible_answer():
    run = make_run(*(f"trial {i}: {COST + i / 9:.1f}" for i in range(9)))
    printed = RunEvidence(run, list, None).get_printed_number(1)
    assert [judge_run(run, visible_evidence=evidence).outcome for evidence in ([], [printed])] == [
        "doubt",
        "right",
    ]


def test_printed_number_has_the_value_that_was_rounded():
    evidence = RunEvidence(record_program("print('k=%d: %.1f' % (7, y.std()))"), list, None)
    values = [evidence.flow.find_unrounded_value(evidence.get_printed_number(index)) for index in (0, 1)]
    assert values == [None, Y.std()]


@pytest.mark.parametrize(("source", "expected"), [(TRAIN, "wrong"), ("print(j)", "right")])
def test_item_may_require_a_reported_value(source, expected):
    assert judge_run(f"j = get_cost(zero)\n{source}", must_report=True).outcome == expected


def judge_answer(source, answer, labels):
    check = ArrayCheck(kind="array", answer="answer", labels=labels)
    starter = RunEvidence(make_run(), list, None)
    evidence = RunEvidence(record_program(source), list, starter, lambda: OTHER_ANSWERS, data_tables=[Y])
    return resolve_value(check.build_query(), evidence, [(None, answer)], [], [(None, answer)], False).outcome


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("m = X.T @ X\nm = np.cov(X.T) + 1", X.T @ X, "right"),
        ("m = X.T @ X\nm = m / 3", X.T @ X, "doubt"),
        ("m = X.T @ X\nprint('m:', y[:3] / 3)\nprint(y / 7)", X.T @ X, "right"),
        (TRAIN + "print(np.var(y))\nprint(len(y) * 3)", 15, "right"),
        (TRAIN + "print(len(y))\nprint(np.var(y))\nprint(len(y) * 3)", 15, "doubt"),
        ("print('m for the data:', len(y) * 3)\nprint('m:', np.var(y))", 15, "right"),
        ("print(np.var(y))", np.arange(20) / 7.1, "wrong"),
        ("print(np.var(y))\nv = np.arange(20) / 3", np.arange(20) / 7.1, "doubt"),
    ],
)
def test_array_or_count_outcome(source, answer, expected):
    assert judge_answer(source, answer, ("m",)) == expected


def test_middle_of_a_plotted_curve_is_not_a_reported_number():
    heights = COST * np.linspace(0.5, 1.5, 21) ** 8
    panel = PlotAxes([Series("points", "", np.c_[np.arange(21), heights])], "", 1, PROGRAM, 1, False)
    assert judge_run(make_run("cost: 3.14159", panels=[panel])).outcome == "wrong"


def test_close_match_does_not_prove_a_loose_one():
    run = make_run(("exact", COST), ("loose", 1.05 * COST))
    matches = RunEvidence(run, list, None).get_search(()).find_number(COST, rtol=0.1)
    assert [[c.label for c in group] for group in (matches.internal, matches.weak_internal)] == [
        ["exact"],
        ["loose"],
    ]


def test_quote_in_the_starter_does_not_hide_the_computed_value():
    quote = f"print('Expected cost: {COST:.4f}')\n"
    assert (
        judge_run(quote + "print('cost:', get_cost(zero))", starter=record_program(quote)).outcome == "right"
    )
    assert judge_run(quote + TRAIN, starter=record_program(quote)).outcome == "wrong"


@pytest.mark.parametrize(("source", "expected"), [(f"j = {COST}", True), ("j = get_cost(zero)", False)])
def test_hardcoded_value_is_recognized(source, expected):
    run = record_program(f"{source}\nprint('cost:', round(j, 1))\n# {COST}")
    assert RunEvidence(run, list, None).is_hardcoded(judge_run(run).evidence) == expected


@pytest.mark.parametrize(("code", "expected"), [("y.argmax()", True), ("4", False), ("y.std()", False)])
def test_only_a_short_computed_number_may_recur_by_chance(code, expected):
    evidence = RunEvidence(record_program(f"print('best:', {code})"), list, None)
    assert evidence.may_recur([evidence.get_printed_number(0)]) == expected


def test_value_chosen_from_literals_is_computed():
    run = record_program(
        "for alpha in (0.25, 0.75):\n    if alpha < y.min():\n        best = alpha\nprint(best)"
    )
    evidence = RunEvidence(run, list, None)
    assert not evidence.flow.is_literal(evidence.get_printed_number(0))


def test_value_from_a_program_for_other_data_is_ignored():
    source = "print('cost:', np.var(y))"
    assert judge_run(
        source, unrelated_orders=[range(1000)], list_unread_files=lambda: ["a.csv"]
    ).reason.endswith("It never reads a.csv.")


@pytest.mark.parametrize(("later_code", "expected"), [("", "doubt"), ("print(j)", "wrong")])
def test_error_matters_only_if_code_follows_it(later_code, expected):
    run = record_program("j = np.var(y)\n")
    source = f"{run.sources[PROGRAM]}undefined\n{later_code}"
    crashed = replace(run, sources={PROGRAM: source}, problems=[RunError("NameError", "", PROGRAM, 5)])
    assert judge_run(crashed).outcome == expected


def test_feedback_names_the_value_its_line_and_the_diagnosis():
    source = "print('cost:', -np.sum(y**2) / 10)"
    assert judge_run(source).reason == (
        f"The value is not right. Your answer was read as {-COST:.6g} (printed in work.py, line 4). "
        "Its sign is reversed."
    )
    assert (
        judge_run(source, has_private_data=True).reason
        == "The value is not right. Your answer was read from line 4."
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print(f'area: {y.mean():.3f} +- {y.std():.3f}')", "right"),
        ("print(y.mean())", "right"),
        ("print('area:', y.mean())\nprint('The exact area is 9.25')", "right"),
        ("print(y.mean(), y.std())", "doubt"),
        ("print('area:', y.mean())\nprint('area:', y.max())", "doubt"),
        ("print('area:', y.max())", "wrong"),
        ("print('area:', (float(y.mean()), float(y.std() / 1e9)))", "right"),
        ("print(y.mean() * 10)", "wrong"),
        (
            "def run(f):\n    return f(y)\ng = lambda x: x.mean()\nh = lambda x: x.max()\n"
            "print('area:', run(g))\nprint('area:', run(h))",
            "right",
        ),
        ("print('area:', y.mean())\nprint('area:', y.sum() * 2)", "right"),
    ],
)
def test_band_outcome(source, expected):
    keywords, band = Keywords(("area",)), np.array([4.0, 4.6])
    answers = [
        RubricAnswer(keywords, [], bands=[band]),
        RubricAnswer(Keywords(("area",)), [], bands=[10 * band]),
    ]
    evidence = RunEvidence(record_program(source), list, RunEvidence(make_run(), list, None), lambda: answers)
    assert resolve_band(QuestionScope(keywords), evidence, [(None, band)]).outcome == expected


@pytest.mark.parametrize(("order", "expected"), [(1, "right"), (-1, "doubt")])
def test_unlabelled_answers_of_sibling_items_must_be_in_order(order, expected):
    checks = [ArrayCheck(kind="scalar", answer="x", about=(letter,)) for letter in ("(a)", "(b)")]
    values = [14.666667, 29.333333]
    answers = [RubricAnswer(c.keywords, [np.array(x)], 1e-6) for c, x in zip(checks, values, strict=True)]
    run = make_run(*map(str, values[::order]))
    evidence = RunEvidence(run, list, RunEvidence(make_run(), list, None), lambda: answers)
    correct = [(None, values[0])]
    assert resolve_value(checks[0].build_query(), evidence, correct, [], correct, False).outcome == expected
