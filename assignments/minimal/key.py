"""The reference module. Student code can neither import nor read it."""

import numpy as np

from autograder.api import Answer, Array, Inputs


def hidden_data(inputs: Inputs, rng: np.random.Generator) -> dict[str, Array]:
    """Other data for the hidden runs, so that a pasted number earns nothing."""
    return {"signal.csv": rng.normal(10, rng.uniform(3, 6), inputs.data["signal.csv"].shape)}


def variance(inputs: Inputs) -> Answer:
    signal = inputs.data["signal.csv"]
    return Answer(signal.var(ddof=1), mistakes={"divided-by-n": signal.var()})


def signal_and_width(inputs: Inputs, rng: np.random.Generator) -> tuple[Array, int]:
    return rng.normal(size=rng.integers(10, 40)), int(rng.integers(2, 8))


def moving_average(x: Array, width: int) -> Answer:
    averages = np.convolve(x, np.ones(width) / width, mode="valid")
    return Answer(averages, mistakes={"last-window-missing": averages[:-1]})
