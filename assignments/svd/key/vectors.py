"""Judges the offset, the best line and the best plane.

A correct program holds every singular vector, and so does an incorrect one. What it names, draws and builds
decides. A function that returns None leaves the item to the rubric's `otherwise` check.
"""

import re
from itertools import product
from typing import Any

import numpy as np

from autograder import api
from autograder.api import Array, Candidate, Case, Verdict, doubt, get_source_details, right, symbols, wrong

from .geometry import ROUNDED_ATOL, Geometry, Subspace
from .subspace_steps import NOT_CENTRED, WRONG_VECTOR, compute_basis, list_miscentred_fits

OFFSET_NAMES, DIRECTION_NAMES = r"b(_?vec)?|offset", r"a(_?vec|_best|_hat)?|direction"
BASIS_NAMES = r"(?i)a_?[12]|\w*bas[ie]s\w*"
ABSENT = wrong("The program gives no such result.")


def cite(source: Candidate, **details: Any) -> dict[str, Any]:
    """Return the details of a verdict that rests on `source`."""
    return {"evidence": [source], **get_source_details(source), **details}


def judge_offset(case: Case) -> Verdict | None:
    work = case.once(Geometry)
    if work.is_absent:
        return ABSENT
    points, mean, clouds = work.points, work.fit.offset, work.list_clouds(2, 1)
    lengths = (3, len(points), None)
    named = [b for length in lengths for b in symbols.list_named_values(case.evidence, OFFSET_NAMES, length)]
    for b in named:
        if b.values.shape == (3,) and work.is_near(b.values, mean):
            return right(**cite(b, expected=mean))
    about_mean = list(filter(work.has_mean, clouds))
    # The name may stand for something else, so the value must be a known mistake, or be put to use.
    mistakes = [points.mean(), points.mean(axis=1), -mean, points.sum(axis=0), np.median(points, axis=0)]
    mistakes += [] if about_mean else [cloud.centre for cloud in clouds]
    for b in named:
        values = [*mistakes, np.zeros(3)] if b.values.any() else mistakes
        if any(np.shape(vector) == b.values.shape and work.is_near(b.values, vector) for vector in values):
            return wrong(mistake="wrong-offset", **cite(b, expected=mean))
    if about_mean:
        return right(**cite(about_mean[0].source, expected=mean, found=about_mean[0].centre))
    if not any(cloud.is_data and work.is_near(cloud.centre, 0) for cloud in work.held):
        for cloud, fit, rank in product(work.held, list_miscentred_fits(points), (1, 2)):
            if not cloud.is_data and work.is_near(cloud.source.values, fit.approximate_points(rank)):
                details = cite(cloud.source, expected=mean, found=fit.offset.ravel(), evidence=[])
                return wrong(mistake=NOT_CENTRED, **details)
    return None


def judge_direction(case: Case) -> Verdict | None:
    named = symbols.list_named_values(case.evidence, DIRECTION_NAMES, 3)
    return judge_subspace(case, 1, [candidate for candidate in named if candidate.values.ndim == 1])


def judge_plane(case: Case) -> Verdict | None:
    values = symbols.list_named_values(case.evidence, r"\w+", 3)
    named, vectors = [vector for vector in values if vector.values.shape == (3, 2)], {}
    for candidate in (vector for vector in values if vector.values.ndim == 1):
        vectors[candidate.label], stem = candidate.values, candidate.label[:-1]
        first = vectors.get(f"{stem}1", vectors.get(stem.rstrip("_")))
        if candidate.label.endswith("2") and first is not None:
            named.append(candidate._replace(values=np.column_stack([first, candidate.values])))
    named = [
        candidate
        for candidate in named
        if is_orthonormal(candidate.values) or re.fullmatch(BASIS_NAMES, candidate.label)
    ]
    if verdict := judge_subspace(case, 2, named):
        return verdict
    sources = [find_up_to_sign(case, axis) for axis in case.once(Geometry).fit.axes[:2]]
    return right(**cite(sources[1][0], expected=case.once(Geometry).fit.axes[1])) if all(sources) else None


