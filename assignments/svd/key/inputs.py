"""The rubric's parameters, the data files, and hidden data of the same shapes."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from autograder.api import Array, Inputs, Strict
from reference import cross_validation as cv

POINTS, FACES = "sdata.csv", "face_emotion_data.mat"
CONVENTIONS = ("first-best", "last-best", "least-squared-error", "ties-by-squared-error")
OWN_FOLDS = "own-folds"
READINGS = (*CONVENTIONS, "other-tie-break", OWN_FOLDS)
MAX_DRAW_COUNT = 100


class Parameters(Strict):
    folds: int = Field(ge=3)
    penalties: list[NonNegativeFloat] = Field(min_length=2)
    power_tolerance: PositiveFloat
    tolerance: PositiveFloat


def load_faces(inputs: Inputs) -> tuple[Array, Array]:
    """Return the features and the labels."""
    features, labels = (inputs.data[FACES][name].astype(float) for name in ("X", "y"))
    if len(features) != labels.size or labels.size % inputs.parameters.folds:
        raise ValueError(f"{FACES} needs one `y` for each row of `X`, in a number that `folds` divides")
    return features, labels.ravel()


def draw_points(rng: np.random.Generator, count: int) -> Array:
    """Return `count` points of a long, flat cloud that is away from the origin."""
    while True:
        axes, mean = np.linalg.qr(rng.normal(size=(3, 3)))[0], rng.uniform(1, 5, 3)
        # Rows must differ from columns, and the mean from the long axis, or those mistakes would not show.
        if abs(abs(axes) - abs(axes.T))[0, 1:].min() > 0.15 and abs(axes @ mean).min() > 1:
            spread = np.array([5, 0.8, 0.35]) * rng.uniform(0.8, 1.25, 3)
            return np.asarray((mean + (rng.normal(size=(count, 3)) * spread) @ axes).round(4))


def draw_faces(rng: np.random.Generator, count: int, width: int, noise: float) -> tuple[Array, Array]:
    """Return correlated, standardized features, and labels whose signal has relative `noise`."""
    axes = np.linalg.qr(rng.normal(size=(width, width)))[0]
    features = (rng.normal(size=(count, width)) * np.geomspace(1, 0.06, width)) @ axes
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    signal = features @ axes.T @ (rng.normal(size=width) * np.geomspace(1, 8, width))
    return features, np.where(signal / signal.std() + rng.normal(0, noise, count) > 0, 1.0, -1.0)


def needs_all_parameters(trials: cv.Trials) -> bool:
    """Return whether each convention's rate in `trials` changes without the first or the last parameter."""
    reduced = (replace(trials, scores=scores) for scores in (trials.scores[:, 1:], trials.scores[:, :-1]))
    return all(
        trials.compute_rates().items().isdisjoint(reduced_trials.compute_rates().items())
        for reduced_trials in reduced
    )


def hidden_data(inputs: Inputs, rng: np.random.Generator) -> dict[str, Any]:
    """Return data on which one run tells a correct program from one that leaves a parameter out."""
    (count, width), given = load_faces(inputs)[0].shape, inputs.parameters
    folds = cv.make_consecutive_folds(count, given.folds)
    filters = cv.make_truncated_filter(range(1, width + 1)), cv.make_ridge_filter(given.penalties)
    for features, labels in (draw_faces(rng, count, width, noise=1.3) for _ in range(MAX_DRAW_COUNT)):
        if all(
            needs_all_parameters(cv.run_trials(features, labels, folds, trial_filter))
            for trial_filter in filters
        ):
            break
    return {POINTS: draw_points(rng, len(inputs.data[POINTS])), FACES: {"X": features, "y": labels}}
