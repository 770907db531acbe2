"""A vector up to its sign."""

from typing import Literal

from pydantic import Field

from autograder.checks.comparers import Comparer, compare_up_to_scale, compare_up_to_sign
from autograder.checks.value import ValueCheck


class DirectionCheck(ValueCheck):
    kind: Literal["direction"]
    any_length: bool = Field(False, description="Any multiple but zero is right")

    def get_comparer(self) -> Comparer:
        return compare_up_to_scale if self.any_length else compare_up_to_sign
