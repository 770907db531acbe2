"""The coefficient file that a run writes holds the model with the lowest test MSE."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from autograder.api import (
    Array,
    Case,
    Numbers,
    UnreadableNumbers,
    Verdict,
    doubt,
    judge_steps,
    read_numbers,
    right,
    wrong,
)
from reference import regression

from .steps import Fit, list_fits

MIN_MARGIN_RUNS = 5
MIN_MARGIN_SCORE = 5
NAMES_A_CHOICE = re.compile(r"best|opt|chosen|final|star|select|pick", re.IGNORECASE)


def read_coefficients(content: bytes) -> Numbers:
    numbers = read_numbers(content)
    if min(numbers.values.shape) > 1:
        raise UnreadableNumbers("it holds a table, not one list of coefficients")
    return numbers


def read_saved(case: Case) -> Numbers | str:
    """Return the numbers that the run writes, or the reason why there are none."""
    name = case.assignment.get_handout_path("coeff").rpartition("/")[2]
    try:
        return (
            read_coefficients(file[1])
            if (file := case.run.written(name))
            else f"The program does not write {name}."
        )
    except UnreadableNumbers as error:
        return f"The {name} that the program writes cannot be read: {error}"


def is_rounding_of(numbers: Numbers, weights: Array, rtol: float = 1e-6) -> bool | np.bool_:
    tolerance = 1.01 * numbers.precision.ravel() + rtol * np.abs(weights).max()
    return (
        numbers.values.size == len(weights) and (np.abs(numbers.values.ravel() - weights) <= tolerance).all()
    )


def saves_same_numbers(case: Case, other: Case) -> bool:
    saved, again = case.once(read_saved), other.once(read_saved)
    return (
        not isinstance(saved, str)
        and not isinstance(again, str)
        and np.array_equal(saved.values, again.values)
    )


def find_saved_fit(case: Case, order: Callable[[Array], Array] = np.array) -> Fit | None:
    """Return the fit of either part whose weights, in `order`, the run saves. Ties go to the best fit."""
    saved, rtol = case.once(read_saved), case.parameters.tolerances.coefficients
    fits = sorted(list_fits(case, "ridge_"), key=lambda fit: fit.test_mse.value) + list_fits(case)
    if isinstance(saved, str):
        return None
    return next((fit for fit in fits if is_rounding_of(saved, order(fit.weights.value), rtol)), None)


def describe_model(fit: Fit | None) -> str | None:
    return fit.weights.node.description if fit else None


def judge_coefficients(case: Case) -> Verdict:
    if isinstance(saved := case.once(read_saved), str):
        return wrong(saved)
    fit, ridge_fits = find_saved_fit(case), list_fits(case, "ridge_")
    best = min(ridge_fits, key=lambda fit: fit.test_mse.value, default=None)
    is_constant = saves_same_numbers(case, case.visible if case.hidden else case.get_case(1))
    if not (saved.values % 1).any() and not (fit and fit.weights.source and not fit.weights.is_correct):
        verdict = wrong("The saved coefficients are whole numbers.")
    elif is_constant and fit and saved.precision.min() >= 1e-3 * np.abs(saved.values).max() > 0:
        verdict = doubt("Too few digits are saved to tell which model they belong to.")
    elif is_constant and (saved.values % 1).any():
        verdict = wrong(mistake="pasted")
    elif best is None:
        return judge_steps(case, "ridge_weights")
    else:
        verdict = judge_choice(case, fit, ridge_fits) if fit else judge_other_model(case, saved, best)
    return replace(verdict, expected=best and best.weights.value, found=saved.values.ravel())


def judge_other_model(case: Case, saved: Numbers, best: Fit) -> Verdict:
    """Judge saved numbers that are not the weights of one of the handout's models."""
    if find_saved_fit(case, np.flip):
        return wrong(mistake="descending-order")
    data, degree = best.dataset.value, saved.values.size - 1
    if is_rounding_of(saved, regression.fit(data.t, data.y, degree, best.setting)):
        return doubt("The best model was fitted again on other points before it was saved.")
    gram, moments = regression.normal_equations(data.t[data.fitted], data.y[data.fitted], degree)
    test_data = data.t[data.test], data.y[data.test]
    for w in (
        record.array.ravel()
        for record in case.run.distinct_arrays
        if is_rounding_of(saved, record.array.ravel())
    ):
        alpha = (moments - gram @ w) @ w / (w @ w)
        if alpha > -1e-9 and regression.solves(gram + alpha * np.eye(degree + 1), moments, w[None], 1e-11)[0]:
            is_worse = regression.mse(w, *test_data) > regression.mse(best.weights.value, *test_data) * (
                1 + 1e-9
            )
            if is_worse or "best-of-all-fits" not in case.inputs.readings:
                return wrong(mistake="not-the-best-model")
            return right(reading="best-of-all-fits", untested=frozenset([f"always {degree}, {alpha:.3g}"]))
    if best.weights.source is None:
        return doubt("The saved numbers could not be tied to one of the program's models.")
    return wrong("The saved numbers are not the weights of any of the program's models.")


