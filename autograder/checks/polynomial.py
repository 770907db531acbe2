"""A polynomial, by its predictions: very different coefficients can give the same curve."""

from functools import partial
from typing import Literal

from pydantic import Field

from autograder.checks.comparers import Comparer, compare_polynomials
from autograder.checks.value import ValueCheck


class PolynomialCheck(ValueCheck):
    """The reference gives the coefficients in ascending powers."""

    kind: Literal["polynomial"]
    interval: tuple[float, float] = Field(description="Where the predictions are compared")
    order: Literal["ascending", "descending", "either"] = Field(
        "either", description="The order of powers in a student's coefficients"
    )

    def get_comparer(self) -> Comparer:
        return partial(compare_polynomials, interval=self.interval, order=self.order)
