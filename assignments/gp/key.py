"""The reference module of the Gaussian-process and department-store assignment."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from autograder import api
from autograder.api import Answer, Array, Case, Inputs, Verdict, find_last_keyword, step
from reference import gaussian_process as gp
from reference.poisson_gamma import Gamma

DATA = "gp_data.mat"
READINGS = ("jitter", "grid-from-zero", "noise-included", "standard-deviation", "predictive-mode")
DEVIATION_WORDS = ("std", "stds", "sd", "stdev", "stddev", "deviation", "sigma", "sqrt", "root")
BAR_MULTIPLES = (2, 1.96, 3, 0.5)
make_answer = partial(Answer.from_variants, readings=READINGS)


class Parameters(api.Strict):
    points: int
    decay: float
    noise_variance: float
    largest_jitter: float
    prior_shape: float
    prior_rate: float
    counts: list[int]


def list_grids(points: int) -> list[Array]:
    """Return the handout's grid, then those from 0 with wider steps and with one more point."""
    return [np.arange(1.0, points + 1), np.linspace(0, points, points), np.arange(points + 1.0)]


def load_observations(inputs: Inputs) -> tuple[Array, Array]:
    positions, observed = (inputs.data[DATA][name].ravel().astype(float) for name in ("pos", "observed"))
    grid = list_grids(inputs.parameters.points)[0]
    if len(positions) != len(observed) or not np.isin(positions, grid).all():
        raise ValueError(f"{DATA} needs one `pos` in 1..{len(grid)} for each `observed`")
    return positions, observed


def hidden_data(inputs: Inputs, rng: np.random.Generator) -> dict[str, object]:
    """Return other positions, ordered and repeated as the visible ones are, and a new draw from the prior."""
    given, dtype = inputs.parameters, inputs.data[DATA]["pos"].dtype
    distinct, ranks = np.unique(load_observations(inputs)[0], return_inverse=True)
    # The two ends of the grid stay unobserved if they were, since a program may rely on that.
    high = min(max(distinct[-1], given.points - 1), np.iinfo(dtype).max if dtype.kind in "iu" else np.inf)
    moved = np.sort(rng.choice(np.arange(min(distinct[0], 2), high + 1), len(distinct), replace=False))[ranks]
    covariance = gp.compute_kernel(moved, moved, given.decay) + given.noise_variance * np.eye(len(moved))
    return {DATA: {"pos": moved, "observed": np.linalg.cholesky(covariance) @ rng.normal(size=len(moved))}}


def list_posteriors(inputs: Inputs) -> list[tuple[str | None, gp.Posterior]]:
    """Return the correct posterior, then that of each reading and mistake that changes the variance too."""
    given, (positions, observed) = inputs.parameters, load_observations(inputs)
    noise, decay, (grid, *other_grids) = given.noise_variance, given.decay, list_grids(given.points)

    def predict(noise: float = noise, decay: float = decay, power: int = 2, x: Array = grid) -> gp.Posterior:
        cross, among = (
            np.exp(-decay * abs(points[:, None] - positions) ** power) for points in (x, positions)
        )
        return gp.solve_kernel_form(cross, among, observed, noise)

    correct, prior = predict(), gp.compute_kernel(grid, grid, decay)
    named: list[tuple[str | None, gp.Posterior]] = [(None, correct)]
    for jitter in given.largest_jitter * np.array([1, 0.5, 0.1]):
        jittered = prior + jitter * np.eye(len(grid))
        named.append(("jitter", gp.solve_woodbury_form(jittered, positions - 1, observed, noise)))
    named += [("grid-from-zero", predict(x=other)) for other in other_grids]
    for name, power in [("noise-std-for-variance", 2), ("noise-std-for-variance", 0.5), ("c-inverted", -1)]:
        # The mean has its own factor of precision, which may be correct even so, or the only incorrect one.
        (mean, variance), ratio = predict(noise**power), noise ** (power - 1)
        named += [(name, gp.Posterior(x, variance)) for x in (mean, mean * ratio, correct.mean / ratio)]
    doubled = 2 * gp.compute_kernel(grid, positions, decay) @ observed / noise - correct.mean
    named.append(("woodbury-sign", gp.Posterior(doubled, 2 - correct.variance)))
    # A factor of two or ten, or the decay taken for a length scale or its inverse.
    decays = (decay / 2, 2 * decay, 10 * decay, decay / 10, decay**2, decay**2 / 2, 1 / decay)
    named += [
        ("wrong-kernel", prediction) for prediction in (*(predict(decay=x) for x in decays), predict(power=1))
    ]
    return named + [("shifted-positions", predict(x=grid + shift)) for shift in (-1, 1)]


