"""Steps that draw random numbers are bound to the student's own."""

import numpy as np
import pytest

from autograder.graph.samples import Distribution, is_uncorrelated, passes_goodness_of_fit
from autograder.trace.draws import DrawStream
from tests.support.runs import PROGRAM, make_run

SAMPLE_KEY = """
@step("x", otherwise="other")
def draw_sample(draws):
    return draws.normal(3, 2, 500)

@step("spread")
def compute_spread(x):
    return np.mean(np.abs(x - x.mean()))
"""
SIMULATION_KEY = """
@step("pairs")
def draw_pairs(draws):
    return draws.uniform(-1, 1, (None, 2))

@step("spread")
def compute_spread(pairs):
    return np.mean(np.hypot(*pairs.T))
"""
CHECKS = {"spread": {"kind": "scalar", "answer": "spread", "labels": ["spread"]}}
NORMAL = np.random.default_rng(2).normal(size=(8, 500))
UNIFORM = np.random.default_rng(3).random((10_000, 2))


def make_stream(family, parameters, values):
    return DrawStream(family, parameters, values, PROGRAM, 1)


def report_spread(value, *events, draws=()):
    return make_run(*events, ("spread", value), f"spread = {value:.2f}", draws=list(draws))


def compute_spread(x):
    return np.mean(np.abs(x - x.mean()))


@pytest.mark.parametrize(
    ("parameters", "values"),
    [((3.0, 2.0), NORMAL[5:6]), ((0.0, 1.0), NORMAL[5]), ((3.0, 2.0), NORMAL), ((3.0, 2.0), NORMAL.T[None])],
    ids=["one call", "scaled one at a time", "one of many calls", "one column"],
)
def test_logged_draws_are_bound_though_never_stored(load_key, grade_runs, parameters, values):
    run = report_spread(compute_spread(3 + 2 * NORMAL[5]), draws=[make_stream("normal", parameters, values)])
    assert grade_runs(load_key(SAMPLE_KEY, CHECKS), run)["spread"].score == 4


def test_wrong_parameter_is_the_sample_steps_error(load_key, grade_runs):
    x = 3 + 2.2 * NORMAL[0]
    run = report_spread(compute_spread(x), ("x", x), draws=[make_stream("normal", (3.0, 2.2), NORMAL[:1])])
    item = grade_runs(load_key(SAMPLE_KEY, CHECKS), run)["spread"]
    assert (item.score, item.mistake, item.staff.line) == (0, "other", 1)


def test_hand_written_sampler_passes_only_if_it_follows_the_random_stream(load_key, grade_runs):
    runs = [report_spread(compute_spread(x), ("x", x)) for x in 3 + 2 * NORMAL[:2]]
    assignment = load_key(SAMPLE_KEY, CHECKS)
    assert grade_runs(assignment, *runs)["spread"].score == 4
    assert "stays the same" in grade_runs(assignment, runs[0], runs[0])["spread"].feedback


@pytest.mark.parametrize(
    "streams",
    [[UNIFORM], [UNIFORM.ravel()], [UNIFORM.T[None]], list(UNIFORM.T), [UNIFORM[::-1, 0], *UNIFORM.T]],
    ids=["a pair a call", "one line", "transposed", "two lines", "after another loop"],
)
def test_monte_carlo_loop_is_recomputed_exactly(load_key, grade_runs, streams):
    draws = [make_stream("uniform", (-1.0, 2.0), values) for values in streams]
    run = report_spread(np.mean(np.hypot(*(2 * UNIFORM - 1).T)), draws=draws)
    assert grade_runs(load_key(SIMULATION_KEY, CHECKS), run)["spread"].score == 4


def test_each_result_may_come_from_another_repetition(load_key, grade_runs):
    key = (
        SIMULATION_KEY
        + """
@step("height")
def compute_height(pairs):
    return np.mean(pairs[:, 1] ** 2)
"""
    )
    first, second = np.split(2 * UNIFORM - 1, 2)
    height = np.mean(second[:, 1] ** 2)
    draws = [make_stream("uniform", (-1.0, 2.0), values) for values in UNIFORM.T]
    run = report_spread(np.mean(np.hypot(*first.T)), ("h", height), f"height {height:.4f}", draws=draws)
    items = grade_runs(load_key(key, CHECKS | {"height": {"kind": "scalar", "answer": "height"}}), run)
    assert [item.score for item in items.values()] == [4, 4]


def test_unknown_use_of_a_stream_is_pending(load_key, grade_runs):
    halves = (2 * UNIFORM - 1).reshape(2, -1)[:, :100]
    run = report_spread(np.mean(np.hypot(*halves)), draws=[make_stream("uniform", (-1.0, 2.0), UNIFORM)])
    assert grade_runs(load_key(SIMULATION_KEY, CHECKS), run)["spread"].status == "needs_review"


def test_vector_that_a_loop_over_trials_never_stores_is_pending(load_key, grade_runs):
    key = SIMULATION_KEY + '@step("radii")\ndef compute_radii(pairs):\n    return np.hypot(*pairs.T)\n'
    run = make_run(("total", 7654.321), draws=[make_stream("uniform", (-1.0, 2.0), UNIFORM)])
    items = grade_runs(load_key(key, {"radii": {"kind": "steps", "steps": ["radii"]}}), run)
    assert items["radii"].status == "needs_review"


def test_wrong_result_on_the_only_sample_loses_its_points(load_key, grade_runs):
    run = report_spread(2.71828, draws=[make_stream("normal", (3.0, 2.0), NORMAL[:1])])
    assert grade_runs(load_key(SAMPLE_KEY, CHECKS), run)["spread"].score == 0


def test_program_that_draws_nothing_loses_its_points(load_key, grade_runs):
    assert grade_runs(load_key(SAMPLE_KEY, CHECKS), report_spread(1.59577))["spread"].score == 0


def test_subset_is_bound_to_the_rows_that_the_program_took(load_key, grade_runs):
    key = """
    @step("rows")
    def choose_rows(draws, population):
        return draws.subset(population, count=100)

    @step("spread")
    def compute_spread(population, rows):
        return np.std(np.array(population)[rows])
    """
    assignment = load_key(key, CHECKS, parameters={"population": NORMAL[0].tolist()})
    taken = np.random.default_rng(4).permutation(NORMAL[0])[:100]
    run = report_spread(taken.std(), ("first", NORMAL[0, :100]), ("taken", taken))
    assert grade_runs(assignment, run)["spread"].score == 4


@pytest.mark.parametrize(
    "distribution",
    [Distribution("normal", (0, 1)), Distribution("uniform", (2, 3)), Distribution("poisson", (4,))],
    ids=lambda distribution: distribution.family,
)
def test_goodness_of_fit_accepts_true_samples_and_rejects_others(distribution):
    samples = distribution.simulate(np.random.default_rng(5), (50, 1000))
    assert all(passes_goodness_of_fit(sample, distribution) and is_uncorrelated(sample) for sample in samples)
    assert not passes_goodness_of_fit(samples[0] + 1, distribution)
    assert not is_uncorrelated(np.sort(samples[0]))
