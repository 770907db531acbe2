"""Problem 3: the cross-validated error rate, under each convention and each known mistake."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import batched, product

import numpy as np

from autograder.api import Answer, Array, Inputs, Step, step
from reference import cross_validation as cv

from .inputs import OWN_FOLDS, READINGS, load_faces

type Rates = Iterator[tuple[str, float]]
type Folds = tuple[tuple[int, ...], ...]
type Recorded = Callable[..., Array]


def list_filters(inputs: Inputs, is_ridge: bool) -> Iterator[tuple[str, cv.Filter]]:
    """Yield the correct filter of the singular values, then each incorrect one with its mistake."""
    ranks, penalties = range(1, load_faces(inputs)[0].shape[1] + 1), inputs.parameters.penalties
    make_filter, values = (cv.make_ridge_filter, penalties) if is_ridge else (cv.make_truncated_filter, ranks)
    correct, column = make_filter(values), np.array(penalties)[:, None]
    yield "", correct
    yield from (("parameter-left-out", make_filter(kept)) for kept in (values[1:], values[:-1]))
    formulas = [lambda s: correct(1 / s), lambda s: correct(s**2), lambda s: correct(s[::-1])[:, ::-1]]
    if is_ridge:
        formulas = [lambda s: s / (s**2 + column**2), lambda s: s / (s**2 - column)]
        formulas += [lambda s: s / (s + column), lambda s: s / (s + column) ** 2, lambda s: 1 / (s + column)]
        formulas += [lambda s: 1 / (s**2 + column), lambda s: s**2 / (s**2 + column)]
    yield from (("wrong-formula", formula) for formula in formulas)


@lru_cache(maxsize=1)
def find_folds(inputs: Inputs, recorded: Recorded) -> Folds | None:
    """Return the example indices of each fold that the program held, or None if its subsets fit no folds."""
    features = load_faces(inputs)[0]
    (total, width), size = features.shape, len(features) // inputs.parameters.folds
    indices, groups = {row.tobytes(): index for index, row in enumerate(features)}, set()
    for length in (size, total - 2 * size, total):
        stack = recorded(length, width)
        for rows in stack[np.isin(stack[..., 0], features[:, 0]).all(axis=1)]:
            subset = [indices.get(row.tobytes(), -1) for row in rows]
            if min(subset) >= 0 and subset != list(range(total)):
                # A shuffled copy of all the examples is cut into consecutive folds.
                groups |= set(map(frozenset, np.reshape(subset, (-1, size if length == total else length))))
    unusual = [group for group in groups if len({index // size for index in group}) * size != len(group)]
    if not unusual:
        return tuple(batched(range(total), size, strict=True)) if groups else None
    # Examples that are in the same subsets belong to one fold.
    membership = np.array([[index in group for group in unusual] for index in range(total)])
    _, folds, sizes = np.unique(membership, axis=0, return_inverse=True, return_counts=True)
    order = np.argsort(folds.ravel(), kind="stable").tolist()
    return tuple(sorted(batched(order, size, strict=True))) if set(sizes) == {size} else None


@lru_cache(maxsize=16)
def run_trials(inputs: Inputs, is_ridge: bool, folds: Folds | None = None) -> cv.Trials:
    """Return the trials of the correct filter on `folds`, which default to consecutive examples."""
    features, labels = load_faces(inputs)
    indices = np.array(folds) if folds else cv.make_consecutive_folds(len(labels), inputs.parameters.folds)
    return cv.run_trials(features, labels, indices, next(list_filters(inputs, is_ridge))[1])


def list_rates(inputs: Inputs, is_ridge: bool, folds: Folds | None = None) -> Rates:
    """Yield the name and rate of each convention and mistake, in the same order on any data."""
    trials = run_trials(inputs, is_ridge, folds)
    rates, vary = trials.compute_rates(), partial(cv.run_trials, *load_faces(inputs), trials.folds)
    yield from rates.items()
    yield from list_selection_rates(trials)
    yield from list_averaging_rates(trials)
    yield from list_stale_best_rates(trials)
    (_, correct), *filters = list_filters(inputs, is_ridge)
    variations = [(name, vary(trial_filter)) for name, trial_filter in filters]
    for role, excluded in [("test", (0,)), ("test", ()), ("validation", (1,))]:
        variations.append((f"{role}-fold-in-training", vary(correct, excluded)))
    yield from ((name, rate) for name, variation in variations for rate in variation.compute_rates().values())
    earlier = run_trials(inputs, False, folds).compute_rates().values() if is_ridge else ()
    yield from (("total-not-reset", (a + b) / n) for a, b, n in product(rates.values(), earlier, (1, 2)))


def list_selection_rates(trials: cv.Trials) -> Rates:
    """Yield the rates of the other valid and invalid ways to select a parameter."""
    counts, (absolute, squared) = trials.is_best.cumsum(axis=1), map(trials.sum_residuals, (1, 2))
    middles = [(counts > (counts[:, -1:] - lower) // 2).argmax(axis=1) for lower in (0, 1)]
    for choice in [*middles, *np.argmin([absolute, np.where(trials.is_best, absolute, np.inf)], axis=2)]:
        yield "other-tie-break", trials.get_test_rates(choice).mean()
    yield "other-tie-break", np.mean((trials.test_rates * trials.is_best).sum(axis=1) / counts[:, -1])
    by_parameter, first = trials.test_rates.mean(axis=0), trials.choose_parameters()["first-best"]
    single = [by_parameter.argmin(), squared.sum(axis=0).argmin()]
    single += [first[0], first[-1], np.bincount(first).argmax()]
    yield from (("one-parameter-for-all-splits", rate) for rate in [*by_parameter[single], *by_parameter])
    for choice in (first, squared.argmin(axis=1)):
        yield "validation-error-reported", trials.validation_rates[np.arange(len(choice)), choice].mean()
    yield "chosen-on-test-fold", trials.compute_tie_range()[0]
    training = trials.rates.sum(axis=-1) - trials.validation_rates - trials.test_rates
    yield "chosen-on-training-folds", trials.get_test_rates(training.argmin(axis=1)).mean()
    yield "worst-parameter-chosen", trials.get_test_rates(trials.validation_rates.argmax(axis=1)).mean()


def list_averaging_rates(trials: cv.Trials) -> Rates:
    """Yield the rates with another divisor for a fold or for the splits, and on a part of the splits."""
    (count, size), (validation, test) = trials.labels.shape, cv.list_splits(len(trials.labels)).T
    factors = [size / other for other in (1, size / 2, 2 * size, size * (count - 2), size * count)]
    factors += [len(test) / other for other in (1, count, count**2, (count - 1) ** 2)]
    distance = (validation - test) % count
    subsets = [validation < test, validation > test, distance == 1, distance == count - 1]
    for rates in map(trials.get_test_rates, trials.choose_parameters().values()):
        yield from (("wrong-divisor", factor * rates.mean()) for factor in factors)
        yield from (("splits-left-out", rates[subset].mean()) for subset in subsets)


def list_stale_best_rates(trials: cv.Trials) -> Rates:
    """Yield the rates if the best validation error, and its parameter or weights, outlive their split."""
    splits, choices = cv.list_splits(len(trials.labels)), trials.choose_parameters()
    orders = np.arange(len(splits)), np.argsort(splits[:, 1], kind="stable")
    rules = (np.less, choices["first-best"]), (np.less_equal, choices["last-best"])
    for order, period, (is_better, choice) in product(orders, (len(splits), len(trials.labels) - 1), rules):
        lowest = trials.validation_rates[order].min(axis=1).reshape(-1, period)
        before = np.minimum.accumulate(np.insert(lowest[:, :-1], 0, np.inf, axis=1), axis=1)
        source = order[np.maximum.accumulate(is_better(lowest, before).ravel() * np.arange(len(order)))]
        for fitted in (source, order):
            yield "best-not-reset", trials.rates[fitted, choice[source], splits[order, 1]].mean()


def answer_rate(inputs: Inputs, is_ridge: bool, folds: Folds | None = None) -> Answer:
    """Return `list_rates` as an answer. A convention that the rubric does not list is a mistake."""
    renamed = {name: name if folds is None else OWN_FOLDS for name in inputs.readings}
    renamed |= {name: "rejected-convention" for name in READINGS if name not in inputs.readings}
    named = ((renamed.get(name, name), rate) for name, rate in list_rates(inputs, is_ridge, folds))
    return Answer.from_variants(named, READINGS)


def declare_rate(name: str, is_ridge: bool) -> Step:
    """Return the step `name`: the error rate of ridge regression if `is_ridge`, and else of truncated SVD."""

    @step(name, title="the error rate")
    def compute_rate(inputs: Inputs) -> Answer:
        return inputs.once(answer_rate, is_ridge)

    @compute_rate.reading(OWN_FOLDS)
    def compute_on_own_folds(inputs: Inputs, recorded: Recorded) -> Answer | None:
        folds = find_folds(inputs, recorded)
        return None if folds is None or (np.diff(folds) == 1).all() else answer_rate(inputs, is_ridge, folds)

    @compute_rate.reading("other-tie-break")
    def average_recorded_rates(inputs: Inputs, recorded: Recorded) -> Iterator[float]:
        """Yield the mean of each recorded list in which every split's error is that of a best parameter."""
        trials = run_trials(inputs, is_ridge, find_folds(inputs, recorded))
        (count, size), splits = trials.labels.shape, cv.list_splits(len(trials.labels))
        lists = np.vstack([recorded(len(splits)), recorded(count, count)[:, *splits.T]])
        lists = np.vstack([lists, recorded(count, count - 1).reshape(-1, len(splits))])
        lists = np.vstack([lists, lists[:, np.lexsort(splits.T).argsort()]])
        lists = np.vstack([lists, lists / size])
        is_valid = (np.abs(trials.test_rates - lists[..., None]) < 1e-9) & trials.is_best
        means = np.unique(lists[is_valid.any(axis=2).all(axis=1)].mean(axis=1).round(12))
        # The lowest possible mean results from breaking ties on the test fold.
        yield from means[means > trials.compute_tie_range()[0] + 1e-9]

    @compute_rate.review("The error rate fits no listed convention; a TA will read the code.")
    def bound_rate(inputs: Inputs, recorded: Recorded) -> Array:
        """Return the range of the rates that any tie-break gives, if the program's folds are known."""
        if (folds := find_folds(inputs, recorded)) is None:
            return np.array([0.0, 1.0])
        trials = run_trials(inputs, is_ridge, folds)
        return np.array([*trials.compute_tie_range(), *trials.compute_rates().values()])

    return compute_rate


svd_rate, ridge_rate = declare_rate("svd_rate", is_ridge=False), declare_rate("ridge_rate", is_ridge=True)