@step("mean", title="the posterior mean", atol=1e-3)
def compute_mean(inputs: Inputs, noise_variance: float) -> Answer:
    named = [(name, posterior.mean) for name, posterior in inputs.once(list_posteriors)]
    return make_answer([*named, ("precision-left-out", named[0][1] * noise_variance)])


@step("variance", title="the posterior variance", atol=2e-4)
def compute_variance(inputs: Inputs) -> Answer:
    return make_answer((name, posterior.variance.clip(0)) for name, posterior in inputs.once(list_posteriors))


@step("spread", title="the variance or standard deviation", atol=2e-4)
def express_variance(variance: Array, noise_variance: float) -> Answer:
    """Return the forms in which `variance` may be reported. A multiple costs points in the plot alone."""
    named = [("noise-included", (variance + noise_variance) ** power) for power in (1, 0.5)]
    named += [("standard-deviation", k * variance**0.5) for k in (1, *BAR_MULTIPLES)]
    return make_answer([(None, variance), *named])


@step("error_bars", title="the error bars")
def make_error_bars(mean: Array, variance: Array, noise_variance: float, points: int) -> Iterator[Answer]:
    widths: list[tuple[str | None, Array]] = []
    for reading, x in [(None, variance), ("noise-included", variance + noise_variance)]:
        widths += [(reading, x**0.5), ("variance-bars", x)]
        widths += [("wrong-multiple", k * x**0.5) for k in BAR_MULTIPLES]
    for grid in (grid for grid in list_grids(points) if len(grid) == len(mean)):
        yield make_answer((name, np.c_[grid, mean - width, mean + width]) for name, width in widths)


def judge_variance_name(case: Case) -> Verdict | None:
    """Return a verdict if the root or the square of the variance is called the variance, and else None."""
    variance = case.binding.get_value("variance")
    predicates = {power: api.make_tolerance_predicate(variance**power, 1e-3) for power in (1, 2, 0.5, 0.25)}
    matches = {
        power: case.search(variance.shape).find_matches(predicate) for power, predicate in predicates.items()
    }
    # What is reported as the variance decides before what is only a variable's name.
    reported = [(power, found) for power in (1, 2, 0.5) for found in matches[power].reported]
    for power, found in reported + [(k, found) for k in (1, 2, 0.5) for found in matches[k].internal]:
        has_word = partial(find_last_keyword, found.label)
        if has_word(DEVIATION_WORDS) or not has_word(("var", "vars", "variance")):
            continue
        details = {"expected": variance, "evidence": [found], **api.get_source_details(found)}
        if power == 2:
            return api.wrong("The diagonal holds the variances; it needs no squaring.", **details)
        if power == 0.5 and matches[0.25].internal:
            return api.wrong(mistake="std-for-variance", **details)
        return api.doubt("The standard deviation is called a variance.", **details) if power == 0.5 else None
    return None


def factor_two_observations(inputs: Inputs) -> dict[str, Array]:
    """Return the precision of two observations and its factors, on four points in place of the whole grid."""
    given = (4, [0, 1], inputs.parameters.noise_variance)
    return {"precision": gp.build_precision(*given), **gp.factor_precision(*given)._asdict()}


def estimate_customers(inputs: Inputs, hours: int, is_map: bool) -> Answer:
    """Return the Bayesian or, if `is_map`, the MAP estimate of the store's customers in `hours`."""
    given, estimators = inputs.parameters, (Gamma.estimate_mean, Gamma.estimate_mode)
    estimate, other = reversed(estimators) if is_map else estimators
    posterior = Gamma(given.prior_shape, given.prior_rate).add_counts(given.counts)
    named = [(None, estimate(posterior, hours)), ("bayes-and-map-confused", other(posterior, hours))]
    named += [("predictive-mode", posterior.predict_count(hours))] if is_map else []
    for without_prior in (Gamma(shape, 0).add_counts(given.counts) for shape in (0, 1)):
        named.append(("prior-left-out", estimate(without_prior, hours)))
        named += [("prior-left-out", without_prior.predict_count(hours))] if is_map else []
    return make_answer(named)


bayes_one_hour, bayes_two_hours = (partial(estimate_customers, hours=n, is_map=False) for n in (1, 2))
map_one_hour, map_two_hours = (partial(estimate_customers, hours=n, is_map=True) for n in (1, 2))
