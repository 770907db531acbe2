"""Errors in steps are located, carried forward, and cost points once."""

import numpy as np
import pytest

from autograder.graph.binding import Binding
from autograder.model.errors import UsageError
from tests.support.runs import make_run

SIGNAL = np.random.default_rng(1).normal(5, 2, 40)
CENTRED = SIGNAL - SIGNAL.mean()
KEY = """
@step("centred", title="the centred signal")
def centre(signal):
    return np.array(signal) - np.mean(signal)

@centre.mistake("halved")
def subtract_half(signal):
    return np.array(signal) - np.mean(signal) / 2

@centre.reading("median")
def subtract_median(signal):
    return np.array(signal) - np.median(signal)

@centre.review("A TA will check the midrange.")
def subtract_midrange(signal):
    return np.array(signal) - (min(signal) + max(signal)) / 2

@step("variance")
def compute_variance(centred):
    return np.sum(centred**2) / (len(centred) - 1)

@compute_variance.mistake("biased")
def divide_by_count(centred):
    return np.mean(centred**2)

@step("deviation")
def compute_deviation(variance):
    return np.sqrt(variance)

@step("moments", over="order")
def compute_moment(centred, deviation, order):
    return np.mean((centred / deviation) ** order)
"""
CHECKS = {
    "variance": {"kind": "scalar", "answer": "variance", "labels": ["variance"]},
    "deviation": {"kind": "scalar", "answer": "deviation", "labels": ["deviation"]},
    "moments": {"kind": "steps", "steps": ["moments"]},
}
PARAMETERS = {"signal": SIGNAL.tolist(), "orders": [3, 4]}


def make_events(centred=CENTRED, get_variance=lambda x: np.sum(x**2) / 39, get_moment=np.mean, orders=(3, 4)):
    variance = get_variance(centred)
    results = [("variance", variance), ("deviation", variance**0.5)]
    results += [(f"moment {order}", get_moment((centred / variance**0.5) ** order)) for order in orders]
    return [("c", centred), *results, *(f"{name}: {value:.6f}" for name, value in results)]


def get_scores(items):
    return [item.score for item in items.values()]


@pytest.fixture
def grade_events(load_key, grade_runs):
    def grade(events, checks=CHECKS, **rubric_keys):
        return grade_runs(load_key(KEY, checks, parameters=PARAMETERS, **rubric_keys), make_run(*events))

    return grade


def test_correct_program_passes(grade_events):
    assert get_scores(grade_events(make_events())) == [4, 4, 4]


def test_listed_mistake_costs_points_at_first_dependent_item(grade_events):
    items = grade_events(make_events(SIGNAL - SIGNAL.mean() / 2))
    assert get_scores(items) == [2, 4, 4]
    assert items["variance"].mistake == "halved"
    assert "the centred signal" in items["variance"].feedback
    assert "work.py, line 1 (`c`)" in items["variance"].feedback


def test_mistake_is_found_through_later_values_when_its_own_is_not_stored(grade_events):
    items = grade_events(make_events(SIGNAL - SIGNAL.mean() / 2)[1:])
    assert get_scores(items) == [2, 4, 4]


def test_staff_compare_the_items_own_value_when_the_incorrect_step_is_not_stored(grade_events):
    centred = SIGNAL - SIGNAL.mean() / 2
    staff = grade_events(make_events(centred)[1:], {"moments": CHECKS["moments"]})["moments"].staff
    expected, found = (np.mean((x / np.sqrt(x @ x / 39)) ** 3) for x in (CENTRED, centred))
    assert (staff.expected, staff.found) == pytest.approx((expected, found))


def test_staff_compare_a_conflicting_number_with_the_value_that_its_words_announce(grade_events):
    checks = {"spread": {"kind": "steps", "steps": ["variance"], "labels": {"variance": ["variance"]}}}
    item = grade_events([*make_events(), "variance: 7.654321"], checks)["spread"]
    assert item.status == "needs_review"
    assert (item.staff.expected, item.staff.found) == pytest.approx((SIGNAL.var(ddof=1), 7.654321))


