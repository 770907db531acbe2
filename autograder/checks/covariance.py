"""A covariance matrix. Each entry is judged on the scale of its own two variables."""

from functools import partial
from typing import Literal

from pydantic import Field

from autograder.checks.comparers import Comparer, compare_covariances
from autograder.checks.value import ValueCheck


class CovarianceCheck(ValueCheck):
    kind: Literal["covariance"]
    samples: int | None = Field(
        None, ge=2, description="The reference divides by this less one; dividing by it is then right too"
    )

    def get_comparer(self) -> Comparer:
        return partial(compare_covariances, sample_count=self.samples)
