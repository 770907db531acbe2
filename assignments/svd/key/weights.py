"""Judges the weights of parts e and i, by the variables so named or else by the approximations."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from autograder import api
from autograder.api import Array, Candidate, Case, Verdict, doubt, right, symbols, wrong

from .geometry import Geometry, Subspace
from .subspace_steps import NOT_CENTRED, list_miscentred_fits
from .vectors import ABSENT, cite, find_up_to_sign, list_vector_mistakes

WEIGHT_NAMES = r"(?i)(w|weights?)(_?[12])?(_?i)?"
UNSCALED = "singular-values-left-out"


def match_columns(values: Array, table: Array, rtol: float) -> list[set[int]]:
    """Return, for each of the first 3 columns of `values`, the columns of `table` that equal ± it."""
    columns = values.reshape(len(table), -1).T[:3, :, None]
    gaps = np.minimum(np.abs(table - columns).max(axis=1), np.abs(table + columns).max(axis=1))
    return [set(np.flatnonzero(row).tolist()) for row in gaps <= rtol * np.abs(table).max(axis=0)]


def count_weights(work: Geometry, candidates: list[Candidate]) -> int:
    """Return how many of the two correct vectors of weights are among the columns of `candidates`."""
    matches = (
        match_columns(candidate.values, work.fit.weights[:, :2], work.tolerance) for candidate in candidates
    )
    return len({index for columns in matches for column in columns for index in column})


def judge_weights(case: Case) -> Verdict:
    work = case.once(Geometry)
    if work.is_absent:
        return ABSENT
    named = symbols.list_variables(case.evidence, WEIGHT_NAMES, len(work.points))
    valid = [candidate for candidate in named if are_weights(case, candidate)]
    if invalid := [
        candidate for candidate in named if candidate.label not in {other.label for other in valid}
    ]:
        return judge_invalid_variable(case, invalid[-1])
    if verdict := judge_printed_weights(case):
        return verdict
    for rank in (2, 1):
        clouds, is_named = work.list_approximations(rank), count_weights(work, valid) >= rank
        is_invalid = clouds and not any(has_weights(case, cloud) for cloud in clouds)
        if is_invalid and (verdict := judge_invalid_cloud(case, clouds[0], is_named)):
            return verdict
    for source in iterate_weight_sources(case, valid):
        return right(**cite(source))
    if case.run.problems:
        return ABSENT
    return doubt("A TA will look for the weights in your written answer.", expected=work.fit.weights[:, :2])


def iterate_weight_sources(case: Case, valid: list[Candidate]) -> Iterator[Candidate]:
    """Yield the evidence for both weights: an approximation, the `valid` variables, or any arrays."""
    work = case.once(Geometry)
    clouds = work.list_clouds(2)
    yield from (x.source for x in clouds if work.is_best(x, 2) or (x.panel and has_weights(case, x)))
    if len({abs(row).tobytes() for candidate in valid for row in np.atleast_2d(candidate.values.T)}) >= 2:
        yield valid[-1]
    for fit, width in product([work.fit, *list_miscentred_fits(work.points)], (2, 3)):
        yield from find_up_to_sign(case, fit.weights[:, 0]) and find_up_to_sign(case, fit.weights[:, 1])
        tables = case.search((len(work.points), width)).list_candidates(reported=False)
        yield from (
            x for x in tables if match_columns(x.values, fit.weights, work.tolerance)[:2] == [{0}, {1}]
        )


def are_weights(case: Case, variable: Candidate) -> bool:
    """Return whether `variable` holds correct weights or, after an error, coordinates along unit vectors."""
    work = case.once(Geometry)
    if case.once(list_vector_mistakes):
        centred = variable.values - variable.values.mean(axis=0)
        vectors = np.linalg.lstsq(work.fit.weights, centred)[0]
        has_unit_length = np.allclose(np.linalg.norm(vectors, axis=0), 1, atol=1e-3)
        return has_unit_length and np.allclose(work.fit.weights @ vectors, centred, atol=1e-3)
    matches = match_columns(variable.values, work.fit.weights, work.tolerance)
    if len(matches) > 1:
        return all(index in columns for index, columns in enumerate(matches))
    return bool(matches[0] & ({1} if "2" in variable.label else {0} if "1" in variable.label else {0, 1, 2}))


def has_weights(case: Case, cloud: Subspace) -> bool:
    """Return whether `cloud` has the correct weights on any unit vectors, or follows from a mistake."""
    work = case.once(Geometry)
    if work.is_projection(cloud, cloud.basis):
        return work.is_best(cloud, cloud.rank) or cloud.rank == 1 or bool(case.once(list_vector_mistakes))
    best, atol = work.fit.axes[: cloud.rank], 10 * work.tolerance
    has_unit_vectors = np.allclose(np.linalg.norm(best @ cloud.vectors, axis=1), 1, atol=atol)
    has_same_weights = np.allclose(best.T @ best @ cloud.vectors, cloud.vectors, atol=atol)
    return has_same_weights and has_unit_vectors and cloud.compute_gap(best.T) > atol


def judge_invalid_variable(case: Case, variable: Candidate) -> Verdict:
    work, fit = case.once(Geometry), case.once(Geometry).fit
    tables = {UNSCALED: fit.weights / fit.singular_values, NOT_CENTRED: work.points @ fit.axes.T}
    matches = (name for name, x in tables.items() if any(match_columns(variable.values, x, work.tolerance)))
    mistake = next(matches, None)
    columns = int("2" in variable.label) if variable.values.ndim == 1 else slice(variable.values.shape[1])
    details = cite(variable, expected=fit.weights[:, columns])
    # The name may stand for an intermediate result, if other variables hold the correct weights.
    has_correct = count_weights(work, symbols.list_variables(case.evidence, r"\w+", len(work.points))) == 2
    if has_correct or (case.once(list_vector_mistakes) and mistake != UNSCALED):
        return doubt(f"A TA will check what `{variable.label}` stands for.", **details)
    return wrong(f"`{variable.label}` does not hold the right weights.", mistake=mistake, **details)


def judge_printed_weights(case: Case) -> Verdict | None:
    """Return a verdict if the first weights are printed with another factor, or from the SVD's other side."""
    fit, scales = case.once(Geometry).fit, case.once(Geometry).fit.singular_values

    def find_printed(start: Array) -> list[Candidate]:
        is_equal = api.make_tolerance_predicate(abs(start), case.parameters.tolerance * abs(start))
        matches = case.search((3,)).find_matches(lambda values, errors: is_equal(abs(values), errors))
        return [candidate for candidate in matches.reported if candidate.channel == "printed"]

    for k in (k for k in (0, 1) if not find_printed(fit.weights[:3, k])):
        left = fit.weights[:3] / scales
        starts = [factor * left[:, k] for factor in (1, scales[1 - k], scales[2], scales[k] ** 2)]
        starts += [scales[k] * vector for vector in (fit.axes[k], fit.axes[:, k], left[k])]
        for index, found in ((i, found) for i, start in enumerate(starts) for found in find_printed(start)):
            if api.find_last_keyword(found.label, ("w", "wi", "weight")):
                details = cite(found, expected=fit.weights[:3, k], mistake=None if index else UNSCALED)
                return wrong("The weights shown are not right.", **details)
    return None