def judge_choice(case: Case, fit: Fit, ridge_fits: list[Fit]) -> Verdict:
    train, test = np.array(
        [(ridge_fit.train_mse.value, ridge_fit.test_mse.value) for ridge_fit in ridge_fits]
    ).T
    # Errors that are rounded before they are compared can tie.
    tie = 1e-4 if round(fit.test_mse.value, 4) in case.run.scalars else 1e-9 * fit.test_mse.value
    is_ridge = fit in ridge_fits
    competing = (
        [] if is_ridge or len(fit.weights.value) == len(ridge_fits[0].weights.value) else list_fits(case)
    )
    is_best = fit.test_mse.value <= min([*test, *(ridge_fit.test_mse.value for ridge_fit in competing)]) + tie
    if is_best and (is_ridge or "best-of-all-fits" in case.inputs.readings):
        # Hidden runs go on until the choice differs from that of each other rule that the program computes.
        rules = {
            "gap": np.abs(test - train),
            "signed gap": test - train,
            "sum": test + train,
            "mean": (test + train) / 2,
        }
        computed = {
            name: x
            for name, x in rules.items()
            if all(case.search(()).find_number(v, 1e-9).internal for v in x)
        }
        untested = {name for name, scores in computed.items() if ridge_fits[scores.argmin()] == fit}
        can_vary = np.ptp(test) and fit.weights.is_correct and not np.array_equal(train, test)
        can_vary = can_vary and not is_choice_forced(case)
        untested |= {f"always {describe_model(fit)}"}
        return right(
            reading=None if is_ridge else "best-of-all-fits", untested=frozenset(untested if can_vary else ())
        )
    if not all(ridge_fit.test_mse.is_confirmed for ridge_fit in ridge_fits):
        return doubt("The choice rests on errors that are not the handout's.")
    compared = np.concatenate(
        [[], *(np.ravel(r[0]) for r in case.run.numbers + case.run.arrays if r.role == "compared")]
    )
    compares_train, compares_test = (
        np.isclose(compared, x[:, None], 1e-9, 0).any(axis=1).sum() > 1 for x in (train, test)
    )
    if is_ridge and compares_train and fit.train_mse.value <= train.min():
        return wrong(mistake="best-by-training-mse")
    is_unchanged = describe_model(find_saved_fit(case.visible)) == describe_model(fit)
    choices = [
        number.value
        for number in case.run.numbers
        if number.role == "assigned" and NAMES_A_CHOICE.search(number.name)
    ]
    is_last = fit == max(ridge_fits, key=lambda fit: fit.weights.source.order if fit.weights.source else 0)
    is_unchosen = fit.setting not in choices and (compares_test or is_loop_variable(case, fit))
    if is_last and is_unchanged and is_unchosen:
        return wrong(mistake="last-model-saved")
    if case.hidden and is_unchanged:
        is_seeded = case.run.seeded and saves_same_numbers(case.visible, case.repeated)
        return (doubt if is_seeded else wrong)(mistake="typed-choice")
    return wrong("The saved model is not the one with the lowest test MSE.", mistake="not-the-best-model")


def is_choice_forced(case: Case) -> bool:
    """Return True if an earlier error makes one alpha win by a margin that no further run would overturn."""
    if case.run_index < MIN_MARGIN_RUNS - 1 or all(
        x.is_correct for x in case.binding.get_ancestry(["ridge_weights"])
    ):
        return False
    errors = np.log([case.get_case(i).binding.get_value("ridge_test_mse") for i in range(case.run_index + 1)])
    margins = np.delete(errors - errors[:, [errors[0].argmin()]], errors[0].argmin(), axis=1)
    return bool((margins.mean(axis=0) > MIN_MARGIN_SCORE * margins.std(axis=0, ddof=1)).all())


def is_loop_variable(case: Case, fit: Fit) -> bool:
    """Return True if the saved variable is assigned on one line only, so it was never chosen."""
    uses = case.binding.find_records(fit.weights.value)
    saved_names = {use.name for use in uses if use.call == "savetxt"}
    return (
        len({use.line for use in uses if use.role == "assigned" and use.name in saved_names and use.call})
        == 1
    )
