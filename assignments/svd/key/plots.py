"""Judges the plots of parts h and i against the student's own results. Each earns half."""

from dataclasses import replace
from itertools import product

import numpy as np

from autograder.api import Array, Case, Verdict, doubt, plot_data, right, wrong

from .geometry import MIN_CLOUD_SIZE, ROUNDED_ATOL, Geometry, Subspace
from .subspace_steps import NOT_CENTRED, list_miscentred_fits
from .vectors import ABSENT, cite, judge_offset, judge_plane
from .weights import has_weights, judge_weights, list_mistakes, match_columns


def judge_plots(case: Case) -> Verdict:
    if case.once(Geometry).is_absent:
        return ABSENT
    verdicts = [judge_basis_plot(case), judge_approximation_plot(case)]
    if not (failures := [verdict for verdict in verdicts if verdict.outcome != "right"]):
        return verdicts[-1]
    combined = replace(failures[-1], reason=" ".join(verdict.reason for verdict in failures))
    if any(verdict.outcome == "doubt" for verdict in failures):
        return replace(combined, outcome="doubt", mistake=None)
    return replace(combined, credit=1 - len(failures) / 2, mistake=failures[0].mistake)


def judge_basis_plot(case: Case) -> Verdict:
    work, plane = case.once(Geometry), case.once(judge_plane)
    drawings, outcome = [drawing for drawing in work.drawings if drawing.rank >= 2], plane and plane.outcome
    pairs = [(drawing, x) for drawing in drawings for x in work.plotted if x.panel is drawing.panel]
    if not pairs:
        return judge_missing(case, "No plot shows the mean-removed data with the plane or its basis.")
    details = cite(pairs[0][0].source, expected=work.fit.axes[:2].T, found=pairs[0][0].basis, evidence=[])
    if not (spanning := [(drawing, cloud) for drawing, cloud in pairs if is_own_plane(case, drawing)]):
        return (doubt if outcome == "doubt" else wrong)("The basis drawn is not your plane's.", **details)
    offsets = list_own_offsets(case) if outcome == "wrong" else [work.fit.offset]
    if any(work.is_near(cloud.source.values, work.points - x) for _, cloud in spanning for x in offsets):
        return right()
    # A plane through the mean of the original data may be acceptable too.
    heights = [(x.source.values - cloud.centre) @ work.fit.axes[2] for x, cloud in spanning if cloud.is_data]
    make_verdict = doubt if any(np.abs(height).min() <= ROUNDED_ATOL for height in heights) else wrong
    return make_verdict("The points drawn with the basis are not the mean-removed data.", **details)


def judge_approximation_plot(case: Case) -> Verdict:
    work = case.once(Geometry)
    data, flat = [x for x in work.plotted if x.is_data], [x for x in work.plotted if x.rank == 2]
    if not flat:
        return judge_missing(case, "No plot shows the rank-two approximation.")
    shaped = [cloud for cloud in flat if is_own_plane(case, cloud) and has_own_weights(case, cloud)]
    details = cite((shaped or flat)[0].source, expected=work.fit.approximate_points(2), evidence=[])
    if not shaped:
        make_verdict = doubt if list_mistakes(case) or case.once(judge_weights).outcome == "doubt" else wrong
        return make_verdict("The points drawn are not your rank-two approximation.", **details)
    if figures := {cloud.panel.order for cloud in shaped if cloud.panel and has_own_offset(case, cloud)}:
        originals = {cloud.panel.order for cloud in data if cloud.panel and work.has_mean(cloud)}
        if figures & originals:
            return right(**details)
        return (doubt if originals else wrong)("The approximation is drawn without the data.", **details)
    mistake = "mean-not-added" if work.is_near(shaped[0].centre, 0) else None
    if mistake and any(cloud.panel is shaped[0].panel and work.is_near(cloud.centre, 0) for cloud in data):
        return doubt("The approximation is drawn with the mean-removed data, not the original.", **details)
    return wrong("The approximation is drawn away from the data.", mistake=mistake, **details)


def judge_missing(case: Case, reason: str) -> Verdict:
    """Return a pending verdict if a scatter plot is in 2-D or of no known cloud, and else a deduction."""
    work = case.once(Geometry)
    panels = [panel for panel in case.run.panels if all(cloud.panel is not panel for cloud in work.plotted)]
    for panel, (width, min_size) in product(panels, [(2, len(work.points)), (3, MIN_CLOUD_SIZE)]):
        if any(len(rows) >= min_size for rows in plot_data.get_point_sets(panel, width)):
            return doubt(reason)
    return wrong(reason)


def list_own_offsets(case: Case) -> list[Array]:
    """Return the mean, and each value that an earlier mistake uses instead."""
    work, verdict = case.once(Geometry), case.once(judge_offset)
    named = [b.values for b in verdict.evidence if b.values.size <= 3] if verdict and verdict.mistake else []
    fits = list_miscentred_fits(work.points) if NOT_CENTRED in list_mistakes(case) else []
    return [work.fit.offset, *named, *(fit.offset for fit in fits)]


def has_own_offset(case: Case, cloud: Subspace) -> bool:
    # The weights of data that is not centred shift an approximation within its plane.
    projector = cloud.basis @ cloud.basis.T * (NOT_CENTRED in list_mistakes(case))
    shifts = (np.atleast_2d(cloud.centre - offset).mean(axis=0) for offset in list_own_offsets(case))
    return any(case.once(Geometry).is_near(shift, shift @ projector) for shift in shifts)


def is_own_plane(case: Case, subspace: Subspace) -> bool:
    """Return whether `subspace` is the best plane, or the incorrect one that the program takes for it."""
    verdict, planes = case.once(judge_plane), [case.once(Geometry).fit.axes[:2].T]
    planes += [verdict.found] if verdict and verdict.outcome == "wrong" else []
    return any(subspace.compute_gap(plane) <= ROUNDED_ATOL for plane in planes)


def has_own_weights(case: Case, cloud: Subspace) -> bool:
    """Return whether `cloud` has valid weights, or those that a variable or approximation lost points for."""
    work, verdict, centred = case.once(Geometry), case.once(judge_weights), cloud.source.values - cloud.centre
    evidence = verdict.evidence if verdict.outcome == "wrong" else []
    for own in (x.values - x.values.mean(axis=0) for x in evidence if len(x.values) == len(centred)):
        if any(all(match_columns(own, x, work.tolerance)) for x in (centred, centred @ work.fit.axes.T)):
            return True
    return has_weights(case, cloud)
