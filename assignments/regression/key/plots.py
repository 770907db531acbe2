"""The three figures, judged by their data against the program's own results."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from autograder.api import Array, Case, Series, Verdict, doubt, judge_steps, right, wrong
from reference.regression import predict

from .steps import Fit, list_fits

MIN_CURVE_POINTS = 20
NAMES_A_DEGREE = re.compile(r"\b(?:d|deg|degree|order)[ =:$]*(\d+)", re.IGNORECASE)


def judge_plots(case: Case) -> Verdict:
    if not case.run.panels:
        return wrong("The program draws no plots.")
    if not list_fits(case):
        return judge_steps(case, "weights")
    series = [drawn for axes in case.run.panels for drawn in axes.series if drawn.kind == "points"]
    verdicts = [
        judge_curves(case, list_fits(case), [drawn for drawn in series if len(drawn.rows) > 5]),
        judge_errors(case, "", "the degree", series),
        judge_errors(case, "ridge_", "alpha", series),
    ]
    location = {"file": case.run.panels[0].file, "line": case.run.panels[0].line}
    reasons = {
        outcome: [verdict.reason for verdict in verdicts if verdict.outcome == outcome]
        for outcome in ("doubt", "wrong")
    }
    if reasons["doubt"]:
        return doubt(" ".join(reasons["doubt"]), **location)
    if reasons["wrong"]:
        return wrong(" ".join(reasons["wrong"]), credit=1 - len(reasons["wrong"]) / len(verdicts), **location)
    return right(**location)


def follows_curve(
    rows: Array,
    evaluate: Callable[[Array], Any],
    test_t: Array,
    atol: float,
    order: Callable[[Array], Array] = np.array,
) -> bool:
    """Return True if `rows` lie on the curve, over their own x or as bare values at the test points."""
    if len(rows) == len(test_t) and rows[-1, 0] == len(rows) - 1:
        return np.allclose(np.sort(evaluate(test_t)), np.sort(rows[:, 1]), 1e-6, atol)
    return np.allclose(order(evaluate(rows[:, 0])), order(rows[:, 1]), 1e-6, atol)


def judge_curves(case: Case, fits: list[Fit], series: list[Series]) -> Verdict:
    data = fits[0].dataset.value
    train_t, test_t = data.t[data.train], data.t[data.test]

    def find_curves(weights: Array, order: Callable[[Array], Array] = np.array) -> list[Series]:
        atol = 1e-6 + 1e-13 * np.abs(weights).sum()
        return [s for s in series if follows_curve(s.rows, partial(predict, weights), test_t, atol, order)]

    # A design matrix may lack its constant column.
    weights = {f.setting: np.r_[[0] * int(f.design.value[0, 0] != 1), f.weights.value] for f in fits}
    curves = {f"the fit of degree {degree}": find_curves(w) for degree, w in weights.items()}
    labelled = [(NAMES_A_DEGREE.search(s.label), d) for d, w in weights.items() for s in find_curves(w)]
    named = {(int(match[1]), degree) for match, degree in labelled if match and int(match[1]) in weights}
    fitted_x = np.concatenate([[], *(curve.rows[:, 0] for found in curves.values() for curve in found)])
    t, f = case.binding.get_value("t"), case.binding.get_value("f")
    own_signal = partial(np.interp, xp=np.sort(t), fp=f[t.argsort()])
    curves["the true signal"] = find_curves(np.array(case.parameters.signal)) or [
        drawn for drawn in series if follows_curve(drawn.rows, own_signal, test_t, 5e-3)
    ]
    if missing := [name for name, found in curves.items() if not found]:
        if any(find_curves(w, np.sort) and not find_curves(w) for w in weights.values()):
            return wrong("The fitted values are plotted in another order than their points t.")
        known = [curve for found in curves.values() for curve in found]
        known += [curve for fit in list_fits(case, "ridge_") for curve in find_curves(fit.weights.value)]
        others = (drawn.rows for drawn in series if not any(drawn is other for other in known))
        if any(len(rows) >= MIN_CURVE_POINTS and not np.isin(rows[:, 1], data.y).all() for rows in others):
            return doubt("A TA will check the plot of the fits against the true signal.")
        return wrong(f"No plot shows {' or '.join(missing)}.")
    if sum(label != degree and (label, label) not in named for label, degree in named) > 1:
        return wrong("The legend gives the fitted curves each other's degrees.")
    if not np.isin(fitted_x, train_t).all():
        return right()
    # Fits that are drawn at the training points alone look right unless the test points lie beyond them.
    return (wrong if np.median(test_t) > train_t.max() else doubt)(
        "The fits are drawn at the training points only."
    )


def find_x_values(points: Array, errors: Array) -> list[Array]:
    """Return every x at which each of `errors` is plotted, as it is, rounded, or as a logarithm."""
    for heights in (errors, np.log10(errors), np.log(errors), 10 * np.log10(errors)):
        for shown in (heights, *(heights.round(digits) for digits in (6, 5, 4))):
            gaps = np.abs(points[:, 1] - shown[:, None]) / np.abs(shown[:, None])
            if len(points) and (gaps.min(axis=1) <= 1e-5).all():
                return [points[row <= row.min() + 1e-9, 0] for row in gaps]
    return []


def judge_errors(case: Case, prefix: str, variable: str, series: list[Series]) -> Verdict:
    fits = list_fits(case, prefix)
    title = f"training and test MSE against {variable}"
    unclear, missing = doubt(f"A TA will check the plot of {title}."), wrong(f"No plot shows {title}.")
    if not fits:
        return unclear if judge_steps(case, f"{prefix}weights").outcome == "doubt" else missing
    settings = np.array([fit.setting for fit in fits])
    errors = dict(
        zip(("train", "test"), np.array([(f.train_mse.value, f.test_mse.value) for f in fits]).T, strict=True)
    )

    def stack_points(selected: Iterable[Series]) -> Array:
        return np.concatenate(
            [np.empty((0, 2)), *(drawn.rows[:, :2] for drawn in selected if len(drawn.rows) < 1000)]
        )

    positions = [find_x_values(stack_points(series), y_values) for y_values in errors.values()]
    if not all(positions):
        known = [
            x.value for f in list_fits(case) + list_fits(case, "ridge_") for x in (f.train_mse, f.test_mse)
        ]
        heights = (drawn.rows[:, 1, None] for drawn in series if len(drawn.rows) == len(settings))
        return unclear if any(not np.isclose(y, known).any(axis=1).all() for y in heights) else missing
    named = {
        name: stack_points(s for s in series if [n for n in errors if n in s.label.lower()] == [name])
        for name in errors
    }
    labels = {
        name: [other for other in errors if find_x_values(named[other], errors[name])] for name in errors
    }
    if labels == {"train": ["test"], "test": ["train"]}:
        return wrong(f"The legend of the plot of {title} exchanges the two curves.")
    # The settings of wrong fits are not the handout's.
    if not all(fit.design.is_correct and fit.equations.is_correct and fit.weights.is_correct for fit in fits):
        return right()
    ticks = np.concatenate(
        [[], *(s.rows[:, 0] for axes in case.run.panels if axes.named_ticks for s in axes.series)]
    )
    for xs in (xs for xs in positions if not is_at_settings(xs, settings)):
        if np.isin(np.concatenate(xs), settings).all() and np.isin(settings, np.concatenate(xs)).all():
            return wrong(f"The plot of {title} shows errors at each other's settings.")
        if not all(np.isin(x, ticks).any() for x in xs):
            return unclear
    return right()


def is_at_settings(positions: list[Array], settings: Array) -> bool:
    """Return True if `positions` hold the `settings` on a linear or logarithmic scale. Bars may be offset."""
    scales = (settings, np.log10(settings), np.log(settings), np.log2(settings))
    shifted = (scale + offset for scale in scales for offset in positions[0] - scale[0] if abs(offset) < 0.9)
    return any(
        all(np.isclose(xs, x).any() for xs, x in zip(positions, x_values, strict=True))
        for x_values in shifted
    )
