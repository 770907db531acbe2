"""The rubric's `parameters`."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from autograder.api import Strict

READINGS = "grid", "random-draws", "shuffled", "noise-variance", "noise-std", "best-of-all-fits", "fresh-data"


def check_covariance(rows: list[list[float]]) -> list[list[float]]:
    if len(rows) < 2 or any(len(row) != len(rows) for row in rows):
        raise ValueError("a covariance matrix must be square, and at least 2 by 2")
    if not np.allclose(rows, np.transpose(rows)) or np.linalg.eigvalsh(rows)[0] < -1e-9:
        raise ValueError("a covariance matrix must be symmetric, with no negative eigenvalue")
    return rows


Covariance = Annotated[list[list[float]], AfterValidator(check_covariance)]


class Tolerances(Strict):
    backward_error: float = Field(1e-11, ge=0)
    noise_level: float = Field(0.02, ge=0)
    coefficients: float = Field(1e-6, ge=0)
    false_rejection: float = Field(1e-4, gt=0, lt=0.5)


class Parameters(Strict):
    joint_covariance: Covariance
    covariance: Covariance
    modes: PositiveInt
    signal: list[float] = Field(min_length=1)
    noise: PositiveFloat
    interval: tuple[float, float]
    points: int = Field(ge=100)
    train_points: int = Field(ge=50)
    degrees: list[Annotated[int, Field(ge=1, le=20)]] = Field(min_length=1)
    ridge_degree: int = Field(ge=1, le=20)
    alphas: list[PositiveFloat] = Field(min_length=1)
    tolerances: Tolerances = Tolerances()

    @model_validator(mode="after")
    def check_train_points(self) -> Parameters:
        if self.train_points >= self.points:
            raise ValueError("`train_points` must be less than `points`")
        return self

    def get_noise_levels(self, readings: frozenset[str]) -> dict[str, float]:
        """Return the standard deviation of the noise under each of `readings`."""
        levels = {"noise-variance": self.noise**0.5, "noise-std": self.noise}
        return {reading: std for reading, std in levels.items() if reading in readings}