@pytest.mark.parametrize("centred", [SIGNAL - SIGNAL.mean() / 2, CENTRED + 1.25], ids=["listed", "unlisted"])
def test_hidden_run_reuses_the_visible_hypothesis_only_if_it_fits(load_key, centred):
    inputs = load_key(KEY, CHECKS, parameters=PARAMETERS).get_inputs(0)
    visible = Binding(inputs, lambda: make_run(*make_events(centred)))
    same = Binding(inputs, lambda: make_run(*make_events(centred)), visible=visible)
    other = Binding(inputs, lambda: make_run(*make_events()), visible=visible)
    assert [binding.get_elements("centred")[0].is_correct for binding in (same, other)] == [False, True]
    assert all(element.is_correct for binding in (same, other) for element in binding.get_elements("moments"))
    assert same.evaluator.evaluation_count < visible.evaluator.evaluation_count / 2


def test_two_mistakes_at_one_item_earn_the_lower_credit(grade_events):
    items = grade_events(make_events(SIGNAL - SIGNAL.mean() / 2, lambda x: np.mean(x**2)))
    assert get_scores(items) == [2, 4, 4]


def test_mistake_in_reported_step_is_carried_forward(grade_events):
    items = grade_events(make_events(get_variance=lambda x: np.mean(x**2)))
    assert get_scores(items) == [3, 4, 4]


def test_unlisted_mistake_is_located_and_diagnosed(grade_events):
    items = grade_events([("unrelated", SIGNAL**2), *make_events(CENTRED + 1.25)])
    assert get_scores(items) == [0, 4, 4]
    assert items["variance"].staff.line == 2
    assert "constant offset" in items["variance"].feedback


def test_unlisted_mistake_in_reported_scalar_is_carried_forward(grade_events):
    items = grade_events(make_events(get_variance=lambda x: np.sum(np.abs(x)) / 39))
    assert get_scores(items) == [0, 4, 4]
    assert "absolute value is taken in place of a square" in items["variance"].feedback
    assert f"{SIGNAL.var(ddof=1):.2f}" not in items["variance"].feedback


def test_later_steps_are_still_judged_after_an_error(grade_events):
    items = grade_events(make_events(CENTRED + 1.25, get_moment=np.sum))
    assert get_scores(items) == [0, 4, 0]
    assert "a sum is taken in place of a mean" in items["moments"].feedback


def test_second_item_on_the_same_step_is_not_penalized_again(grade_events):
    checks = CHECKS | {"again": CHECKS["variance"]}
    for get_variance in (lambda x: np.mean(x**2), lambda x: np.sum(np.abs(x)) / 39):
        assert grade_events(make_events(get_variance=get_variance), checks)["again"].score == 4


@pytest.mark.parametrize("is_first", [True, False])
def test_experiment_with_a_listed_mistake_costs_nothing(grade_events, is_first):
    experiment = [e for e in make_events(SIGNAL - SIGNAL.mean() / 2) if not isinstance(e, str)]
    events = experiment + make_events() if is_first else make_events() + experiment
    assert get_scores(grade_events(events)) == [4, 4, 4]


def test_reading_counts_only_if_the_rubric_lists_it(grade_events):
    events = make_events(SIGNAL - np.median(SIGNAL))
    items = grade_events(events, readings={"median": "The median is subtracted."})
    assert (get_scores(items), items["variance"].reading) == ([4, 4, 4], "median")
    assert grade_events(events)["variance"].status != "passed"


def test_review_form_makes_every_dependent_item_pending(grade_events):
    items = grade_events(make_events(SIGNAL - (SIGNAL.min() + SIGNAL.max()) / 2))
    assert {item.feedback for item in items.values()} == {"A TA will check the midrange."}
    assert get_scores(items) == [None] * 3


def test_rounded_intermediate_value_is_pending(grade_events):
    assert get_scores(grade_events(make_events(CENTRED.round(2)))) == [None, 4, 4]


def test_missing_element_earns_partial_credit(grade_events):
    item = grade_events(make_events(orders=[3]))["moments"]
    assert (item.score, item.feedback) == (1, "No value of the program is correct for `moments` for order 4.")


def test_program_without_results_earns_nothing(grade_events):
    assert get_scores(grade_events([])) == [0, 0, 0]


def test_private_data_is_not_quoted(load_key, grade_runs):
    assignment = load_key(KEY, CHECKS, parameters=PARAMETERS)
    assignment.has_private_data = True
    feedback = grade_runs(assignment, make_run(*make_events(CENTRED + 1.25)))["variance"].feedback
    assert "Your value was read from work.py, line 1." in feedback


