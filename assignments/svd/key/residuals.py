"""Judges the errors of part k that follow from the program's own approximations, or that conflict."""

from functools import partial

import numpy as np

from autograder.api import Candidate, Case, Verdict, doubt, find_last_keyword, right

from .geometry import Geometry
from .subspace_steps import NOT_CENTRED, compute_errors
from .vectors import cite
from .weights import list_mistakes

ERROR_NAMES = ("error", "err", "E", "Frobenius", "residual")
ERROR_WORDS = (*(f"{name} + rank" for name in ERROR_NAMES), "E1", "E2")
COMPARISONS = ("diff", "difference", "larger", "smaller", "than", "minus", "reduc", "drop", "drops", "improv")
OTHER_SUMS = (*COMPARISONS, "gain", "extra", "captur", "kept", "total", "without", "rank 0")


def judge_errors(case: Case) -> Verdict | None:
    """Return None to leave the item to the rubric's `otherwise` check."""
    work, mistakes = case.once(Geometry), list_mistakes(case)

    def find_printed(*errors: float) -> list[Candidate]:
        matches = (case.search(()).find_number(error, work.tolerance) for error in errors)
        return [
            found for match_groups in matches for found in match_groups.reported if found.channel == "printed"
        ]

    expected = [work.fit.compute_squared_error(rank) for rank in (1, 2)]
    printed = list(map(find_printed, expected))
    if mistakes and not work.is_absent and NOT_CENTRED not in mistakes:
        for rank, candidates in enumerate(printed, 1):
            for residual in (work.points - cloud.source.values for cloud in work.list_clouds(rank)):
                candidates += find_printed(*(np.sum((residual - mean) ** 2) for mean in (0, work.fit.offset)))
        values = [found.values for candidates in printed for found in candidates[-1:]]
        return right(**cite(printed[1][-1], expected=expected, found=values)) if all(printed) else None
    is_mentioned = any(find_last_keyword(text, ERROR_NAMES) for text in case.run.sources.values())
    if not (is_mentioned or any(printed) or work.is_absent) and find_printed(work.fit.singular_values[2]):
        return doubt("A TA will look for the errors in your written answer.", expected=expected)
    mistaken = compute_errors(work.points).get_mistaken_values() if all(printed) else ()
    sums = (
        x for name, values in mistaken if name in ("wrong-singular-values", "mean-not-added") for x in values
    )
    for found in find_printed(*(x for x in sums if not np.isclose(x, [0, *expected]).any())):
        has_word = partial(find_last_keyword, found.label)
        if found.order > printed[0][-1].order and has_word(ERROR_WORDS) and not has_word(OTHER_SUMS):
            return doubt("Two different values are reported for this.", **cite(found))
    return None