def judge_subspace(case: Case, rank: int, named: list[Candidate]) -> Verdict | None:
    """Return the verdict on the best subspace of `rank` dimensions. `named` are the bases under its names."""
    work = case.once(Geometry)
    if work.is_absent:
        return ABSENT
    answer, best = compute_basis(work.points, rank), work.fit.axes[:rank].T

    def is_correct(subspace: Subspace) -> bool:
        return subspace.rank == rank and subspace.compute_gap(best) <= work.tolerance

    def find_mistake(subspace: Subspace) -> str | None:
        if subspace.rank < rank:  # The same vector twice.
            return WRONG_VECTOR if np.allclose(np.linalg.norm(subspace.vectors, axis=1), 1) else None
        mistaken = answer.get_mistaken_values()
        return next((name for name, basis in mistaken if subspace.compute_gap(basis) <= work.tolerance), None)

    def describe(subspace: Subspace) -> dict[str, Any]:
        return cite(subspace.source, expected=best.squeeze(), found=subspace.basis.squeeze())

    own = [
        Subspace(candidate, candidate.values.reshape(3, -1).T)
        for candidate in named
        if candidate.values.any()
    ]
    if own and all(map(is_correct, own)):
        if any(is_orthonormal(cloud.source.values) for cloud in own):
            return right(**describe(own[0]))
        return doubt("The subspace is right, but a TA will check the vectors' lengths.", **describe(own[0]))
    drawn, computed = (
        [drawing for drawing in work.drawings if drawing.rank == rank],
        work.list_clouds(rank) + own,
    )
    shown = drawn or work.list_approximations(rank)
    mistaken = [] if any(map(is_correct, own)) else list(filter(find_mistake, own))
    if mistaken and any(map(is_correct, drawn)):
        return doubt("The subspace drawn is not the one computed.", **describe(mistaken[0]))
    for subspace in [] if mistaken else filter(is_correct, shown or computed):
        return right(**describe(subspace))
    for subspace in filter(find_mistake, mistaken + shown):
        return wrong(mistake=find_mistake(subspace), **describe(subspace))
    if not shown:
        # A program that shows the whole SVD or a plane, but never the first vector alone, has selected none.
        vectors = (abs(record.array.ravel()) for record in case.run.distinct_arrays if record.array.size == 3)
        has_selected = any(np.allclose(vector, abs(work.fit.axes[0])) for vector in vectors)
        has_plane = any(
            drawing.compute_gap(work.fit.axes[:2].T) <= work.tolerance for drawing in work.drawings
        )
        is_unclear = own or (not has_selected and (has_plane or find_up_to_sign(case, work.fit.axes[2])))
        return doubt("The result could not be identified.", expected=best) if is_unclear else None
    if any(cloud.compute_gap(best) <= ROUNDED_ATOL for cloud in shown):
        return doubt("The subspace is close, but outside the tolerance.", **describe(shown[0]))
    if any(map(is_correct, computed)) and all(x.compute_gap(shown[0].basis) > ROUNDED_ATOL for x in own):
        return doubt("The subspace drawn is not the one computed.", **describe(shown[0]))
    return wrong("This is not the best subspace for the mean-removed data.", **describe(shown[0]))


def list_vector_mistakes(case: Case) -> list[str | None]:
    """Return the mistake in each incorrect one of offset, direction and plane, or None if it is unlisted."""
    verdicts = {"offset": judge_offset, "direction": judge_direction, "plane": judge_plane}
    judged = {name: case.once(judge) for name, judge in verdicts.items()}
    bound = (case.binding.get_elements(name)[0].mistake for name, verdict in judged.items() if not verdict)
    mistakes = [verdict.mistake for verdict in judged.values() if verdict and verdict.outcome == "wrong"]
    return [*mistakes, *filter(None, bound)]


def is_orthonormal(columns: Array) -> bool:
    columns = columns.reshape(3, -1)
    return np.allclose(columns.T @ columns, np.eye(columns.shape[1]), atol=ROUNDED_ATOL)


def find_up_to_sign(case: Case, vector: Array) -> list[Candidate]:
    """Return where the run reports or holds `vector` or its negative."""
    margin, search = case.parameters.tolerance * np.abs(vector).max(), case.search(vector.shape)
    matches = [
        search.find_matches(api.make_tolerance_predicate(direction, margin))
        for direction in (vector, -vector)
    ]
    return [found for match_groups in matches for found in match_groups.reported + match_groups.internal]
