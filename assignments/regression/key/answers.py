"""The answers that do not depend on the student's data."""

from typing import Any

import numpy as np

from autograder.api import Answer, Array, Inputs
from reference import bands, eigen, regression
from reference.lmmse import lmmse

BAND_TRIALS = 400
BAND_RATE = 0.05


def weight(inputs: Inputs) -> Answer:
    joint = inputs.parameters.joint_covariance
    return Answer(
        lmmse(joint).weights.squeeze(), mistakes={"x-and-y-swapped": lmmse(joint, 0).weights.squeeze()}
    )


def mmse(inputs: Inputs) -> Answer:
    joint = inputs.parameters.joint_covariance
    return Answer(lmmse(joint).mmse, mistakes={"x-and-y-swapped": lmmse(joint, 0).mmse})


def eigenpairs(inputs: Inputs) -> eigen.Eigenpairs:
    return eigen.eigenpairs(inputs.parameters.covariance)


def spectral_terms(inputs: Inputs) -> Array:
    return eigen.spectral_terms(eigenpairs(inputs))


def projector(inputs: Inputs) -> Array:
    return eigen.projector(eigenpairs(inputs), inputs.parameters.modes)


def truncation_mse(inputs: Inputs) -> Answer:
    pairs = eigenpairs(inputs)
    lost = eigen.truncation_mse(pairs, inputs.parameters.modes)
    return Answer(lost, mistakes={"kept-modes-summed": pairs.values.sum() - lost})


def overview(inputs: Inputs) -> dict[str, Any]:
    """For `grade answers`: what correct programs get under each reading."""
    p, rng = inputs.parameters, np.random.default_rng(0)
    models = [(degree, 0.0) for degree in p.degrees] + [(p.ridge_degree, alpha) for alpha in p.alphas]
    samplings = {"grid": (True, True), "random-draws": (False, False), "sorted random-draws": (False, True)}
    results: dict[str, Any] = {}
    for sampling, (grid, ordered) in samplings.items():
        for noise, std in (
            p.get_noise_levels(inputs.readings).items() if sampling.split()[-1] in inputs.readings else ()
        ):
            experiment = bands.Experiment(
                tuple(p.signal), std, p.points, p.train_points, p.interval, grid, ordered
            )
            train_t, test_t = np.split(experiment.draw(rng)[0], [p.train_points])
            for degree, alpha in models:
                train, test = bands.band(
                    bands.simulate_mse(experiment, degree, alpha, BAND_TRIALS, rng), BAND_RATE
                )
                parts = regression.bias_variance(np.array(p.signal), train_t, test_t, std**2, degree, alpha)
                matrix = regression.normal_equations(train_t, train_t, degree, alpha)[0]
                results[f"{sampling}, {noise}, degree {degree}, alpha {alpha:g}"] = {
                    f"train MSE ({1 - BAND_RATE:.0%} band)": train,
                    f"test MSE ({1 - BAND_RATE:.0%} band)": test,
                    "bias^2, variance, noise": list(parts),
                    "condition number": regression.condition_numbers(matrix)["2"],
                }
    return results
