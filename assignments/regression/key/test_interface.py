"""The coefficients that are handed in come from the program that is handed in."""

from dataclasses import replace

import numpy as np

from autograder.api import SubmissionUnderTest, UnreadableNumbers
from reference import bands
from reference.regression import predict

from .coefficients import find_saved_fit, is_rounding_of, read_coefficients, read_saved, saves_same_numbers
from .steps import list_fits


def test_coefficients_come_from_the_program(submission: SubmissionUnderTest) -> None:
    case, file = submission.case, submission.handed_in("coeff")
    if isinstance(saved := case.once(read_saved), str):
        submission.fail(saved)
    if file is None:
        submission.fail("The program writes its coefficients, but the file was not handed in.", credit=0.5)
    submission.note(expected=saved.values.ravel(), file=file[0])
    try:
        handed = read_coefficients(file[1])
    except UnreadableNumbers as error:
        submission.fail(f"{file[0]} cannot be read: {error}")
    weights, fit = handed.values.ravel(), find_saved_fit(case)
    submission.note(found=weights)
    if is_rounding_of(
        replace(handed, precision=handed.precision + saved.precision.max()), saved.values.ravel()
    ):
        return
    # Another machine's solver gives other digits for an ill-conditioned fit, but the same curve.
    if fit in list_fits(case) and len(weights) == saved.values.size:
        t = fit.dataset.value.t[fit.dataset.value.fitted]
        if np.abs(predict(weights - saved.values.ravel(), t)).max() <= 1e-3:
            return
    if case.run.seeded and saves_same_numbers(case, case.repeated):
        submission.fail(mistake="stale-coefficients")
    # The band lies around the program's own fits, so that their mistakes do not cost points again.
    ridge_fits, rate = list_fits(case, "ridge_"), case.parameters.tolerances.false_rejection
    for own in (fit for fit in ridge_fits + list_fits(case) if len(fit.weights.value) == len(weights)):
        data = own.dataset.value
        ascending = np.flip(weights) if find_saved_fit(case, np.flip) else weights
        if bands.same_experiment(
            ascending, own.weights.value, data.t[data.fitted], data.y[data.fitted], rate
        ):
            return
    if fit not in ridge_fits or not fit.weights.is_correct or len(weights) != saved.values.size:
        submission.refer("The program is unseeded, and the file handed in could not be tied to it.")
    submission.fail(mistake="stale-coefficients")
