"""Statistical bounds on the results of correct regression solutions whose data are unknown."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from reference.regression import fit, mse, predict

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Experiment:
    """One reading of the handout."""

    signal: tuple[float, ...]
    noise_std: float
    points: int
    train_points: int
    interval: tuple[float, float] = (0.0, 1.0)
    grid: bool = True
    ordered: bool = True
    """The split follows t, so that the test points lie beyond the training points."""

    def draw(self, rng: np.random.Generator) -> tuple[Array, Array]:
        low, high = self.interval
        t = np.linspace(low, high, self.points) if self.grid else rng.uniform(low, high, self.points)
        t = np.sort(t) if self.ordered else rng.permutation(t)
        return t, predict(np.array(self.signal), t) + rng.normal(0, self.noise_std, self.points)


def simulate_mse(
    experiment: Experiment, degree: int, alpha: float, trials: int, rng: np.random.Generator
) -> Array:
    """Return the training and test MSE of `trials` draws of `experiment`, one row per draw."""
    rows, split = [], experiment.train_points
    for _ in range(trials):
        t, y = experiment.draw(rng)
        weights = fit(t[:split], y[:split], degree, alpha)
        rows.append((mse(weights, t[:split], y[:split]), mse(weights, t[split:], y[split:])))
    return np.array(rows)


def band(samples: Array, false_rejection: float) -> Array:
    """Low and high limits for each column, which a further sample leaves at no more than the given rate.

    A new sample falls below the k-th smallest of n with probability k / (n + 1), whatever the distribution.
    """
    rank = int(false_rejection / 2 * (len(samples) + 1))
    if rank < 1:
        raise ValueError(f"a rate of {false_rejection:g} needs at least {2 / false_rejection:.0f} samples")
    return np.asarray(np.sort(samples, axis=0)[[rank - 1, -rank]].T)


def chi_square_limit(degrees_of_freedom: int, tail: float) -> float:
    """The value that is exceeded with probability `tail`, by the Wilson-Hilferty approximation."""
    variance = 2 / (9 * degrees_of_freedom)
    return float(degrees_of_freedom * (1 - variance + NormalDist().inv_cdf(1 - tail) * variance**0.5) ** 3)


def same_experiment(other: Array, weights: Array, t: Array, y: Array, false_rejection: float) -> bool:
    """Whether `other` could come from another draw of the experiment that gave `weights` on (t, y).

    Predictions are compared, not coefficients, and away from the ends, which move between draws. The summed
    squared scatter of one fit is at most the noise variance times a chi-square variable with one degree of
    freedom a weight. Two fits differ by twice that, and a margin allows for other points.
    """
    inner = np.sort(t)[len(t) // 20 : -len(t) // 20]
    scatter = np.sum(predict(other - weights, inner) ** 2)
    return bool(scatter <= 2 * 1.25 * mse(weights, t, y) * chi_square_limit(len(weights), false_rejection))