def judge_invalid_cloud(case: Case, cloud: Subspace, has_named_weights: bool) -> Verdict | None:
    """Return the verdict on the weights in `cloud`, or None if its error comes after them."""
    work = case.once(Geometry)
    axes = work.fit.axes[: cloud.rank]
    details = cite(cloud.source, expected=work.fit.approximate_points(cloud.rank))
    factors = np.diag(axes @ cloud.vectors @ axes.T)
    if np.allclose(np.abs(factors), 1, rtol=1e-3) and factors.min() < 0:
        return wrong(mistake="signs-disagree", **details)
    if has_named_weights or not any(
        np.allclose(held_cloud.vectors, cloud.vectors) for held_cloud in work.held
    ):
        return None
    if np.allclose(np.abs(factors), 1 / work.fit.singular_values[: cloud.rank], rtol=1e-3):
        return wrong(mistake=UNSCALED, **details)
    if case.once(list_vector_mistakes):
        return doubt("A TA will check whether this follows from your earlier result.", **details)
    return wrong(f"The rank-{cloud.rank} approximation does not have the right weights.", **details)


def list_mistakes(case: Case) -> list[str | None]:
    """Return the result of `list_vector_mistakes`, with the mistake in the weights if they are incorrect."""
    verdict = case.once(judge_weights)
    return case.once(list_vector_mistakes) + ([verdict.mistake] if verdict.outcome == "wrong" else [])