def test_plain_function_is_a_step_without_parents(load_key, grade_runs):
    key = """
    def rate(inputs):
        return Answer(0.1234567, mistakes={"halved": 0.1234567 / 2})

    @step("growth")
    def compute_growth(rate):
        return np.exp(rate)
    """
    assignment = load_key(key, {name: {"kind": "scalar", "answer": name} for name in ("rate", "growth")})
    rate = 0.1234567 / 2
    run = make_run(("r", rate), ("g", np.exp(rate)), f"{rate:.6f} {np.exp(rate):.6f}")
    assert get_scores(grade_runs(assignment, run)) == [2, 4]


def test_accept_and_convert_bind_the_students_digits(load_key, grade_runs):
    key = """
    def has_small_residual(candidates, target):
        return np.abs(candidates @ [1.0, 2.0, 4.0] - target) < 1e-9

    @step("solution", accept=has_small_residual, convert=lambda array: (array, np.flip(array)))
    def solve(target):
        return np.array([target, 0.0, 0.0])

    @step("first")
    def get_first(solution):
        return np.exp(solution[0])
    """
    assignment = load_key(key, {"first": {"kind": "scalar", "answer": "first"}}, parameters={"target": 7.5})
    run = make_run(("x", [1.25, 1.1, 0.3]), ("e", np.exp(0.3)), f"{np.exp(0.3):.7f}")
    assert get_scores(grade_runs(assignment, run)) == [4]


def test_loose_matches_do_not_outweigh_an_exact_mistake(load_key, grade_runs):
    key = (
        KEY
        + """
@step("spread", rtol=0.5)
def compute_spread(centred):
    return np.std(centred)

@step("extent", rtol=0.5)
def compute_extent(centred):
    return np.ptp(centred)
"""
    )
    halved = SIGNAL - SIGNAL.mean() / 2
    run = make_run(("c", halved), ("s", 1.001 * SIGNAL.std()), ("e", 1.001 * np.ptp(SIGNAL)))
    assignment = load_key(key, {"centred": {"kind": "steps", "steps": ["centred"]}}, parameters=PARAMETERS)
    assert grade_runs(assignment, run)["centred"].mistake == "halved"


def test_short_vector_may_be_stored_as_separate_numbers(load_key, grade_runs):
    key = "@step('limits')\ndef get_limits(signal):\n    return np.array([min(signal), max(signal)])"
    assignment = load_key(key, {"limits": {"kind": "steps", "steps": ["limits"]}}, parameters=PARAMETERS)
    assert get_scores(grade_runs(assignment, make_run(("a", SIGNAL.min()), ("b", SIGNAL.max())))) == [4]


def test_uncalled_functions_are_pending(load_key, grade_runs):
    run = make_run(sources={"work.py": "def centre(x):\n    return x - x.mean()"})
    assert get_scores(grade_runs(load_key(KEY, CHECKS, parameters=PARAMETERS), run)) == [None] * 3


def test_answer_without_a_run_propagates_earlier_mistakes(load_key):
    answer = load_key(KEY, CHECKS, parameters=PARAMETERS).get_inputs(0).get_answer("deviation")
    assert answer.value == pytest.approx(SIGNAL.std(ddof=1))
    assert answer.mistakes.keys() == {"halved", "biased"}
    assert answer.mistakes["biased"] == pytest.approx(SIGNAL.std())


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("@step('a')\ndef f(signl): return 1", "`signl` in step `a` is not a step.*did you mean `signal`"),
        ("@step('a')\ndef f(b): return 1\n@step('b')\ndef g(a): return 1", "depend on each other"),
        ("@step('a')\ndef f(): return 1\n@step('a')\ndef g(): return 1", "two steps are named `a`"),
        ("@step('a', over='size')\ndef f(size): return 1", "non-empty list `sizes`"),
        ("@step('a')\ndef f(): return 1\n@f.mistake('other')\ndef g(): return 1 / 0", "ZeroDivisionError"),
        ("@step\ndef a(): return 1", "needs a name"),
        ("@step('b')\ndef a(): return 1", "`a` is not a"),
    ],
)
def test_invalid_key_stops_loading(load_key, key, message):
    with pytest.raises(UsageError, match=message):
        load_key(key, {"a": {"kind": "scalar", "answer": "a"}}, parameters=PARAMETERS)
