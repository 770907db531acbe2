"""Problem 3 as steps: the data, the split, and each fit with its errors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.api import Answer, Array, BoundValue, Case, Draws, Inputs, Step, step
from reference.regression import predict, solves

from .parameters import Parameters, Tolerances

type Rows = NDArray[np.intp]
type System = tuple[Array, Array]


@dataclass(frozen=True)
class Dataset:
    t: Array
    y: Array
    train: Rows
    """The training rows. The test rows are all others."""
    fitted: Rows
    """The rows that the weights are fitted on."""

    @cached_property
    def test(self) -> Rows:
        return np.delete(np.arange(len(self.t)), self.train)


@step("t", title="the sample points", reading="random-draws", otherwise="wrong-sampling")
def draw_points(draws: Draws, interval: tuple[float, float], points: int) -> Iterator[Array]:
    t = draws.uniform(*interval, points)
    yield from (t, np.sort(t))


def is_grid(candidates: Array, interval: tuple[float, float]) -> Any:
    gaps = np.diff(np.sort(candidates), prepend=interval[0], append=interval[1]) * len(candidates.T)
    gaps /= np.ptp(interval)
    return (np.ptp(gaps[:, 1:-1], axis=1) < 1e-3) & (np.abs(gaps[:, [0, -1]] - 0.5) < 0.51).all(axis=1)


@draw_points.reading("grid", accept=is_grid)
def make_grid(interval: tuple[float, float], points: int) -> Array:
    return np.linspace(*interval, points)


@step("f", title="the clean signal", otherwise="wrong-signal")
def compute_signal(t: Array, signal: list[float]) -> Array:
    return predict(np.array(signal), t)


@compute_signal.mistake("wrong-sampling")
def use_unsorted_points(
    draws: Draws, interval: tuple[float, float], points: int, signal: list[float]
) -> Array:
    return compute_signal(draws.uniform(*interval, points), signal)


@step("n", title="the noise", reading="noise-variance", otherwise="wrong-noise")
def draw_noise(draws: Draws, t: Array, noise: float, tolerances: Tolerances) -> Any:
    return draws.normal(0, noise**0.5, len(t), rtol=tolerances.noise_level)


@draw_noise.reading("noise-std")
def draw_noise_by_deviation(draws: Draws, t: Array, noise: float, tolerances: Tolerances) -> Any:
    return draws.normal(0, noise, len(t), rtol=tolerances.noise_level)


@draw_noise.mistake("wrong-noise")
def draw_one_number(draws: Draws, t: Array, noise: float) -> Iterator[Array]:
    z = draws.normal(0, 1)
    yield from (np.full(len(t), std * z) for std in (noise**0.5, noise))


@step("y", title="the noisy values", otherwise="wrong-noise")
def add_noise(f: Array, n: Array) -> Array:
    return f + n


@step("samples", title="the pairing of the points with their values")
def pair_samples(t: Array, y: Array) -> Dataset:
    return Dataset(t, y, np.arange(len(t)), np.arange(len(t)))


@pair_samples.mistake("wrong-sampling")
def sort_one_column(t: Array, y: Array) -> Iterator[Dataset]:
    yield from (pair_samples(np.sort(t), y), pair_samples(t, np.sort(y)))


@step("train", title="the choice of training points")
def take_first_rows(t: Array, points: int, train_points: int) -> Iterator[Rows | None]:
    # A wrong number of points costs points under the data, so the handout's share is right too.
    yield np.arange(round(len(t) * train_points / points))
    yield np.arange(train_points) if train_points < len(t) != points else None


@take_first_rows.reading("shuffled")
def take_random_rows(draws: Draws, samples: Dataset, points: int, train_points: int) -> Rows | None:
    rows = draws.subset(samples.t, samples.y, count=round(len(samples.t) * train_points / points))
    return rows if np.ptp(rows) >= len(rows) else None


@take_first_rows.mistake("wrong-split")
def take_other_rows(draws: Draws, samples: Dataset) -> Rows:
    return draws.subset(samples.t, samples.y)


@step("split", title="the set of points that is fitted")
def split_samples(samples: Dataset, train: Rows) -> Dataset:
    return replace(samples, train=train, fitted=train)


@split_samples.mistake("fit-on-all-points")
def fit_all_points(samples: Dataset, train: Rows) -> Dataset:
    return replace(samples, train=train)


@step("dataset", title="the data", over="degree")
def keep_data(split: Dataset) -> Dataset:
    return split


@keep_data.reading("fresh-data")
def redraw_noise(draws: Draws, split: Dataset, inputs: Inputs, parameters: Parameters) -> Iterator[Dataset]:
    f, z = compute_signal(split.t, parameters.signal), draws.normal(0, 1, len(split.t))
    yield from (
        replace(split, y=f + std * z) for std in parameters.get_noise_levels(inputs.readings).values()
    )


@keep_data.reading("fresh-data")
def redraw_points(draws: Draws, split: Dataset, inputs: Inputs, parameters: Parameters) -> Iterator[Dataset]:
    t = draws.uniform(*parameters.interval, len(split.t))
    for points in (t, np.sort(t)):
        yield from redraw_noise(draws, replace(split, t=points), inputs, parameters)


@keep_data.reading("shuffled")
def shuffle_again(draws: Draws, samples: Dataset, points: int, train_points: int) -> Dataset | None:
    rows = take_random_rows(draws, samples, points, train_points)
    return None if rows is None else split_samples(samples, rows)


@step("design", title="the design matrix", over="degree")
def build_design(dataset: Dataset, degree: int) -> Array:
    return np.vander(dataset.t, degree + 1, increasing=True)


@build_design.mistake("degree-off-by-one")
def shift_degree(dataset: Dataset, degree: int) -> Iterator[Array]:
    yield from (build_design(dataset, degree + shift) for shift in (-1, 1))


@build_design.mistake(None)
def omit_constant_term(dataset: Dataset, degree: int) -> Array:
    return build_design(dataset, degree)[:, 1:]


@build_design.review("The fits are made in a rescaled variable, so a TA will look at them.")
def rescale_points(dataset: Dataset, degree: int, interval: tuple[float, float]) -> Iterator[Array]:
    t, rows, middle = dataset.t, dataset.fitted, np.mean(interval)
    scales = [
        (middle, np.ptp(interval) / 2),
        (middle, 1),
        (t.mean(), t.std()),
        (t[rows].mean(), t[rows].std()),
    ]
    yield from (build_design(replace(dataset, t=(t - shift) / scale), degree) for shift, scale in scales)


def list_orders(array: Array) -> tuple[Array, Array]:
    """Weights and normal equations may be stored in descending powers."""
    return array, array.ravel()[::-1].reshape(array.shape)


@step("equations", title="the normal equations", over="degree", convert=list_orders)
def form_equations(design: Array, dataset: Dataset) -> System:
    x = design[dataset.fitted]
    return x.T @ x, x.T @ dataset.y[dataset.fitted]


def infer_alphas(candidates: Array, equations: System) -> Any:
    """Return the penalty under which each row of `candidates` solves `equations`, or 0 if there is none."""
    residuals = equations[1] - candidates @ equations[0]
    products, norms = np.vecdot(residuals, candidates), np.linalg.norm([residuals, candidates], axis=2)
    return np.where(products > (1 - 1e-8) * norms[0] * norms[1], products / norms[1] ** 2, 0)


def solves_equations(candidates: Array, equations: System, tolerances: Tolerances) -> Any:
    """An ill-conditioned system also admits regularised weights, so those are excluded."""
    is_solution = solves(*equations, candidates, tolerances.backward_error)
    return is_solution & (infer_alphas(candidates, equations) == 0) if is_solution.any() else is_solution


@step("weights", title="the weights", over="degree", accept=solves_equations, convert=list_orders, rtol=0)
def solve_equations(equations: System) -> Array:
    return np.linalg.solve(*equations)


def compute_mse(design: Array, weights: Array, y: Array, rows: Rows | slice) -> float:
    return float(np.mean((y[rows] - (design @ weights)[rows]) ** 2))


@step("train_mse", title="the training MSE", over="degree")
def compute_train_mse(design: Array, weights: Array, dataset: Dataset) -> float:
    return compute_mse(design, weights, dataset.y, dataset.train)


@step("test_mse", title="the test MSE", over="degree")
def compute_test_mse(design: Array, weights: Array, dataset: Dataset) -> float:
    return compute_mse(design, weights, dataset.y, dataset.test)


@compute_test_mse.reading()
def use_handouts_test_rows(
    design: Array, weights: Array, dataset: Dataset, train_points: int
) -> float | None:
    """A wrong number of training points has cost points already."""
    is_disjoint = dataset.train.max() < train_points < len(design)
    return compute_mse(design, weights, dataset.y, slice(train_points, None)) if is_disjoint else None


compute_test_mse.mistake("test-on-training-data")(compute_train_mse.forms[0].function)


@compute_test_mse.mistake("wrong-split")
def use_other_test_rows(draws: Draws, design: Array, weights: Array, dataset: Dataset) -> Answer:
    rows = draws.subset(dataset.t, dataset.y)
    mistake = "test-on-training-data" if np.isin(rows, dataset.train).all() else "wrong-split"
    return Answer(mistakes={mistake: compute_mse(design, weights, dataset.y, rows)})


def add_error_forms(error_step: Step, get_rows: Callable[[Dataset], Rows]) -> None:
    """Add the wrong and arguable definitions of the MSE over the rows that `get_rows` selects."""

    @error_step.mistake("rmse")
    def take_root(design: Array, weights: Array, dataset: Dataset) -> Iterator[float]:
        residuals = (dataset.y - design @ weights)[get_rows(dataset)]
        yield from np.linalg.norm(residuals) / len(residuals) ** np.array([0.5, 1, 0])

    @error_step.mistake("sum-of-squares")
    def use_other_divisor(design: Array, weights: Array, dataset: Dataset) -> Iterator[float]:
        residuals = (dataset.y - design @ weights)[get_rows(dataset)]
        yield from residuals @ residuals / np.array([1, 2, len(design), len(design) - len(residuals)])

    @error_step.review("The errors are defined differently from the handout's.")
    def use_other_definition(
        design: Array, weights: Array, dataset: Dataset, signal: list[float]
    ) -> Iterator[float]:
        residuals = (dataset.y - design @ weights)[get_rows(dataset)]
        yield from residuals @ residuals / np.array([2 * len(residuals), len(residuals) - len(weights)])
        yield compute_mse(design, weights, compute_signal(dataset.t, signal), get_rows(dataset))


add_error_forms(compute_train_mse, lambda dataset: dataset.train)
add_error_forms(compute_test_mse, lambda dataset: dataset.test)

# Part B repeats these steps for each alpha.
_PART_B: dict[str, Any] = {
    "over": "alpha",
    **{name: f"ridge_{name}" for name in ("dataset", "design", "weights", "degree")},
}
ridge_dataset = keep_data.reuse("ridge_dataset", over="alpha")
ridge_design = build_design.reuse("ridge_design", **_PART_B)
ridge_weights = solve_equations.reuse("ridge_weights", **_PART_B, equations="ridge_equations")
ridge_train_mse = compute_train_mse.reuse("ridge_train_mse", **_PART_B)
ridge_test_mse = compute_test_mse.reuse("ridge_test_mse", choose=np.argmin, **_PART_B)


@ridge_dataset.reading()
def use_handouts_split(samples: Dataset, points: int, train_points: int) -> Dataset:
    return split_samples(samples, np.arange(round(len(samples.t) * train_points / points)))


@solve_equations.reading()
def fit_without_equations(design: Array, dataset: Dataset) -> Array:
    """A library's fit may never show its weights. In Part A it keeps more digits than X'X does."""
    return np.linalg.lstsq(design[dataset.fitted], dataset.y[dataset.fitted])[0]


ridge_dataset.mistake("fit-on-all-points")(fit_all_points)


@ridge_dataset.mistake("wrong-split")
def use_other_split(draws: Draws, samples: Dataset) -> Dataset:
    return split_samples(samples, draws.subset(samples.t, samples.y))


@ridge_design.mistake("wrong-degree")
def use_other_degree(dataset: Dataset, degree: int) -> Iterator[Array]:
    yield from (build_design(dataset, other) for other in range(1, 13) if abs(other - degree) > 1)


@step("ridge_equations", title="the regularised normal equations", over="alpha", convert=list_orders)
def add_penalty(ridge_design: Array, ridge_dataset: Dataset, alpha: float) -> System:
    gram, moments = form_equations(ridge_design, ridge_dataset)
    return gram + alpha * np.eye(len(gram)), moments


@add_penalty.mistake("alpha-missing")
def fix_penalty(ridge_design: Array, ridge_dataset: Dataset, alphas: list[float]) -> Iterator[System]:
    yield from (add_penalty(ridge_design, ridge_dataset, fixed) for fixed in (0, *alphas))


@add_penalty.mistake("alpha-rescaled")
def infer_penalty(
    ridge_design: Array,
    ridge_dataset: Dataset,
    alpha: float,
    alphas: list[float],
    recorded: Callable[..., Array],
) -> System | None:
    """Take the penalties of the program's own regularised fits, in order, in place of the handout's."""
    equations = form_equations(ridge_design, ridge_dataset)
    candidates = recorded(len(equations[1]))
    inferred = infer_alphas(
        np.stack([candidates, candidates[:, ::-1]], 1).reshape(-1, len(equations[1])), equations
    )
    own = list({f"{value:.5g}": value for value in inferred[inferred > 1e-9]}.values())
    return (
        add_penalty(ridge_design, ridge_dataset, own[alphas.index(alpha)])
        if len(own) >= len(alphas)
        else None
    )


@add_penalty.mistake("alpha-misplaced")
def misplace_penalty(ridge_design: Array, ridge_dataset: Dataset, alpha: float) -> Iterator[System]:
    gram, moments = form_equations(ridge_design, ridge_dataset)
    eye = np.eye(len(gram))
    penalties = [np.ones_like(gram), -eye, gram * eye, np.diag(np.arange(len(gram)) > 0)]
    yield from ((gram + alpha * penalty, moments) for penalty in penalties)
    yield from ((matrix, moments) for matrix in (alpha * gram + eye, alpha * (gram + eye), alpha * gram))
    yield from [
        (gram, moments + alpha),
        (gram + eye, alpha * moments),
        (gram, moments + alpha * gram @ moments),
    ]


@dataclass(frozen=True)
class Fit:
    """The bound values of one model that the program fits."""

    setting: float
    """Its degree in Part A, and its alpha in Part B."""
    dataset: BoundValue
    design: BoundValue
    equations: BoundValue
    weights: BoundValue
    train_mse: BoundValue
    test_mse: BoundValue


def list_fits(case: Case, prefix: str = "") -> list[Fit]:
    """Return the fits of Part A, or with the `prefix` "ridge_" those of Part B."""
    rows = zip(*(case.binding.get_elements(prefix + field.name) for field in fields(Fit)[1:]), strict=True)
    fits = (Fit(row[0].loop_value, *row) for row in rows)
    return [fit for fit in fits if fit.weights.is_confirmed]
