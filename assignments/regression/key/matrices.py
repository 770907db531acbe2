"""What the program does with X'X: it solves the normal equations itself, and examines their conditioning."""

import re

import numpy as np

from autograder.api import (
    Array,
    Candidate,
    Case,
    Matches,
    RecordedArray,
    Verdict,
    doubt,
    find_last_keyword,
    get_source_details,
    judge_steps,
    right,
    wrong,
)
from reference.regression import condition_numbers

from .steps import Fit, list_fits

LIBRARY_FITS = {"polyfit", "lstsq", "fit", "curve_fit", "least_squares", "convert"}
SOLVERS = {"solve", "inv", "pinv", "pinvh", "lstsq", "cholesky", "cho_factor", "lu", "lu_factor", "qr", "ldl"}
CONDITION_CALLS = {"cond", "matrix_rank", "eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals"}


def find_uses(case: Case, fit: Fit, array: Array) -> list[RecordedArray]:
    """Return each use of `array`, in either order of powers, and as sums or as means."""
    return case.binding.find_records(array, np.flip(array), array / len(fit.dataset.value.fitted))


def has_source(case: Case, pattern: str) -> bool:
    return any(re.search(pattern, text) for text in case.run.sources.values())


def is_library_fit(case: Case, fit: Fit) -> bool:
    """Return True if a library's fit is the only origin of the weights of `fit`."""
    receivers = {use.call for use in find_uses(case, fit, fit.equations.value[0])}
    uses = case.binding.find_records(fit.weights.value, np.flip(fit.weights.value), rtol=1e-3)
    origins = {np.sort(use.array, axis=None).tobytes(): use for use in reversed(uses)}.values()
    return bool(origins) and all(
        (use.call in LIBRARY_FITS - receivers and not has_source(case, rf"def {use.call}\("))
        or (use.name.endswith((".coef", ".coef_")) and not has_source(case, r"self\.coef"))
        for use in origins
    )


def is_solved_by_program(case: Case, fit: Fit) -> bool:
    matrix_uses, right_side_uses = (find_uses(case, fit, part) for part in fit.equations.value)
    is_solved = any(use.call in SOLVERS or has_source(case, rf"def {use.call}\(") for use in matrix_uses)
    return bool(matrix_uses and (right_side_uses or is_solved)) and not is_library_fit(case, fit)


def judge_method(case: Case) -> Verdict:
    fits, ridge_fits = list_fits(case), list_fits(case, "ridge_")
    if not fits:
        return judge_steps(case, "weights")
    location = fits[0].weights.location
    if sum(is_solved_by_program(case, fit) for fit in fits) > len(fits) / 2:
        if ridge_fits and all(is_library_fit(case, fit) for fit in ridge_fits):
            return wrong(
                "Only Part A solves the normal equations.", credit=0.5, **ridge_fits[0].weights.location
            )
        return right(**location)
    calls = {use.call for use in case.run.arrays} & (LIBRARY_FITS | {"pinv", "qr", "svd"})
    is_formed = all(find_uses(case, fit, part) for fit in fits for part in fit.equations.value)
    if not is_formed and any(not has_source(case, rf"def {call}\(") for call in calls):
        return wrong(mistake="library-fit", **location)
    return doubt("The normal equations could not be identified in the program.", **location)


def find_condition_numbers(case: Case, matrix: Array) -> list[Matches]:
    """Return the matches of the condition number of `matrix`, in any norm, and of its reciprocal."""
    numbers = list(filter(np.isfinite, condition_numbers(matrix).values()))
    rtol = min(1e-4 + 100 * np.finfo(float).eps * max(numbers, default=0), 0.01)
    return [case.search(()).find_number(number**power, rtol) for number in numbers for power in (1, -1)]


def is_examined(case: Case, fit: Fit, matrix: Array) -> bool:
    if any(use.call in CONDITION_CALLS and use.role == "argument" for use in find_uses(case, fit, matrix)):
        return True
    return any(matches.reported or matches.internal for matches in find_condition_numbers(case, matrix))


def list_unexplained_numbers(case: Case, matrices: list[Array]) -> list[Candidate]:
    """Return the distinct numbers that are printed as condition numbers, if none belongs to `matrices`."""
    numbers = np.ravel([list(condition_numbers(matrix).values()) for matrix in matrices])
    forms = np.r_[numbers, 1 / numbers, np.log10(numbers), 10 ** (np.log10(numbers) % 1)]
    printed = (
        candidate
        for candidate in case.search(()).list_candidates(reported=True)
        if candidate.channel == "printed"
    )
    claims = [
        candidate
        for candidate in printed
        if find_last_keyword(candidate.label[-30:], ("cond", "condition", "kappa", "κ"))
    ]
    if any((np.abs(claim.values - forms) <= 1.01 * claim.precision + 1e-4 * forms).any() for claim in claims):
        return []
    return list({float(claim.values): claim for claim in claims}.values())


def judge_conditioning(case: Case) -> Verdict:
    fits, ridge_fits = list_fits(case), list_fits(case, "ridge_")
    if not fits:
        return judge_steps(case, "weights")
    matrices = [fit.equations.value[0] for fit in fits + ridge_fits]
    expected = [condition_numbers(matrix)["2"] for matrix in matrices]
    pairs = [(fit, fit.equations.value[0]) for fit in ridge_fits] + [
        (fit, matrix + alpha * np.eye(len(matrix)))
        for fit, matrix in zip(fits, matrices, strict=False)
        for alpha in case.parameters.alphas
    ]
    examined = {
        "X'X": any(is_examined(case, fit, fit.equations.value[0]) for fit in fits),
        "X'X + alpha I": any(is_examined(case, *pair) for pair in pairs),
    }
    if all(examined.values()):
        if len(claims := list_unexplained_numbers(case, matrices)) >= 3:
            reason = "The condition numbers printed are not those of the matrices."
            return doubt(reason, expected=expected, **get_source_details(claims[-1]))
        return right(expected=expected)
    for use in (use for use in case.run.arrays if use.role == "argument"):
        details = {"expected": expected, "file": use.file, "line": use.line}
        if use.call in CONDITION_CALLS and not examined["X'X"]:
            # It may be a step towards X'X. The name lets a TA decide all such submissions at once.
            mistake = "conditioning-of-x" if len(fits[0].dataset.value.fitted) in use.array.shape else None
            return doubt(
                "The matrix whose conditioning is checked does not seem to be X'X.",
                mistake=mistake,
                **details,
            )
        if use.call in ("det", "slogdet"):
            return doubt("A determinant is computed, which says little about conditioning.", **details)
    missing = " or of ".join(name for name, is_done in examined.items() if not is_done)
    return wrong(
        f"The conditioning of {missing} is not checked.", credit=sum(examined.values()) / 2, expected=expected
    )
